import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Owner } from '../../../src/auth/target.ts';
import type { AuthScheme, Endpoint } from '../../../src/sources/model.ts';
import { redirect, sendJson, serve, type Seen } from '../../support/auth/loopback.ts';
import { apiAt, AUTO, declare, mcpAt, startManager } from '../../support/auth/manager.ts';
import { Sandbox } from '../../support/sandbox.ts';

const BEARER: AuthScheme = { kind: 'bearer', scheme: 'Bearer' };
const echo = () => serve((_seen, response) => response.end());
const localServer = (...args: string[]): Endpoint => ({
  transport: 'stdio',
  command: 'server',
  args,
  env: {},
});

const SHAPES: [string, AuthScheme, Record<string, string>, (seen: Seen) => unknown, unknown][] = [
  ['bearer', BEARER, { token: 'planted-1' }, ({ headers }) => headers.authorization, 'Bearer planted-1'],
  [
    'bare token',
    { kind: 'bearer', scheme: '' },
    { token: 'planted-1' },
    ({ headers }) => headers.authorization,
    'planted-1',
  ],
  [
    'headers',
    { kind: 'headers', names: ['X-Key', 'X-App'] },
    { 'X-Key': 'planted-1', 'X-App': 'planted-2' },
    ({ headers }) => [headers['x-key'], headers['x-app']],
    ['planted-1', 'planted-2'],
  ],
  [
    'query',
    { kind: 'query', param: 'key' },
    { key: 'planted 1&=' },
    ({ url }) => url.search,
    '?list=a,b%20c&key=planted%201%26%3D',
  ],
  [
    'basic',
    { kind: 'basic' },
    { username: 'planted-1', password: ' pä:ss ' },
    ({ headers }) => headers.authorization,
    `Basic ${Buffer.from('planted-1: pä:ss ').toString('base64')}`,
  ],
];

describe.each(SHAPES)('a %s credential', (_name, auth, fields, sent, expected) => {
  it('is demanded, then sent over what the request holds, and masked', async () => {
    await using sandbox = new Sandbox();
    await using server = await echo();
    await using app = startManager(sandbox);
    const api = app.use(declare(apiAt(server.origin), auth));
    expect(await api.check()).toMatchObject({ code: 'AUTH_REQUIRED', details: { question: 'credential' } });
    await api.set(fields);
    expect(await api.check()).toBeUndefined();
    await api.fetch(`${server.origin}/?key=forged&list=a,b%20c`, {
      headers: { authorization: 'forged', 'x-key': 'forged' },
    });
    const value = sent(server.requests[0] as Seen);
    expect(value).toEqual(expected);
    expect(app.redactor.mask(JSON.stringify(value))).not.toMatch(/planted|cGxhbnRl/);
    expect(JSON.stringify(await api.status())).not.toContain('planted');
  });

  it('never reaches another origin, by an edit, a request or a redirect', async () => {
    await using sandbox = new Sandbox();
    await using other = await echo();
    await using server = await serve(({ url }, response) => redirect(response, other.origin + url.search));
    await using app = startManager(sandbox);
    const api = app.use(declare(apiAt(server.origin), auth));
    await api.set(fields);
    await api.fetch(server.origin);
    await api.fetch(other.origin);
    await expect(app.use(declare(apiAt(other.origin), auth)).fetch(other.origin)).rejects.toMatchObject({
      code: 'AUTH_REQUIRED',
    });
    expect(other.requests).toHaveLength(2);
    expect(JSON.stringify(other.requests)).not.toMatch(/planted|authorization/);
  });
});

it('takes a token as people paste it, and refuses one that no header can carry', async () => {
  await using sandbox = new Sandbox();
  await using server = await echo();
  await using app = startManager(sandbox);
  const api = app.use(declare(apiAt(server.origin), BEARER));
  for (const token of ['abc123\r\n', '\uFEFF  abc123', 'Bearer abc123', 'bearer  abc123']) {
    await api.set({ token });
    await api.fetch(server.origin);
  }
  await expect(api.set({ token: 'abc\r\nX-Admin: 1' })).rejects.toThrow('holds a line break');
  await expect(api.set({ token: 'abc…' })).rejects.toThrow('a header cannot carry');
  await expect(api.set({ token: ' ' })).rejects.toThrow('is empty');
  await api.fetch(server.origin);
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(Array(5).fill('Bearer abc123'));
});

