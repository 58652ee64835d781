import { chmodSync, existsSync, linkSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test, vi } from 'vitest';
import writeFileAtomic from 'write-file-atomic';
import { MASK } from '../../../src/base/redaction.ts';
import type { Draft } from '../../../src/contract/drafts.ts';
import { inFile, openDeclarations } from '../../support/declarations.ts';
import { Sandbox } from '../../support/sandbox.ts';

vi.mock('write-file-atomic', { spy: true });

const ROOT = '.mcp.json';
const CURSOR = '.cursor/mcp.json';
const CODEX = '.codex/config.toml';
const servers = (entries: object) => ({ mcpServers: entries });
const stdio = (name: string, more: Partial<Draft> = {}): Draft => ({
  name,
  transport: 'stdio',
  command: 'x',
  ...more,
});
const diskFull = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
const json = (sandbox: Sandbox, file: string) => JSON.parse(sandbox.read(file));

describe('secrets', () => {
  const file = `{ "mcpServers": {
  // "old": { "args": ["--token", "planted-0"], "env": { "API_KEY": "planted-1" } },
  "a": { "command": "x", "args": ["--token", "planted-2", "https://u:planted-3@h.example/?api_key=planted-4"],
    "env": { "PLAIN": "planted-5", "REF": "\${REF}", "TOKEN": "\${TOKEN:-planted-6}" }, "unknown": 1 },
  "b": { "url": "https://h.example", "headers": { "X-Id": "planted-7" }, "oauth": { "clientSecret": "planted-8" } } } }`;

  test('reach no draft or diff, and are kept through an edit', async () => {
    await using sandbox = new Sandbox({ [ROOT]: file });
    const { editor } = openDeclarations(sandbox, { env: { REF: 'planted-9' } });
    const opened = editor.read({ ...inFile(ROOT), name: 'a' });
    const { env = [], args = [] } = opened.draft;
    expect(env).toEqual([
      { key: 'PLAIN', keep: 'PLAIN' },
      { key: 'REF', value: '${REF}' },
      { key: 'TOKEN', keep: 'TOKEN' },
    ]);
    expect(opened.otherKeys).toEqual(['unknown']);
    const request = {
      ...opened,
      draft: {
        ...opened.draft,
        args: ['-v', ...args],
        env: [{ key: 'RENAMED', keep: 'PLAIN' }, ...env.slice(1)],
      },
    };
    expect(
      JSON.stringify([opened, editor.preview(request), editor.previewRemove(opened.original)]),
    ).not.toContain('planted');
    await editor.save(request);
    expect(sandbox.read(ROOT)).toBe(
      file
        .replace('["--token", "planted-2"', '["-v", "--token", "planted-2"')
        .replace('"PLAIN": "planted-5", ', '')
        .replace('planted-6}"', 'planted-6}", "RENAMED": "planted-5"'),
    );
  });

  test('an argument that is nothing but secrets is masked, and comes back whole', async () => {
    const args = [
      'token='.repeat(5000),
      Array.from({ length: 5000 }, (_, index) => `key=${index}`).join('&'),
    ];
    await using sandbox = new Sandbox({ [ROOT]: servers({ a: { command: 'x', args } }) });
    const { editor, edit } = openDeclarations(sandbox);
    expect(editor.read({ ...inFile(ROOT), name: 'a' }).draft.args?.join().length).toBeLessThan(100);
    await edit(ROOT, 'a', { command: 'y' });
    expect(json(sandbox, ROOT)).toEqual(servers({ a: { command: 'y', args } }));
  });

  test('a mask that stands for nothing is never written', async () => {
    await using sandbox = new Sandbox();
    const saving = openDeclarations(sandbox).editor.save({
      draft: stdio('a', { args: [MASK] }),
      location: inFile(ROOT),
    });
    await expect(saving).rejects.toMatchObject({ details: { field: 'args' } });
  });
});

