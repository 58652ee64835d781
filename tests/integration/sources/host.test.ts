import { once } from 'node:events';
import { globSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, test } from 'vitest';
import type { ImportOrigin, SaveRequest } from '../../../src/contract/declarations.ts';
import type { Draft } from '../../../src/contract/drafts.ts';
import { inFile, openDeclarations } from '../../support/declarations.ts';
import { startHost, type TestHost } from '../../support/host.ts';
import { realServer, Sandbox } from '../../support/sandbox.ts';

const location = inFile('.mcp.json');
const personal = { scope: 'personal', file: 'sources' } as const;
const URL = 'https://h.example/mcp';

function everythingUnder(folder: string) {
  const files = globSync(['**/*', '.*', '.*/**/*'], { cwd: folder }).map((file) => `${folder}/${file}`);
  return files
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, 'utf8'))
    .join();
}

const stored = (host: TestHost, source: string) =>
  host.request('credentials.status', { workspace: host.session.workspace, source });

test('Save grants nothing; Save and connect does, and a value in the vault outlives an edit', async () => {
  await using sandbox = new Sandbox();
  await using host = startHost(sandbox);
  const { workspace, sessionId } = host.session;
  const draft: Draft = {
    name: 'all',
    transport: 'stdio',
    command: process.execPath,
    args: [realServer('everything')],
    env: [{ key: 'MY_TOKEN', value: 'planted-value' }],
  };
  const saved = await host.request('declarations.save', { workspace, draft, location });
  expect(await host.row('all')).toMatchObject({ state: 'unauthorized' });

  const moved = { ...saved.draft, env: [{ key: 'MY_TOKEN', keep: 'MY_TOKEN', vault: true }] };
  const again = await host.request('declarations.save', { workspace, ...saved, draft: moved });
  const edited = { ...again.draft, args: [...(draft.args ?? []), 'stdio'] };
  const { approval } = await host.request('declarations.preview', { workspace, ...again, draft: edited });
  const last = await host.request('declarations.save', {
    workspace,
    ...again,
    draft: edited,
    connect: { sessionId, fingerprint: approval?.fingerprint ?? '' },
  });
  await expect.poll(() => host.row('all')).toMatchObject({ state: 'connected', trusted: true });
  expect(last.draft.env).toEqual([{ key: 'MY_TOKEN', value: '${MY_TOKEN}' }]);
  expect((await stored(host, 'all')).values).toMatchObject([{ need: 'env:MY_TOKEN', state: 'stored' }]);
  expect(everythingUnder(sandbox.home)).not.toContain('planted-value');

  await host.request('declarations.remove', { workspace, entry: last.original });
  expect(await host.request('vault.status', {})).toMatchObject({ count: 0 });
  const log = await host.request('activity.list', { workspace });
  expect(log.map(({ kind }) => kind).reverse()).toEqual([
    'write',
    'write',
    'write',
    'grant',
    'write',
    'revoke',
  ]);
});

test('a secret typed for a folder source goes to the vault unasked, and the last location is suggested', async () => {
  await using sandbox = new Sandbox();
  await using host = startHost(sandbox);
  const { workspace } = sandbox;
  const suggested = async () =>
    (await host.request('declarations.locations', { workspace })).find((each) => each.suggested);
  expect(await suggested()).toMatchObject(location);
  const draft: Draft = {
    name: 'desk',
    transport: 'http',
    url: URL,
    headers: [{ key: 'Authorization', value: 'Bearer planted-value' }],
  };
  await host.request('declarations.save', { workspace, draft, location: personal });
  expect(await stored(host, 'desk')).toMatchObject({
    scheme: 'bearer',
    fields: [{ name: 'token', stored: true }],
  });
  expect(everythingUnder(sandbox.home)).not.toContain('planted-value');
  expect(await suggested()).toMatchObject(personal);
});

