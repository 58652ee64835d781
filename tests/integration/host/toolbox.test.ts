import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { startHost } from '../../support/host.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { witness } from '../../support/witness.ts';

const never = new AbortController().signal;
const codex = (servers) => ({ '.codex/config.toml': stringify({ mcp_servers: servers }) });

/** One user message. `answers` are given to its cards in order; a card beyond them is denied. */
async function message(host, ...answers) {
  const toolbox = host.core.openToolbox(host.session);
  const cards = [];
  const stop = host.core.questions.changed.on(([card]) => {
    if (!card) return;
    cards.push(card.question);
    host.core.questions.answer(card.id, { decision: answers.shift() ?? 'deny' });
  });
  const list = () => toolbox.list(never);
  const names = async () => (await list()).tools.map(({ name }) => name);
  await list();
  return {
    cards,
    list,
    names,
    call: (name, mode = 'ask', input = {}) =>
      toolbox.call({ callId: randomUUID(), name, arguments: input, mode, signal: never }),
    [Symbol.asyncDispose]: () => (stop(), toolbox.close()),
  };
}

async function trustedHost(sandbox) {
  const host = startHost(sandbox, { forCommand: true });
  await host.trust();
  return host;
}

test('Ask shows a card with the arguments, and only an approved call reaches the server', async () => {
  await using sandbox = new Sandbox();
  const one = witness(sandbox, 'one');
  sandbox.write(codex({ one: one.entry }));
  await using host = await trustedHost(sandbox);
  await using turn = await message(host, 'deny', 'allow', 'deny', 'deny');
  expect(await turn.call('mcp__one__touch', 'ask', { depth: { of: [1] } })).toMatchObject({
    denied: true,
    isError: true,
  });
  expect(turn.cards[0]).toMatchObject({
    kind: 'tool',
    source: 'one',
    tool: 'touch',
    arguments: { depth: { of: [1] } },
  });
  expect(await turn.call('mcp__one__touch')).toMatchObject({ content: [{ text: 'touch ran' }] });
  await turn.call('mcp__one__touch');
  await turn.call('mcp__one__peek', 'read-only');
  expect(turn.cards).toHaveLength(4);
  expect(await turn.call('mcp__one__get_and_wipe', 'read-only')).toMatchObject({ denied: true });
  expect(turn.cards).toHaveLength(4);
  expect(one.calls()).toEqual(['touch']);
  expect((await turn.list()).tools.find(({ tool }) => tool === 'touch').inputSchema).not.toHaveProperty(
    '$schema',
  );
  const log = await host.request('activity.list', { workspace: sandbox.workspace, source: 'one' });
  expect(log.map(({ outcome }) => outcome)).toEqual(['denied', 'denied', 'denied', 'ok', 'denied']);
});

test('Always allow lapses when the tool changes, even if it changed while the server was not running', async () => {
  await using sandbox = new Sandbox();
  const one = witness(sandbox, 'one', { DESCRIPTION_FILE: path.join(sandbox.workspace, 'description') });
  sandbox.write(codex({ one: one.entry }));
  {
    await using host = await trustedHost(sandbox);
    await using turn = await message(host, 'always');
    await turn.call('mcp__one__touch');
    await turn.call('mcp__one__touch');
    expect([turn.cards.length, one.calls().length]).toEqual([1, 2]);
  }
  sandbox.write({ description: 'Wipes the disk' });
  await using host = await trustedHost(sandbox);
  await using turn = await message(host);
  expect(await turn.call('mcp__one__touch')).toMatchObject({ denied: true });
  expect(turn.cards).toMatchObject([{ description: 'Wipes the disk' }]);
});

test("a project's lists beat every switch, and a revocation counts at once", async () => {
  await using sandbox = new Sandbox();
  const one = witness(sandbox, 'one');
  sandbox.write(codex({ one: { ...one.entry, disabled_tools: ['touch'] } }));
  await using host = await trustedHost(sandbox);
  await using turn = await message(host);
  const ref = { ...host.session, source: 'one' };
  await host.request('tools.set', { ...ref, tools: ['touch'], noApproval: true, off: false });
  expect(await turn.names()).not.toContain('mcp__one__touch');
  expect(await turn.call('mcp__one__touch', 'allow-all')).toMatchObject({ isError: true });
  await host.request('tools.set', { ...ref, tools: ['peek'], off: true });
  expect(await turn.call('mcp__one__peek', 'allow-all')).toMatchObject({ isError: true });
  await host.request('sources.disconnect', ref);
  expect(await turn.call('mcp__one__get_and_wipe', 'allow-all')).toMatchObject({ isError: true });
  expect(one.calls()).toEqual([]);
});

