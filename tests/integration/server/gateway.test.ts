import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { GATEWAY_CLIENTS } from '../../../renderer/remote/gateway-snippets.ts';
import { toolNamed } from '../../fixtures/servers/script.ts';
import { connectToGateway, GENERATIONS } from '../../support/gateway.ts';
import { isRunning, stdioServer } from '../../support/mcp-servers.ts';
import { cliPath, realServer, Sandbox } from '../../support/sandbox.ts';

async function declareAndTrust(sandbox: Sandbox, mcpServers: object, ...names: string[]) {
  sandbox.write({ '.mcp.json': { mcpServers } });
  expect((await sandbox.cli(['trust', ...names])).code).toBe(0);
}

describe.each(GENERATIONS)('a client of the %s generation', (generation) => {
  test('gets whole results, progress, questions, cancellation and list changes, and a killed source comes back', async () => {
    await using sandbox = new Sandbox();
    const server = stdioServer(sandbox);
    await declareAndTrust(sandbox, { lab: server.entry });
    await using gateway = await connectToGateway(sandbox, generation);
    await expect.poll(gateway.names).toContain('lab__echo');
    expect((await gateway.names()).filter((name) => !name.startsWith('lab__'))).toEqual([]);

    const whole = {
      content: [
        { type: 'text', text: 'plain' },
        { type: 'image', data: 'AAAA', mimeType: 'image/png' },
        { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' },
        { type: 'resource', resource: { uri: 'lab://one', text: 'inside' } },
        { type: 'resource_link', uri: 'lab://two', name: 'two' },
      ],
      structuredContent: { rows: [1, 2] },
      isError: true,
    };
    expect(await gateway.call('lab__raw', whole)).toMatchObject(whole);
    expect(await gateway.say('lab__raw', { content: [{ type: 'text', text: { odd: 1 } }] })).toBe(
      '{"odd":1}',
    );
    expect(await gateway.say('lab__big', { bytes: 2_000_000 })).toHaveLength(2_000_000);
    expect(await gateway.call('lab__nothing')).toMatchObject({ isError: true });

    const form = {
      message: 'Who?',
      requestedSchema: { type: 'object', properties: { name: { type: 'string' } } },
    };
    expect(JSON.parse(await gateway.say('lab__ask', form))).toEqual({
      action: 'accept',
      content: { name: 'Ada' },
    });
    expect(server.received('tools/call').filter(({ params }) => params.name === 'ask')).toHaveLength(1);

    const progress: unknown[] = [];
    const cancel = new AbortController();
    const held = gateway.call(
      'lab__hold',
      {},
      { signal: cancel.signal, onprogress: (step) => progress.push(step) },
    );
    await expect
      .poll(() => gateway.call('lab__progress').then(() => progress[0]))
      .toMatchObject({ progress: 1, message: 'working' });
    cancel.abort();
    await expect(held).rejects.toThrow();
    await expect.poll(() => server.received('notifications/cancelled')).toHaveLength(1);

    process.kill(server.pids()[0], 'SIGKILL');
    await expect.poll(() => gateway.say('lab__echo', { text: 'back' })).toBe('back');
    expect(server.pids()).toHaveLength(2);

    const before = gateway.heard.listChanges;
    await gateway.call('lab__relist', {
      tools: [toolNamed('added'), { name: 'odd', inputSchema: { type: 'object', required: 5 } }],
    });
    await expect.poll(() => gateway.heard.listChanges).toBeGreaterThan(before);
    await expect.poll(gateway.names).toEqual(['lab__relist', 'lab__added']);

    await gateway.client.close();
    await expect.poll(() => server.pids().filter(isRunning)).toEqual([]);
  });

  test('is refused a malformed or oversized call, and the next one works', async () => {
    await using sandbox = new Sandbox();
    const server = stdioServer(sandbox);
    await declareAndTrust(sandbox, { lab: server.entry });
    await using gateway = await connectToGateway(sandbox, generation);
    expect(await gateway.say('lab__echo', { text: 'first' })).toBe('first');
    await expect(gateway.call('lab__echo', 'no object')).rejects.toThrow('Invalid tools/call request');
    await expect(gateway.call('lab__echo', { text: 'x'.repeat(64 * 2 ** 20) })).rejects.toThrow(
      '64 MiB at most',
    );
    const long = '你好 🌊'.repeat(100_000);
    expect(await gateway.say('lab__echo', { text: long })).toBe(long);
    expect(server.received('tools/call')).toHaveLength(2);
  });
});

test("a tool that the project comes to exclude is refused without the client's listing again", async () => {
  await using sandbox = new Sandbox();
  const lab = stdioServer(sandbox).entry;
  const declare = (excludeTools: string[]) =>
    sandbox.write({ '.gemini/settings.json': { mcpServers: { lab: { ...lab, excludeTools } } } });
  declare([]);
  await declareAndTrust(sandbox, {});
  await using gateway = await connectToGateway(sandbox, 'initialize');
  expect(await gateway.say('lab__echo', { text: 'allowed' })).toBe('allowed');
  declare(['echo']);
  await expect.poll(() => gateway.say('lab__echo')).toContain('TOOL_DENIED');
});

test('trust, filters and the vault apply, and a source that hangs hides no other', async () => {
  await using sandbox = new Sandbox();
  const [lab, stranger, hung] = [
    stdioServer(sandbox),
    stdioServer(sandbox),
    stdioServer(sandbox, { silent: true }),
  ];
  sandbox.write({
    '.env': 'KEY=value',
    'plan.md': 'the plan',
    '.gemini/settings.json': { mcpServers: { lab: { ...lab.entry, excludeTools: ['exit'] } } },
    'sources/notes/config.json': { type: 'local', local: { path: sandbox.workspace } },
    'sources/notes/guide.md': 'Plans are in Markdown.',
  });
  await declareAndTrust(sandbox, { stranger: stranger.entry, hung: hung.entry }, 'lab', 'hung', 'notes');
  await sandbox.cli(['secret', 'set', 'lab', '--env', 'LAB_TOKEN'], { input: 'planted-secret' });
  await using gateway = await connectToGateway(sandbox, 'initialize');

  await expect.poll(gateway.names).toContain('lab__echo');
  await expect.poll(() => gateway.heard.stderr).toContain('hung: It is still starting.');
  expect(await gateway.names()).not.toContain('lab__exit');
  expect(gateway.heard.stderr).toContain('stranger: Not trusted');
  expect(stranger.pids()).toEqual([]);
  expect(JSON.parse(await gateway.say('lab__about')).env.LAB_TOKEN).toBe('••••••');

  expect(await gateway.say('lab__exit')).toContain('hung: It is still starting.');

  expect(gateway.client.getInstructions()).toContain('Plans are in Markdown.');
  expect(await gateway.say('notes__read', { path: 'plan.md' })).toContain('the plan');
  expect(await gateway.say('notes__read', { path: '.env' })).toContain('TOOL_DENIED');
  expect(await gateway.say('notes__write', { path: '.mcp.json', content: '{}' })).toContain('TOOL_DENIED');

  await sandbox.cli(['untrust', 'lab']);
  await expect.poll(() => gateway.call('lab__echo')).toMatchObject({ isError: true });
  await expect.poll(() => lab.pids().filter(isRunning)).toEqual([]);
});

test('with --search it offers an index, and finds and calls a tool through two others', async () => {
  await using sandbox = new Sandbox();
  await declareAndTrust(sandbox, {
    everything: { command: process.execPath, args: [realServer('everything')] },
  });
  await using gateway = await connectToGateway(sandbox, '2026-07-28', '--search');
  await expect
    .poll(async () => (await gateway.client.listTools()).tools[0].description)
    .toMatch(/^everything__: .*get-sum/m);
  expect(await gateway.names()).toEqual(['search_tools', 'call_tool']);

  const [best] = JSON.parse(await gateway.say('search_tools', { query: 'sum of two numbers' }));
  expect(best).toMatchObject({ name: 'everything__get-sum', inputSchema: { required: ['a', 'b'] } });
  expect(JSON.parse(await gateway.say('search_tools', { names: ['echo'] }))).toMatchObject([
    { name: 'everything__echo' },
  ]);
  expect(await gateway.say('call_tool', { name: best.name, arguments: { a: 2, b: 40 } })).toContain('42');
  expect(await gateway.say('call_tool', {})).toContain('INVALID_INPUT');
});

test('it never mounts itself, and Sourcebay gets no second copy of its tools from it', async () => {
  await using sandbox = new Sandbox();
  const lab = stdioServer(sandbox, { pages: [[toolNamed('echo')]] });
  sandbox.write({
    'wrapper.mjs': `process.argv.push('gateway'); await import(${JSON.stringify(pathToFileURL(cliPath))});`,
  });
  const itself = {
    command: process.execPath,
    args: ['wrapper.mjs'],
    env: { SOURCEBAY_HOME: sandbox.dataFolder },
  };
  await declareAndTrust(sandbox, { itself, lab: lab.entry });

  const listed = await sandbox.cli(['tools', 'list', '--json']);
  expect(listed.stderr).not.toContain('itself');
  expect(JSON.parse(listed.stdout).filter(({ source }: { source: string }) => source === 'itself')).toEqual(
    [],
  );
  await using gateway = await connectToGateway(sandbox, 'initialize');
  expect(await gateway.names()).toEqual(['lab__echo']);
  expect(lab.pids()).toHaveLength(1);
});

test("each app's snippet reads back as the same launch", async () => {
  const launch = {
    command: 'C:\\Program Files\\node.exe',
    args: ['gateway', '--workspace', '/a "b"/项目'],
    env: { SOURCEBAY_HOME: '/data' },
  };
  for (const { file, write } of GATEWAY_CLIENTS) {
    await using sandbox = new Sandbox({ [file]: write(launch) });
    const { sources, problems } = JSON.parse(
      (await sandbox.cli(['sources', 'list', '--json', '--resolve'])).stdout,
    );
    expect(problems).toEqual([]);
    expect(sources[0]).toMatchObject({ name: 'sourcebay', ...launch });
  }
});