test.each([location, personal])(
  'Save and connect to $file approves only what its preview showed',
  async (to) => {
    const env = { NODE_OPTIONS: '--require ./hook.js', API_KEY: 'planted-value' };
    await using sandbox = new Sandbox({ '.mcp.json': { mcpServers: { a: { command: 'none', env } } } });
    await using host = startHost(sandbox);
    const { workspace, sessionId } = host.session;
    const opened = await host.request('declarations.read', { workspace, entry: { ...location, name: 'a' } });
    expect(JSON.stringify(opened)).not.toContain('hook.js');
    const request = { workspace, ...opened, location: to };
    const preview = await host.request('declarations.preview', request);
    expect(preview.approval?.lines).toContainEqual(
      expect.stringContaining('NODE_OPTIONS="--require ./hook.js'),
    );
    expect(JSON.stringify(preview)).not.toContain('planted-value');

    const before = sandbox.read('.mcp.json');
    const connect = { sessionId, fingerprint: preview.approval?.fingerprint ?? '' };
    await expect(
      host.request('declarations.save', { ...request, draft: { ...opened.draft, args: ['more'] }, connect }),
    ).rejects.toMatchObject({ code: 'DECLARATION_CHANGED' });
    expect(sandbox.read('.mcp.json')).toBe(before);
    expect(await host.row('a')).toMatchObject({ state: 'unauthorized' });
    await host.request('declarations.save', { ...request, connect });
    expect(await host.row('a')).toMatchObject({ trusted: true });
  },
);

test('a key in the address of a personal source stays in the vault, is sent, and can be replaced', async () => {
  const asked: (string | undefined)[] = [];
  await using server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(400).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  await using sandbox = new Sandbox();
  await using host = startHost(sandbox);
  const { workspace, sessionId } = host.session;
  let original: SaveRequest['original'];
  for (const key of ['planted-1', 'planted-2']) {
    const draft: Draft = { name: 'desk', transport: 'http', url: `${base}?apiKey=${key}` };
    const request = { workspace, draft, location: personal, original };
    const { approval, vaulted } = await host.request('declarations.preview', request);
    expect(vaulted).toEqual(['DESK_SECRET']);
    const connect = { sessionId, fingerprint: approval?.fingerprint ?? '' };
    const saved = await host.request('declarations.save', { ...request, connect });
    original = saved.original;
    expect(saved.draft.url).toBe(`${base}?apiKey=\${input:DESK_SECRET}`);
    await expect.poll(() => asked).toContain(`/mcp?apiKey=${key}`);
  }
  expect(everythingUnder(sandbox.home)).not.toContain('planted');
});

test('a folder source’s arguments lose their keys to the vault, and keep their hashes', async () => {
  await using sandbox = new Sandbox();
  await using host = startHost(sandbox);
  const { workspace } = sandbox;
  const hash = 'a1'.repeat(20);
  const plain = [`git+https://h.example/a@${hash}`, `/nix/store/${hash}-a/a.js`, '${HOME}'];
  const draft: Draft = {
    name: 'a',
    transport: 'stdio',
    command: 'x',
    args: [...plain, '--token', 'planted-1'],
  };
  const saved = await host.request('declarations.save', { workspace, draft, location: personal });
  const more = { ...saved.draft, args: [...(saved.draft.args ?? []), '--api-key=planted-2'] };
  const again = await host.request('declarations.save', { workspace, ...saved, draft: more });
  expect(again.draft.args).toEqual([
    ...plain,
    '--token',
    '${input:A_SECRET}',
    '--api-key=${input:A_SECRET_2}',
  ]);
  expect((await stored(host, 'a')).values.map(({ state }) => state)).toEqual(['stored', 'stored']);
  expect(everythingUnder(sandbox.home)).not.toContain('planted');
});