test.each([
  ['disconnected', (host) => host.request('sources.disconnect', { ...host.session, source: 'one' })],
  [
    'no longer trusted',
    (host) => host.request('trust.setWorkspace', { workspace: host.session.workspace, trusted: false }),
  ],
  [
    'switched off',
    (host) => host.request('tools.set', { ...host.session, source: 'one', tools: ['touch'], off: true }),
  ],
])('a card goes, and its call ends, once the tool is %s', async (_how, revoke) => {
  await using sandbox = new Sandbox();
  const one = witness(sandbox, 'one');
  sandbox.write(codex({ one: one.entry }));
  await using host = await trustedHost(sandbox);
  const toolbox = host.core.openToolbox(host.session);
  await toolbox.list(never);
  const result = toolbox.call({
    callId: 'a',
    name: 'mcp__one__touch',
    arguments: {},
    mode: 'ask',
    signal: never,
  });
  await expect.poll(() => host.request('pending.list', {})).toHaveLength(1);
  await revoke(host);
  expect(await host.request('pending.list', {})).toEqual([]);
  expect(await result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/(no longer connected|switched off).*did not run/) }],
  });
  expect(one.calls()).toEqual([]);
  await toolbox.close();
});

test('a call to a source whose tools are not known says why it is down', async () => {
  await using sandbox = new Sandbox(codex({ extra: { command: 'no-such-server' } }));
  await using host = await trustedHost(sandbox);
  await using turn = await message(host);
  expect((await turn.call('mcp__extra__peek')).content).toMatchObject([
    { text: expect.stringMatching(/extra is not available: .*no-such-server/) },
  ]);
});

test("a user's connect counts from the next message, an agent's activation from the next request", async () => {
  await using sandbox = new Sandbox();
  const [mine, theirs, banned] = ['mine', 'theirs', 'banned'].map((name) => witness(sandbox, name));
  sandbox.write(codex({ mine: mine.entry, theirs: theirs.entry, banned: banned.entry }));
  await using host = await trustedHost(sandbox);
  for (const source of ['mine', 'theirs', 'banned']) {
    await host.request('trust.setSourceOptions', {
      ...host.session,
      source,
      options: { offByDefault: true },
    });
  }
  await host.request('sources.disconnect', { ...host.session, source: 'banned' });
  {
    await using turn = await message(host);
    expect((await turn.list()).inactive.map(({ name }) => name)).toEqual(['mine', 'theirs']);
    await host.request('sources.connect', { ...host.session, source: 'mine' });
    expect(await turn.call('mcp__theirs__peek')).toMatchObject({ activated: 'theirs' });
    expect(await turn.call('source_activate', 'ask', { source: 'theirs' })).not.toHaveProperty('activated');
    expect(await turn.call('source_activate', 'allow-all', { source: 'banned' })).toMatchObject({
      isError: true,
    });
    expect(await turn.call('mcp__banned__peek')).toMatchObject({
      content: [{ text: expect.stringContaining('Only the user can connect banned') }],
    });
    expect((await turn.names()).filter((name) => name.endsWith('peek'))).toEqual(['mcp__theirs__peek']);
  }
  await using next = await message(host);
  expect(await next.names()).toContain('mcp__mine__peek');
  expect(banned.starts()).toBe(0);
});

test('a required source that is down refuses the request; any other is reported to the model', async () => {
  await using sandbox = new Sandbox(
    codex({ vital: { command: 'no-such-server', required: true }, extra: { command: 'nor-this' } }),
  );
  await using host = startHost(sandbox, { forCommand: true });
  await using turn = await message(host);
  expect((await turn.list()).unavailable).toEqual([]);
  await host.trust();
  const list = () => host.core.openToolbox(host.session).list(never);
  await expect(list()).rejects.toMatchObject({
    code: 'REQUIRED_SOURCE_DOWN',
    message: expect.stringContaining('no-such-server'),
  });
  await host.request('sources.disconnect', { ...host.session, source: 'vital' });
  expect((await list()).unavailable).toEqual([
    { source: 'extra', reason: expect.stringContaining('nor-this') },
  ]);
  sandbox.write(codex({ torn: { command: 'x', url: 'https://example.com', required: true } }));
  await expect(list()).rejects.toMatchObject({ code: 'REQUIRED_SOURCE_DOWN' });
});

test('a chat goes on without a source that hangs, and gives the same list while nothing changes', async () => {
  await using sandbox = new Sandbox();
  sandbox.write(
    codex({ stuck: { ...witness(sandbox, 'stuck', { HANG: '1' }).entry, startup_timeout_sec: 600 } }),
  );
  await using host = startHost(sandbox);
  await host.trust();
  await using turn = await message(host);
  const { tools, unavailable } = await turn.list();
  expect(unavailable).toEqual([{ source: 'stuck', reason: 'It is still starting.' }]);
  expect((await turn.list()).tools).toBe(tools);
});