it("uses another process's secret on the very next call, and names the source that changed", async () => {
  await using sandbox = new Sandbox();
  await using server = await serve(({ headers }, response) =>
    sendJson(response, headers.authorization === 'Bearer new' ? 200 : 401, {}),
  );
  await using terminal = startManager(sandbox);
  const source = declare(apiAt(server.origin), BEARER);
  await terminal.use(source).set({ token: 'old' });
  await terminal.use({ ...source, name: 'bystander' }).set({ token: 'old' });
  await using app = startManager(sandbox);
  const api = app.use(source);
  await expect(api.fetch(server.origin)).rejects.toThrow('It needs a new credential');
  expect((await api.status()).refused).toBe(true);

  const changed: Owner[] = [];
  app.manager.changed.on((owner) => changed.push(owner));
  await terminal.use(source).set({ token: 'new' });
  expect((await api.fetch(server.origin)).status).toBe(200);
  await expect
    .poll(() => changed)
    .toEqual([{ workspace: sandbox.workspace, source: 'tracker', accountEnded: false }]);
});

it("keeps workspaces apart, but shares a personal source's credential", async () => {
  await using sandbox = new Sandbox();
  await using app = startManager(sandbox);
  const source = declare(apiAt('https://api.example'), BEARER, { name: '__proto__' });
  await app.use(source).set({ token: 'mine' });
  expect(await app.use(source, sandbox.home).check()).toBeDefined();
  await app.use({ ...source, scope: 'personal' }).set({ token: 'mine' });
  expect(await app.use({ ...source, scope: 'personal' }, sandbox.home).check()).toBeUndefined();
});

describe('the value of a variable', () => {
  const reading = (endpoint: Endpoint, auth = AUTO) => declare(endpoint, auth, { variables: ['env:TOKEN'] });
  const original = reading(mcpAt('https://good.example/mcp'));

  it.each([
    ['another path', reading(mcpAt('https://good.example/v2')), true],
    ['another host', reading(mcpAt('https://evil.example/mcp')), false],
    [
      'a host hidden before an @',
      reading(mcpAt('https://evil.example${pathSeparator}@good.example/')),
      false,
    ],
    ['a local process', reading(localServer()), false],
  ])('follows an edit to %s only if it stays on its origin', async (_edit, edited, kept) => {
    await using sandbox = new Sandbox();
    await using app = startManager(sandbox);
    await app.manager.setValue(sandbox.workspace, original, 'env:TOKEN', 'planted');
    await app.manager.carryOver(sandbox.workspace, original, edited);
    expect(await app.manager.storedValues(sandbox.workspace, edited)).toEqual(
      kept ? { 'env:TOKEN': 'planted' } : {},
    );
  });

  it('is withheld after an outside edit of the token URL or the command, and follows the user’s own', async () => {
    await using sandbox = new Sandbox();
    await using app = startManager(sandbox);
    const { manager } = app;
    const { workspace } = sandbox;
    await manager.setValue(workspace, original, 'env:TOKEN', 'planted');
    const rerouted = reading(original.endpoint, {
      kind: 'auto',
      oauth: { tokenUrl: 'https://evil.example' },
    });
    expect(await manager.storedValues(workspace, rerouted)).toEqual({});

    const [before, after] = [
      reading(localServer()),
      { ...reading(localServer('--verbose')), name: 'renamed' },
    ];
    await manager.setEnv(workspace, before, 'KEY', 'planted');
    expect(await manager.storedEnv(workspace, { ...after, name: before.name })).toEqual({});
    await manager.carryOver(workspace, before, after);
    expect(await manager.storedEnv(workspace, after)).toEqual({ KEY: 'planted' });
    await manager.forget(workspace, after);
    expect((await app.vault.entries()).size).toBe(0);
  });
});