describe('each dialect is written as its owner reads it', () => {
  const remote: Draft = {
    name: 'a',
    transport: 'http',
    url: 'https://h.example/mcp',
    headers: [{ key: 'Authorization', value: 'Bearer ${TOKEN}' }],
    clientId: 'c',
  };
  const { url } = remote;
  test.each([
    [
      ROOT,
      {
        mcpServers: {
          a: { type: 'http', url, headers: { Authorization: 'Bearer ${TOKEN}' }, oauth: { clientId: 'c' } },
        },
      },
    ],
    [
      '.vscode/mcp.json',
      {
        servers: {
          a: {
            type: 'http',
            url,
            headers: { Authorization: 'Bearer ${env:TOKEN}' },
            oauth: { clientId: 'c' },
          },
        },
      },
    ],
    [
      CURSOR,
      {
        mcpServers: {
          a: {
            type: 'http',
            url,
            headers: { Authorization: 'Bearer ${env:TOKEN}' },
            auth: { CLIENT_ID: 'c' },
          },
        },
      },
    ],
    [CODEX, { mcp_servers: { a: { url, bearer_token_env_var: 'TOKEN', oauth: { client_id: 'c' } } } }],
  ])('%s', async (file, expected) => {
    await using sandbox = new Sandbox();
    await openDeclarations(sandbox, { env: { TOKEN: 'planted' } }).editor.save({
      draft: remote,
      location: inFile(file),
    });
    expect((file === CODEX ? parseToml : JSON.parse)(sandbox.read(file))).toEqual(expected);
  });

  test('a field is changed under the spelling and unit that it has, and an emptied one goes', async () => {
    const entry = {
      command: 'x',
      args: ['--port', 80],
      environment: { N: 1 },
      cwd: 'sub',
      disabled: false,
      timeout: 60,
    };
    await using sandbox = new Sandbox({ [ROOT]: servers({ a: entry }) });
    await openDeclarations(sandbox).edit(ROOT, 'a', {
      command: 'y',
      cwd: ' ',
      enabled: false,
      toolTimeoutMs: 90_000,
      url: 'hidden, so not checked',
    });
    expect(json(sandbox, ROOT)).toEqual(
      servers({ a: { ...entry, command: 'y', cwd: undefined, disabled: true, timeout: 90 } }),
    );
  });

  test('a new transport takes the old one’s keys away, which also mends a mixed entry', async () => {
    await using sandbox = new Sandbox({
      [ROOT]: servers({ a: { command: 'x', env: { A: '1' }, note: 'mine' } }),
      [CODEX]: '[mcp_servers.b]\ncommand = "x"\nurl = "https://h.example"\n',
    });
    const { edit } = openDeclarations(sandbox);
    await edit(ROOT, 'a', { transport: 'sse', url });
    await edit(CODEX, 'b', {});
    expect(json(sandbox, ROOT)).toEqual(servers({ a: { note: 'mine', type: 'sse', url } }));
    expect(sandbox.read(CODEX)).toBe('[mcp_servers.b]\ncommand = "x"\n');
  });
});

describe('a refusal leaves the file untouched', () => {
  const text = '{ "mcpServers": { "a": { "command": "x" /* why */ } } }';
  test.each<[string, Draft, object]>([
    [
      'a repeated key',
      stdio('b', {
        env: [
          { key: 'A', value: '1' },
          { key: 'A', value: '2' },
        ],
      }),
      { details: { field: 'env' } },
    ],
    ['no command', stdio('b', { command: '' }), { details: { field: 'command' } }],
    ['no name', stdio(' '), { details: { field: 'name' } }],
    ['a bad URL', { name: 'b', transport: 'http', url: 'example.com' }, { details: { field: 'url' } }],
    [
      'an API',
      { name: 'b', transport: 'api', url: 'https://h.example' },
      { details: { field: 'transport' } },
    ],
    ['a name that the file has', stdio('a'), { code: 'DECLARATION_EXISTS' }],
    ['a differing twin', stdio('twin'), { code: 'DECLARATION_CONFLICT', details: { file: CURSOR } }],
    [
      'a field that the file cannot hold',
      stdio('b', { cwd: 'sub' }),
      { code: 'DECLARATION_CONFIRM_REQUIRED', details: { unexpressed: ['cwd'] } },
    ],
  ])('%s', async (_, draft, error) => {
    await using sandbox = new Sandbox({ [ROOT]: text, [CURSOR]: servers({ twin: { command: 'other' } }) });
    await expect(
      openDeclarations(sandbox).editor.save({ draft, location: inFile(ROOT) }),
    ).rejects.toMatchObject(error);
    expect(sandbox.read(ROOT)).toBe(text);
  });

  test('a dropped comment, a read-only file, a full disk, bad JSON and a file that no preset reads', async () => {
    await using sandbox = new Sandbox({ [ROOT]: text, [CURSOR]: '{\n"mcpServers": ' });
    const { editor, edit } = openDeclarations(sandbox);
    await expect(editor.remove({ entry: { ...inFile(ROOT), name: 'a' } })).rejects.toMatchObject({
      code: 'DECLARATION_CONFIRM_REQUIRED',
    });
    vi.mocked(writeFileAtomic).mockRejectedValueOnce(diskFull);
    await expect(edit(ROOT, 'a', { command: 'y' })).rejects.toThrow(/\.mcp\.json: the disk is full/);
    chmodSync(path.join(sandbox.workspace, ROOT), 0o444);
    await expect(edit(ROOT, 'a', { command: 'y' })).rejects.toThrow(/read-only/);
    const store = vi.fn();
    const withSecret = stdio('b', { env: [{ key: 'KEY', value: 'planted', vault: true }] });
    await expect(editor.save({ draft: withSecret, location: inFile(ROOT) }, store)).rejects.toThrow(
      /read-only/,
    );
    expect(store).not.toHaveBeenCalled();
    await expect(editor.save({ draft: stdio('b'), location: inFile(CURSOR) })).rejects.toThrow(
      /line 2: This is not valid JSON/,
    );
    await expect(editor.save({ draft: stdio('b'), location: inFile('../x.json') })).rejects.toThrow(
      /No enabled preset/,
    );
    expect([sandbox.read(ROOT), sandbox.read(CURSOR)]).toEqual([text, '{\n"mcpServers": ']);
  });

  test('an outside edit of the entry is a conflict; one of its neighbour is kept', async () => {
    await using sandbox = new Sandbox({ [ROOT]: servers({ a: { command: 'x' } }) });
    const { editor, names } = openDeclarations(sandbox);
    const request = {
      ...editor.read({ ...inFile(ROOT), name: 'a' }),
      draft: stdio('a', { command: 'mine' }),
    };
    sandbox.write({ [ROOT]: servers({ a: { command: 'theirs' } }) });
    await expect(editor.save(request)).rejects.toMatchObject({ code: 'DECLARATION_CHANGED' });
    expect(sandbox.read(ROOT)).toContain('theirs');
    sandbox.write({ [ROOT]: servers({ a: { command: 'x' }, b: { command: 'x' } }) });
    await editor.save(request);
    expect(names()).toEqual(['a', 'b']);
  });
});