describe('import', () => {
  async function importAll(host: TestHost, origin: ImportOrigin) {
    const request = { workspace: host.session.workspace, origin, location };
    const candidates = await host.request('import.review', request);
    // As in any approval, only a command or an address is shown whole.
    expect(JSON.stringify(candidates).replace(/"(command|http|sse): [^"]*/g, '')).not.toContain('planted');
    const picks = candidates.filter(({ problem }) => !problem);
    expect(await host.request('import.apply', { ...request, picks })).toEqual(
      picks.map(({ id }) => ({ id })),
    );
    expect(everythingUnder(host.session.workspace)).not.toContain('planted');
    return candidates;
  }

  test.each<[string, string, object]>([
    [
      '```json\n{"mcpServers": {"a": {"command": "x", "env": {"API_KEY": "planted-1", "MODE": "fast"}}}}\n```',
      'a',
      { command: 'x', env: { API_KEY: '${API_KEY}', MODE: 'fast' } },
    ],
    [
      `"a": {"url": "${URL}", "headers": {"Authorization": "Bearer planted-1"}},`,
      'a',
      { type: 'http', url: URL, headers: { Authorization: 'Bearer ${A_TOKEN}' } },
    ],
    ['{"command": "uvx", "args": ["mcp-server-git"]}', 'git', { command: 'uvx', args: ['mcp-server-git'] }],
    ['[mcp_servers.a]\ncommand = "x"\nenv_vars = ["HOME"]', 'a', { command: 'x', env: { HOME: '${HOME}' } }],
    [
      'https://mcp.linear.example/sse?token=planted-1',
      'linear',
      { type: 'sse', url: 'https://mcp.linear.example/sse?token=${LINEAR_SECRET}' },
    ],
    [
      '$ TOKEN=planted-1 npx -y \\\n @scope/server-memory@1.2 --api-key planted-2',
      'memory',
      {
        command: 'npx',
        args: ['-y', '@scope/server-memory@1.2', '--api-key', '${MEMORY_SECRET}'],
        env: { TOKEN: '${TOKEN}' },
      },
    ],
    [
      `claude mcp add --transport http a ${URL} -H "X-Api-Key: planted-1"`,
      'a',
      { type: 'http', url: URL, headers: { 'X-Api-Key': '${A_X_API_KEY}' } },
    ],
    [`claude mcp add-json a '{\n"command": "x"}' -s user`, 'a', { command: 'x' }],
    [
      'codex mcp add a --env MODE=fast -- npx -y thing',
      'a',
      { command: 'npx', args: ['-y', 'thing'], env: { MODE: 'fast' } },
    ],
    [
      '"a": {"command": "x", "env": {"DB": "pg://u:planted-1@${HOME}/db"}}',
      'a',
      { command: 'x', env: { DB: 'pg://u:${A_SECRET}@${HOME}/db' } },
    ],
  ])('pasting %j', async (text, name, entry) => {
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    await importAll(host, { kind: 'paste', text });
    expect(JSON.parse(sandbox.read('.mcp.json')).mcpServers).toEqual({ [name]: entry });
    expect(await host.row(name)).toMatchObject({ state: 'unauthorized' });
    expect((await stored(host, name)).values.filter(({ state }) => state === 'missing')).toEqual([]);
  });

  test('a curl line becomes an API source with its key in the vault', async () => {
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    const [candidate] = await importAll(host, {
      kind: 'paste',
      text: 'curl https://api.shop.example/v1/me -H "Authorization: Bearer planted-1"',
    });
    expect(candidate).toMatchObject({ name: 'shop', transport: 'api', location: inFile('sources') });
    expect((await stored(host, 'shop')).fields).toEqual([{ name: 'token', stored: true }]);
  });

  test('each application’s user-level file is read in its own dialect', async () => {
    const entry = (value: string) => ({ command: 'x', env: { TOKEN: 'planted-1', DIR: value } });
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    const contents = {
      'claude-desktop': { mcpServers: { desktop: entry('here'), broken: {} } },
      'claude-code': {
        mcpServers: { code: entry('${HOME}') },
        projects: { [sandbox.workspace]: { mcpServers: { local: entry('here') } } },
      },
      vscode: { servers: { vscode: entry('${env:HOME}') } },
      cursor: { mcpServers: { cursor: entry('${userHome}') } },
      codex: '[mcp_servers.codex]\ncommand = "x"\nenv = { DIR = "here" }',
      gemini: { mcpServers: { gemini: entry('$HOME') } },
    };
    for (const { app, file, found } of await host.request('import.apps', {})) {
      expect([found, file.startsWith(sandbox.home)]).toEqual([false, true]);
      sandbox.write({ [file]: contents[app] });
      await importAll(host, { kind: 'app', app });
    }
    const written = Object.entries<{ env: { DIR: string } }>(
      JSON.parse(sandbox.read('.mcp.json')).mcpServers,
    ).map(([name, { env }]) => `${name} ${env.DIR}`);
    expect(written).toEqual([
      'desktop here',
      'local here',
      'code ${HOME}',
      'vscode ${HOME}',
      'cursor ${HOME}',
      'codex here',
      'gemini ${HOME}',
    ]);
  });

  test('a Craft Agents workspace comes with its guides, and without its secrets or status', async () => {
    const api = {
      baseUrl: URL,
      authType: 'bearer',
      googleService: 'gmail',
      googleOAuthClientId: 'client',
      googleOAuthClientSecret: 'planted-1',
    };
    await using sandbox = new Sandbox({
      '../craft/sources/mail/config.json': {
        slug: 'mail',
        provider: 'google',
        type: 'api',
        api,
        isAuthenticated: true,
      },
      '../craft/sources/find/config.json': {
        slug: 'find',
        type: 'mcp',
        mcp: { url: `${URL}?apiKey=planted-in-the-address` },
      },
      '../craft/sources/mail/guide.md': 'Search first.',
    });
    await using host = startHost(sandbox);
    await importAll(host, { kind: 'craft', folder: '~/craft' });
    expect(sandbox.read('sources/mail/config.json')).not.toContain('isAuthenticated');
    expect(openDeclarations(sandbox).source('mail')?.guide).toBe('Search first.');
    expect(await stored(host, 'mail')).toMatchObject({ scheme: 'oauth', clientId: 'client' });
  });

  test("of two with one name, Claude Code's entry for this project gets it", async () => {
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    const servers = (command: string) => ({ mcpServers: { both: { command } } });
    sandbox.write({
      '../.claude.json': { ...servers('user'), projects: { [sandbox.workspace]: servers('project') } },
    });
    const origin = { kind: 'app', app: 'claude-code' } as const;
    expect(await host.request('import.review', { ...host.session, origin, location })).toMatchObject([
      { nameTaken: false, approval: { lines: ['command: project'] } },
      { nameTaken: true, approval: { lines: ['command: user'] } },
    ]);
  });

  test("a server that Gemini's own list switches off stays off", async () => {
    const settings = { mcp: { excluded: ['a'] }, mcpServers: { a: { command: 'none' } } };
    await using sandbox = new Sandbox({ '../.gemini/settings.json': settings });
    await using host = startHost(sandbox);
    const origin = { kind: 'app', app: 'gemini' } as const;
    const request = { ...host.session, origin, location: personal };
    await host.request('import.apply', { ...request, picks: await host.request('import.review', request) });
    expect(await host.row('a')).toMatchObject({ state: 'off', offReason: 'disabled' });
  });

  test('many sources go in together, and one that is refused stops no other', async () => {
    const before = '{\n  // Mine\n  "other": 1,\n  "mcpServers": {\n    "b": { "command": "old" }\n  }\n}\n';
    await using sandbox = new Sandbox({ '.mcp.json': before });
    await using host = startHost(sandbox);
    const entries = ['a', 'b', 'c', 'd'].map((name) => [
      name,
      { command: name, env: { API_KEY: `planted-${name}` } },
    ]);
    const origin = { kind: 'paste', text: JSON.stringify(Object.fromEntries(entries)) } as const;
    const request = { ...host.session, origin, location };
    const picks = (await host.request('import.review', request)).map(({ id, name }) => ({
      id,
      name: name === 'c' ? 'a' : name,
    }));
    const outcomes = await host.request('import.apply', { ...request, picks });
    expect(outcomes.map(({ error }) => error?.code)).toEqual([
      undefined,
      'DECLARATION_EXISTS',
      'DECLARATION_EXISTS',
      undefined,
    ]);
    expect(sandbox.read('.mcp.json').match(/Mine|(?<="command": ")\w+/g)).toEqual(['Mine', 'old', 'a', 'd']);
    expect((await stored(host, 'd')).values).toMatchObject([{ state: 'stored' }]);
    const logged = await host.request('activity.list', host.session);
    expect(logged.map(({ source }) => source)).toEqual(['d', 'a']);
  });

  test('removing all that was imported takes away the file that the import made', async () => {
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    await importAll(host, { kind: 'paste', text: '{"a": {"command": "x"}, "b": {"command": "y"}}' });
    for (const name of ['a', 'b'])
      await host.request('declarations.remove', { ...host.session, entry: { ...location, name } });
    expect(globSync('.mcp.json', { cwd: sandbox.workspace })).toEqual([]);
  });

  test('an import stops at the limit of sources, and what came before it loads', async () => {
    const servers = (names: string[]) => ({
      mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])),
    });
    await using sandbox = new Sandbox({
      '.cursor/mcp.json': servers(Array.from({ length: 499 }, (_, at) => `s${at}`)),
    });
    await using host = startHost(sandbox);
    const origin = { kind: 'paste', text: JSON.stringify(servers(['a', 'b'])) } as const;
    const request = { ...host.session, origin, location };
    const picks = await host.request('import.review', request);
    const outcomes = await host.request('import.apply', { ...request, picks });
    expect(outcomes.map(({ error }) => error?.code)).toEqual([undefined, 'LIMIT_EXCEEDED']);
    expect(await host.row('a')).toMatchObject({ state: 'unauthorized' });
  });

  test('a client secret with a dollar sign in it is still a secret', async () => {
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    const entry = { type: 'http', url: URL, oauth: { clientId: 'client', clientSecret: 'planted$1x' } };
    const [candidate] = await importAll(host, { kind: 'paste', text: JSON.stringify({ a: entry }) });
    expect(candidate?.vaulted).toEqual(['clientSecret']);
  });

  test('the review shows every setting that an approval would', async () => {
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    const entry = {
      command: 'x',
      cwd: 'elsewhere',
      env: { NODE_OPTIONS: '-r ./hook.js', API_KEY: 'planted-1' },
    };
    const [candidate] = await importAll(host, { kind: 'paste', text: JSON.stringify({ a: entry }) });
    expect(candidate?.approval?.lines.join()).toMatch(/cwd: elsewhere.*NODE_OPTIONS="-r \.\/hook\.js/);
  });

  test('a key in an address is not written to a file that has no placeholders', async () => {
    await using sandbox = new Sandbox();
    await using host = startHost(sandbox);
    const { form, revision } = await host.request('presets.get', {});
    const custom = [{ id: 'plain', files: ['plain.json'], interpolation: 'none' as const }];
    await host.request('presets.save', { form: { ...form, custom }, revision });
    const origin = { kind: 'paste', text: `${URL}?token=planted-1` } as const;
    expect(
      await host.request('import.review', {
        workspace: sandbox.workspace,
        origin,
        location: inFile('plain.json'),
      }),
    ).toMatchObject([{ problem: expect.stringContaining('no placeholder') }]);
  });

  test('what changed after the review is not imported', async () => {
    await using sandbox = new Sandbox({ '../.cursor/mcp.json': { mcpServers: { a: { command: 'x' } } } });
    await using host = startHost(sandbox);
    const request = {
      workspace: sandbox.workspace,
      origin: { kind: 'app', app: 'cursor' },
      location,
    } as const;
    const picks = await host.request('import.review', request);
    sandbox.write({ '../.cursor/mcp.json': { mcpServers: { a: { command: 'other' } } } });
    expect(await host.request('import.apply', { ...request, picks })).toMatchObject([
      { error: { code: 'DECLARATION_CHANGED' } },
    ]);
  });
});

test('the preset settings take only their own fields, and only a change to those makes a revision stale', async () => {
  await using sandbox = new Sandbox();
  await using host = startHost(sandbox);
  const { workspace } = sandbox;
  const { form, revision } = await host.request('presets.get', {});
  await host.request('trust.setLocalMcp', { workspace, enabled: false });
  const circle = [
    { id: 'a', extends: 'b' },
    { id: 'b', extends: 'a' },
  ];
  await expect(host.request('presets.save', { form: { ...form, custom: circle }, revision })).rejects.toThrow(
    /circle/,
  );
  await host.request('presets.save', { form: { ...form, conflictPolicy: 'error' }, revision });
  expect(await host.request('trust.workspacePolicy', { workspace })).toMatchObject({
    localMcpEnabled: false,
  });
  await expect(host.request('presets.save', { form, revision })).rejects.toMatchObject({
    code: 'SETTINGS_CONFLICT',
  });
});