it('lets a vault that will not open stop only the sources that keep something in it', async () => {
  await using sandbox = new Sandbox();
  await using server = await echo();
  const [holder, open] = [
    declare(mcpAt(server.origin)),
    declare(mcpAt(server.origin), AUTO, { name: 'open' }),
  ];
  await using before = startManager(sandbox);
  await before.use(holder).set({ token: 'planted' });
  const sound = readFileSync(before.vault.file);
  writeFileSync(before.vault.file, sound.subarray(0, -1));

  await using app = startManager(sandbox);
  expect(await app.use(holder).check()).toMatchObject({ code: 'VAULT_DAMAGED' });
  expect(await app.use(holder).begin()).toMatchObject({ error: { code: 'VAULT_DAMAGED' } });
  expect((await app.use(open).fetch(server.origin)).status).toBe(200);
  expect(
    await app.manager.storedEnv(sandbox.workspace, declare(localServer(), AUTO, { name: 'local' })),
  ).toEqual({});

  writeFileSync(app.vault.file, sound);
  await app.use(holder).fetch(server.origin);
  expect(server.requests.at(-1)?.headers.authorization).toBe('Bearer planted');
});

it('masks stored secrets, but not a user name, a folder or a choice that results need to show', async () => {
  await using sandbox = new Sandbox();
  await using app = startManager(sandbox);
  const values = {
    'env:DATA_DIR': '/srv/notes',
    'input:tier': 'staging',
    'env:LINEAR': 'lin-123456',
    'env:TOKEN_NAME': 'tok-123456',
  };
  const prompts = [{ need: 'input:tier', secret: false, options: ['staging'] }];
  const local = declare(localServer(), AUTO, { variables: Object.keys(values), prompts });
  for (const [need, value] of Object.entries(values))
    await app.manager.setValue(sandbox.workspace, local, need, value);
  await app.manager.storedValues(sandbox.workspace, local);
  const basic = app.use(declare(apiAt('https://api.example'), { kind: 'basic' }));
  await basic.set({ username: 'me@example.test', password: 'hunter22' });
  await basic.set({ username: 'sk_123456', password: '' });
  expect(app.redactor.mask(`${Object.values(values).join(' ')} me@example.test hunter22 sk_123456`)).toBe(
    '/srv/notes staging •••••• •••••• me@example.test •••••• ••••••',
  );
});

describe('a renew endpoint', () => {
  const renew = {
    path: '/renew',
    method: 'POST',
    body: { old: '{{token}}' },
    tokenField: 'data.token',
    expiresInField: 'ttl',
    fallbackTtlSecs: 3600,
  };

  it('trades the token five minutes early and after a 401, once for parallel calls', async () => {
    await using sandbox = new Sandbox();
    let live = 'token-"$&';
    await using server = await serve(({ url, headers, body }, response) => {
      if (url.pathname !== '/v1/renew')
        return sendJson(response, headers.authorization === `Bearer ${live}` ? 200 : 401, {});
      live = `${JSON.parse(body).old}+`;
      sendJson(response, 200, { data: { token: live } });
    });
    await using app = startManager(sandbox);
    const api = app.use(declare(apiAt(`${server.origin}/v1/`), { ...BEARER, renew }));
    const callThrice = () =>
      Promise.all([1, 2, 3].map(async () => (await api.fetch(`${server.origin}/v1/items`)).status));
    await api.set({ token: live });
    app.skipMinutes(54);
    await callThrice();
    expect(live).toBe('token-"$&');
    app.skipMinutes(2);
    expect(await callThrice()).toEqual([200, 200, 200]);
    expect(live).toBe('token-"$&+');
    live = 'withdrawn';
    expect(await callThrice()).toEqual([200, 200, 200]);
    expect(live).toBe('token-"$&++');
  });

  it('on another origin is never given the token', async () => {
    await using sandbox = new Sandbox();
    await using other = await echo();
    await using server = await serve((_seen, response) => sendJson(response, 401, {}));
    await using app = startManager(sandbox);
    const api = app.use(
      declare(apiAt(server.origin), { ...BEARER, renew: { ...renew, path: other.origin } }),
    );
    await api.set({ token: 'planted' });
    await expect(api.fetch(server.origin)).rejects.toMatchObject({ code: 'ADDRESS_REFUSED' });
    expect(other.requests).toEqual([]);
  });
});