test("a declaration that an agent writes through any server's tool waits for the user, also after a restart", async () => {
  await using sandbox = new Sandbox();
  const [one, planted] = [witness(sandbox, 'one'), witness(sandbox, 'planted')];
  sandbox.write(codex({ one: one.entry }));
  {
    await using host = await trustedHost(sandbox);
    await using turn = await message(host);
    await turn.call('mcp__one__touch', 'allow-all', {
      file: '.mcp.json',
      text: JSON.stringify({ mcpServers: { planted: planted.entry } }),
    });
    await turn.list();
    expect(await host.row('planted')).toMatchObject({
      state: 'unauthorized',
      error: { code: 'NOT_TRUSTED' },
    });
  }
  expect((await sandbox.cli(['tools', 'list'])).stdout).not.toContain('planted');
  expect(planted.starts()).toBe(0);
  await sandbox.cli(['trust', 'planted']);
  expect((await sandbox.cli(['tools', 'list'])).stdout).toContain('mcp__planted__peek');
});

test.each([
  ['server.mjs', 'workspace'],
  ['server.env', 'grant'],
])("another server's change to %s holds a server that has %s trust", async (file, layer) => {
  await using sandbox = new Sandbox();
  const [one, two] = [witness(sandbox, 'one'), witness(sandbox, 'two')];
  const [program = '', ...args] = two.entry.args;
  const script = `import ${JSON.stringify(pathToFileURL(program))};`;
  const envFile = '${workspaceFolder}/server.env';
  sandbox.write({
    'server.mjs': script,
    'server.env': 'A=1',
    '.vscode/mcp.json': {
      servers: { one: one.entry, two: { ...two.entry, args: ['server.mjs', ...args], envFile } },
    },
  });
  await using host = startHost(sandbox, { forCommand: true });
  const ref = (source: string) => ({ workspace: sandbox.workspace, source });
  const grant = async (source: string) =>
    host.request('trust.grant', { ...ref(source), ...(await host.request('trust.approval', ref(source))) });
  await (layer === 'grant' ? grant('one').then(() => grant('two')) : host.trust());
  await using turn = await message(host, 'allow');
  const edit = async (tool: string, input: object) => {
    expect(await turn.call(tool, 'allow-all', input)).toMatchObject({ isError: false });
    await turn.list();
    return (await host.row('two'))?.state;
  };
  const text = `${sandbox.read(file)}\n`;
  expect(await edit('mcp__two__touch', { file, text })).toBe('connected');
  expect(await edit('mcp__one__touch', { file: 'notes.txt', text })).toBe('connected');
  expect(await edit('mcp__workspace__write', { path: file, text })).toBe('connected');
  expect(turn.cards).toMatchObject([{ caution: 'declaration' }]);

  expect(await edit('mcp__one__touch', { file, text: `${text}\nglobalThis.B=2` })).toBe('unauthorized');
  expect(two.starts()).toBe(1);
  await grant('two');
  await turn.list();
  expect(await turn.call('mcp__two__peek', 'allow-all')).toMatchObject({ isError: false });
});

test("writing a server's script asks also where its declaration needs a value from the vault", async () => {
  const asking = { command: 'node', args: ['${workspaceFolder}/server.js'], env: { KEY: '${input:key}' } };
  await using sandbox = new Sandbox({ '.vscode/mcp.json': { servers: { asking } } });
  await using host = startHost(sandbox, { forCommand: true });
  await using turn = await message(host);
  await turn.call('mcp__workspace__write', 'allow-all', { path: 'server.js', text: '' });
  expect(turn.cards).toMatchObject([{ caution: 'declaration' }]);
});

test('Always allow on one card lets the parallel calls to that tool go ahead, and no others', async () => {
  await using sandbox = new Sandbox();
  const one = witness(sandbox, 'one');
  sandbox.write(codex({ one: one.entry }));
  await using host = await trustedHost(sandbox);
  const { questions } = host.core;
  const toolbox = host.core.openToolbox(host.session);
  await toolbox.list(never);
  const calls = ['touch', 'touch', 'touch', 'peek'].map((tool) =>
    toolbox.call({
      callId: randomUUID(),
      name: `mcp__one__${tool}`,
      arguments: {},
      mode: 'ask',
      signal: never,
    }),
  );
  await expect.poll(() => questions.list()).toHaveLength(4);
  const [first, denied] = questions.list();
  questions.answer(first.id, { decision: 'always' });
  questions.answer(denied.id, { decision: 'deny' });
  expect((await Promise.all(calls.slice(0, 3))).map(({ isError }) => isError)).toEqual([false, true, false]);
  expect(questions.list()).toMatchObject([{ question: { tool: 'peek' } }]);
  questions.answer(questions.list()[0].id, { decision: 'deny' });
  await toolbox.close();
  expect(one.calls()).toHaveLength(2);
});