test('an edit keeps the file’s mode and its links, and saves at once lose nothing', async () => {
  await using sandbox = new Sandbox({ 'shared.json': servers({}), [CURSOR]: servers({}) });
  const at = (file: string) => path.join(sandbox.workspace, file);
  chmodSync(at('shared.json'), 0o640);
  symlinkSync('shared.json', at(ROOT));
  linkSync(at(CURSOR), at('hard.json'));
  const save = (name: string, file: string) =>
    openDeclarations(sandbox).editor.save({ draft: stdio(name), location: inFile(file) });
  await Promise.all([save('a', ROOT), save('b', ROOT), save('c', CURSOR)]);
  expect([lstatSync(at(ROOT)).isSymbolicLink(), statSync(at('shared.json')).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  expect(['shared.json', 'hard.json'].map((file) => Object.keys(json(sandbox, file).mcpServers))).toEqual([
    ['a', 'b'],
    ['c'],
  ]);
});

describe('copy and move', () => {
  const entry = {
    command: 'node',
    args: ['${workspaceFolder}/srv.js'],
    env: { TOKEN: '${env:TOKEN}', MODE: 'fast', OTHER: '${env:X}' },
    envFile: '.env',
    note: 1,
  };
  const files = { [CURSOR]: servers({ a: entry }), '.env': '' };
  const move = { location: inFile(CODEX), allowLossy: true };

  test('a move translates what it can and names the rest', async () => {
    await using sandbox = new Sandbox(files);
    const { editor, edit } = openDeclarations(sandbox, { env: { TOKEN: 'planted' } });
    expect(editor.preview({ ...editor.read({ ...inFile(CURSOR), name: 'a' }), ...move }).unexpressed).toEqual(
      ['env.OTHER', 'envFile', 'note'],
    );
    await edit(CURSOR, 'a', {}, move);
    expect(sandbox.read(CODEX)).toBe(
      '[mcp_servers.a]\ncommand = "node"\nargs = ["./srv.js"]\nenv = { MODE = "fast" }\nenv_vars = ["TOKEN"]\n',
    );
    expect(json(sandbox, CURSOR)).toEqual(servers({}));
  });

  test.each([undefined, '# mine\nmodel = "x"\n'])(
    'a move that fails midway puts the target back to %j',
    async (before) => {
      await using sandbox = new Sandbox({ ...files, ...(before && { [CODEX]: before }) });
      vi.mocked(writeFileAtomic)
        .mockClear()
        .mockImplementationOnce(writeFile as never)
        .mockRejectedValueOnce(diskFull);
      await expect(openDeclarations(sandbox).edit(CURSOR, 'a', {}, move)).rejects.toMatchObject({
        code: 'FILE_NOT_WRITABLE',
      });
      expect(vi.mocked(writeFileAtomic).mock.calls[0][1]).toContain('[mcp_servers.a]');
      expect(existsSync(path.join(sandbox.workspace, '.codex')) ? sandbox.read(CODEX) : undefined).toBe(
        before,
      );
      expect(json(sandbox, CURSOR)).toEqual(files[CURSOR]);
    },
  );

  test('a copy in one dialect keeps unknown keys, and may overwrite', async () => {
    await using sandbox = new Sandbox({
      ...files,
      [CURSOR]: servers({ a: entry, b: { url: 'https://h.example' } }),
    });
    await openDeclarations(sandbox).edit(CURSOR, 'a', { name: 'b' }, { keepOriginal: true, overwrite: true });
    expect(json(sandbox, CURSOR)).toEqual(servers({ a: entry, b: entry }));
  });
});

describe('folder sources', () => {
  const config = 'sources/weather/config.json';
  const api: Draft = {
    name: 'weather',
    transport: 'api',
    url: 'https://h.example/v1',
    authType: 'header',
    headerNames: ['X-Key'],
    operations: [],
    testPath: '/me',
    guide: '# Use metric\n',
  };

  test('are written in Craft Agents’ format, and read back as they were typed', async () => {
    await using sandbox = new Sandbox({ 'api.yaml': '' });
    const { editor, source } = openDeclarations(sandbox);
    const { entry } = await editor.save({
      draft: { ...api, openapi: 'api.yaml' },
      location: inFile('sources'),
    });
    expect(json(sandbox, config)).toMatchObject({
      slug: 'weather',
      enabled: true,
      type: 'api',
      api: {
        baseUrl: api.url,
        authType: 'header',
        headerName: 'X-Key',
        testEndpoint: { method: 'GET', path: '/me' },
      },
    });
    expect(editor.read(entry).draft).toEqual({ ...api, openapi: '../../api.yaml' });
    expect(source('weather')?.guide).toBe('# Use metric');
    await editor.remove({ entry });
    expect(existsSync(path.join(sandbox.workspace, 'sources/weather'))).toBe(false);
  });

  test('keep unknown keys and other files through a rename and a move to the personal folder', async () => {
    const text =
      '{\r\n\t"slug": "weather", "type": "local", "brand": {"color": "red"},\r\n\t"local": {"path": "~/w"}\r\n}';
    await using sandbox = new Sandbox({
      [config]: text,
      'sources/weather/icon.svg': '<svg/>',
      'sources/weather/guide.md': 'Hello',
      'sources/weather/data.csv': '1',
    });
    const { edit, source } = openDeclarations(sandbox);
    await edit(config, 'weather', { name: 'sky' });
    expect(sandbox.read(config)).toBe(text.replace('weather', 'sky'));
    await edit(config, 'sky', {}, { location: { scope: 'personal', file: 'sources' } });
    expect(source('sky')).toMatchObject({
      scope: 'personal',
      guide: 'Hello',
      icon: expect.stringMatching(/^data:image\/svg/),
    });
    expect(json(sandbox, '../data/sources/sky/config.json').brand).toEqual({ color: 'red' });
    expect([
      existsSync(path.join(sandbox.workspace, config)),
      sandbox.read('sources/weather/data.csv'),
    ]).toEqual([false, '1']);
  });
});

test('a source past the limit is refused, and takes no other file’s sources away', async () => {
  const full = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`s${index}`, { command: 'x' }]));
  await using sandbox = new Sandbox({ [CURSOR]: servers(full) });
  const { editor, edit, problems } = openDeclarations(sandbox);
  await expect(editor.save({ draft: stdio('more'), location: inFile(ROOT) })).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
  });
  await edit(CURSOR, 's0', { name: 'moved' }, { location: inFile(ROOT) });
  expect(problems()).toEqual([]);
});

test('an edit keeps notes, stays inside a nested entry, and never replaces a list with a table', async () => {
  const entries = {
    a: { id: '1', config: { command: 'x' } },
    b: { command: 'x', environment: 'production' },
  };
  await using sandbox = new Sandbox({ [ROOT]: { servers: entries, mcpServers: ['kept'] } });
  const { editor, edit } = openDeclarations(sandbox);
  for (const name of ['a', 'b']) await edit(ROOT, name, { env: [{ key: 'A', value: 'b' }] });
  await expect(editor.save({ draft: stdio('c'), location: inFile(ROOT) })).rejects.toThrow(
    /other than a table/,
  );
  const env = { A: 'b' };
  expect(json(sandbox, ROOT)).toEqual({
    servers: { a: { id: '1', config: { command: 'x', env } }, b: { ...entries.b, env } },
    mcpServers: ['kept'],
  });
});
