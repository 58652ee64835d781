import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { signIn, startTurn, stateOf, turnsEnded } from '../../support/auth/chats.ts';
import { privateAuthority, startProxy } from '../../support/auth/company-network.ts';
import { answerMcp, sendJson, serve } from '../../support/auth/loopback.ts';
import { startOAuthServer } from '../../support/auth/oauth-server.ts';
import { OIDC_ACCOUNT, startOidc } from '../../support/auth/oidc.ts';
import { placesHolding } from '../../support/auth/planted.ts';
import { startHost } from '../../support/host.ts';
import { MODEL_KEY, startModelEndpoint, type Script } from '../../support/model-endpoint.ts';
import { projectRoot, Sandbox } from '../../support/sandbox.ts';

const whoami = (source: string) => ({ name: `mcp__${source}__whoami`, arguments: {} });
const remote = (url: string) => ({ '.mcp.json': { mcpServers: { tracker: { type: 'http', url } } } });
const apiSource = (slug: string, api: object) => ({
  [`sources/${slug}/config.json`]: { slug, name: slug, type: 'api', api },
});
const get = (slug: string) => ({
  name: `mcp__${slug}__api_${slug}`,
  arguments: { path: '/me', method: 'GET' },
});

async function openHost(sandbox: Sandbox, env = {}) {
  const host = startHost(sandbox, { forCommand: true, env });
  await host.trust();
  await host.request('status.open', { ...host.session, isNew: true });
  return host;
}

it('sends nothing for a sign-in to a source that is not approved', async () => {
  await using server = await startOAuthServer();
  await using sandbox = new Sandbox(remote(server.url));
  await using host = startHost(sandbox);
  await expect(
    host.request('signIn.begin', { workspace: sandbox.workspace, source: 'tracker' }),
  ).rejects.toMatchObject({ code: 'NOT_TRUSTED' });
  expect(server.requests).toEqual([]);
});

it('makes one refresh for 50 parallel calls from two chats and a command, and all succeed', async () => {
  await using oidc = await startOidc();
  await using model = await startModelEndpoint();
  await using sandbox = new Sandbox(remote(oidc.url));
  await using host = await openHost(sandbox);
  await host.request('models.save', model.provider());
  await stateOf(host, 'tracker').toBe('needs_auth');
  await signIn(host, 'tracker');
  await stateOf(host, 'tracker').toBe('connected');

  // Each connects with a first call. Then the token expires, and its refresh waits until all 50 have met the 401.
  const everyoneAsked = Promise.withResolvers<undefined>();
  const batches = [17, 17, 16];
  const script: Script = ({ results }) =>
    results.length === 0
      ? { calls: [whoami('tracker')] }
      : { calls: Array(batches.pop()).fill(whoami('tracker')), hold: everyoneAsked.promise };
  model.reply(...Array<Script>(6).fill(script));
  await Promise.all([startTurn(host, 'one'), startTurn(host, 'two', host.newSession())]);
  const endpoint = ['--base-url', model.baseUrl('openai'), '--model', 'test-model'];
  const command = sandbox.cli(['chat', 'three', '--mode', 'allow-all', ...endpoint], {
    env: { SOURCEBAY_API_KEY: MODEL_KEY },
  });
  await expect.poll(() => model.requests.length, { timeout: 90_000 }).toBe(6);
  oidc.expireAccessTokens();
  const release = oidc.holdTokenRequests();
  everyoneAsked.resolve(undefined);
  await expect.poll(() => oidc.refusedCalls()).toBe(50);
  release();

  expect(await command).toMatchObject({ code: 0 });
  await turnsEnded(host);
  expect(model.requests.slice(6).flatMap(({ results }) => results)).toEqual(Array(50).fill(OIDC_ACCOUNT));
  expect(oidc.counts).toEqual({ consents: 1, refreshes: 1, revokedGrants: 0 });
});

it('is not green for a server that lists freely and refuses calls, and the turn goes on after a sign-in', async () => {
  await using server = await startOAuthServer();
  server.rules.listsFreely = true;
  await using model = await startModelEndpoint();
  await using sandbox = new Sandbox(remote(server.url));
  await using host = await openHost(sandbox);
  await host.request('models.save', model.provider());
  model.reply({ calls: [whoami('tracker')] });
  await startTurn(host, 'Who am I?');
  await expect
    .poll(() => host.request('pending.list', {}))
    .toMatchObject([{ question: { kind: 'sign-in', source: 'tracker' } }]);
  await stateOf(host, 'tracker').toBe('needs_auth');
  await signIn(host, 'tracker');
  await turnsEnded(host);
  expect(model.requests.at(-1)?.results).toEqual(['first@example.test']);
  await stateOf(host, 'tracker').toBe('connected');
});

it('follows a command: a stored token or value wakes the row, and a logout takes the green away', async () => {
  await using server = await serve((seen, response) =>
    seen.headers.authorization === 'Bearer planted-token'
      ? answerMcp(seen, response, 'me')
      : sendJson(response, 401, {}),
  );
  const templated = {
    type: 'http',
    url: server.origin,
    headers: { Authorization: 'Bearer ${TRACKER_TOKEN}' },
  };
  await using sandbox = new Sandbox({
    '.mcp.json': { mcpServers: { tracker: { type: 'http', url: server.origin }, templated } },
  });
  await using host = await openHost(sandbox);
  await stateOf(host, 'tracker').toBe('needs_auth');
  expect(await host.row('templated')).toMatchObject({ state: 'needs_auth', needs: ['env:TRACKER_TOKEN'] });
  await Promise.all(
    ['tracker', 'templated'].map((name) =>
      sandbox.cli(['secret', 'set', name], { input: 'planted-token\r\n' }),
    ),
  );
  await stateOf(host, 'tracker').toBe('connected');
  await stateOf(host, 'templated').toBe('connected');
  expect(JSON.stringify(server.requests)).not.toContain('TRACKER_TOKEN');
  expect((await sandbox.cli(['logout', 'tracker'])).stdout).toBe('Removed the credential of tracker.\n');
  await stateOf(host, 'tracker').toBe('needs_auth');
});

it('takes the green from an API whose key is removed, and gives it back with the next', async () => {
  await using api = await serve((_seen, response) => response.end());
  await using sandbox = new Sandbox(apiSource('shop', { baseUrl: api.origin, authType: 'bearer' }));
  await using host = await openHost(sandbox);
  const ref = { workspace: sandbox.workspace, source: 'shop' };
  for (const value of ['first', 'second']) {
    await host.request('credentials.set', { ...ref, fields: [{ name: 'token', value }] });
    await stateOf(host, 'shop').toBe('connected');
    await host.request('credentials.signOut', ref);
    await stateOf(host, 'shop').toBe('needs_auth');
  }
});

it.each(['workspace', 'personal'])('never shows a signed-out %s source on standby', async (scope) => {
  await using server = await startOAuthServer();
  await using sandbox = new Sandbox();
  const folder = scope === 'personal' ? sandbox.dataFolder : sandbox.workspace;
  sandbox.write({
    [`${folder}/sources/tracker/config.json`]: { slug: 'tracker', type: 'mcp', mcp: { url: server.url } },
  });
  async function signedIn() {
    await using host = await openHost(sandbox);
    await stateOf(host, 'tracker').toBe('needs_auth');
    await signIn(host, 'tracker');
    await stateOf(host, 'tracker').toBe('connected');
  }
  await signedIn();
  await sandbox.cli(['logout', 'tracker']);
  await signedIn();
  {
    await using host = await openHost(sandbox);
    await stateOf(host, 'tracker').toBe('standby');
    await host.request('credentials.signOut', { workspace: sandbox.workspace, source: 'tracker' });
    await stateOf(host, 'tracker').toBe('needs_auth');
  }
  await signedIn();
});

it('brings back the sources that a damaged vault stopped, once it is restored', async () => {
  await using server = await startOAuthServer();
  await using sandbox = new Sandbox(remote(server.url));
  await using host = await openHost(sandbox);
  await signIn(host, 'tracker');
  await stateOf(host, 'tracker').toBe('connected');
  const { file } = host.core.vault;
  async function damageAndRestore() {
    const sound = readFileSync(file);
    writeFileSync(file, 'damaged');
    await host.core.sources.followSave(sandbox.workspace);
    expect(await host.row('tracker')).toMatchObject({ state: 'failed', error: { code: 'VAULT_DAMAGED' } });
    writeFileSync(file, sound);
  }
  await damageAndRestore();
  await stateOf(host, 'tracker').toBe('connected');
  await host.request('credentials.signOut', { workspace: sandbox.workspace, source: 'tracker' });
  await stateOf(host, 'tracker').toBe('needs_auth');
  await damageAndRestore();
  await stateOf(host, 'tracker').toBe('needs_auth');
});

it('lets no secret of any shape reach a file, a log, a client or the model, though servers echo them', async () => {
  await using oauth = await startOAuthServer();
  oauth.rules.issuesSecret = true;
  await using api = await serve(({ url, headers }, response) =>
    sendJson(response, url.search ? 500 : 200, { url, headers }),
  );
  await using model = await startModelEndpoint();
  const local = {
    command: process.execPath,
    args: [path.join(projectRoot, 'tests/fixtures/servers/indiscreet.ts')],
    env: { DECLARED: '${input:key}' },
  };
  const shapes = {
    bearer: [{ authType: 'bearer' }, { token: 'planted-bearer' }],
    headers: [
      { authType: 'header', headerNames: ['X-One', 'X-Two'] },
      { 'X-One': 'planted-one', 'X-Two': 'planted-two' },
    ],
    named: [
      { authType: 'header', headerNames: ['username', 'apikey'] },
      { username: 'planted-name', apikey: 'planted-beside-a-name' },
    ],
    query: [
      { authType: 'query', queryParam: 'key, token' },
      { key: 'planted/query', token: 'planted-second' },
    ],
    basic: [{ authType: 'basic' }, { username: 'planted-user', password: 'planted-password' }],
  } as const;
  await using sandbox = new Sandbox({ ...remote(oauth.url), '.vscode/mcp.json': { servers: { local } } });
  for (const [slug, [auth]] of Object.entries(shapes))
    sandbox.write(apiSource(slug, { baseUrl: api.origin, ...auth }));
  await using host = await openHost(sandbox);
  const { workspace } = sandbox;

  await host.request('models.save', model.provider());
  for (const [source, [, values]] of Object.entries(shapes)) {
    await host.request('credentials.set', {
      workspace,
      source,
      fields: Object.entries(values).map(([name, value]) => ({ name, value })),
    });
  }
  await host.request('credentials.setEnv', {
    workspace,
    source: 'local',
    name: 'ADDED',
    value: 'planted-added',
  });
  await host.request('credentials.setValue', {
    workspace,
    source: 'local',
    need: 'input:key',
    value: 'planted-input',
  });
  await signIn(host, 'tracker');
  await stateOf(host, 'tracker').toBe('connected');
  oauth.expireAccessTokens();
  model.reply({ calls: [...Object.keys(shapes).map(get), whoami('tracker'), whoami('local')] });
  await startTurn(host, 'Call everything');
  await turnsEnded(host);

  const basicPair = btoa('planted-user:planted-password');
  for (const sent of ['planted-bearer', 'planted-two', 'planted%2Fquery', basicPair])
    expect(JSON.stringify(api.requests)).toContain(sent);
  expect(model.requests.at(-1)?.results.slice(-2)).toEqual([
    'first@example.test',
    `•••••• •••••• hash:${hash('sha256', 'planted-input planted-added')} arguments:0`,
  ]);
  const views = await Promise.all(
    [...Object.keys(shapes), 'tracker', 'local'].flatMap((source) =>
      (['credentials.status', 'trust.approval', 'diagnosis.log', 'diagnosis.report'] as const).map((method) =>
        host.request(method, { ...host.session, source }),
      ),
    ),
  );
  expect(JSON.stringify(views)).toContain('starting with ••••••');
  const chat = await host.request('chat.open', host.session);
  await host.dispose();
  const outward = { views, chat, events: host.events, model: model.requests.map(({ body }) => body) };
  expect(placesHolding(['planted', basicPair, MODEL_KEY, ...oauth.issued], outward, sandbox.home)).toEqual(
    [],
  );
});

it("takes MCP, OAuth, REST and model traffic through a company's proxy and certificate authority", async () => {
  await using sandbox = new Sandbox({
    ...remote('https://mcp.corp.test/mcp'),
    ...apiSource('wiki', { baseUrl: 'https://wiki.corp.test' }),
  });
  const authority = await privateAuthority(sandbox.home, ['*.corp.test']);
  await using mcp = await startOAuthServer(authority.httpsServer());
  await using wiki = await serve((_seen, response) => response.end('front page'), authority.httpsServer());
  await using model = await startModelEndpoint();
  await using modelFront = await serve(async ({ url, body, headers }, response) => {
    const request = {
      method: 'POST',
      body,
      headers: { authorization: headers.authorization ?? '', 'content-type': 'application/json' },
    };
    const reply = await fetch(new URL(url.pathname, model.baseUrl('openai')), request);
    response.writeHead(reply.status, { 'content-type': 'text/event-stream' }).end(await reply.text());
  }, authority.httpsServer());
  await using proxy = await startProxy(
    new Map([
      ['mcp.corp.test', mcp.port],
      ['wiki.corp.test', wiki.port],
      ['models.corp.test', modelFront.port],
    ]),
  );
  await using host = await openHost(sandbox, { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: authority.file });

  const state = await host.request('signIn.begin', { workspace: sandbox.workspace, source: 'tracker' });
  const consent = await host.core.network.fetch('url' in state ? state.url : '', { redirect: 'manual' });
  await host.request('signIn.finish', { url: consent.headers.get('location') ?? '' });
  await stateOf(host, 'tracker').toBe('connected');
  await host.request('models.save', {
    ...model.provider(),
    baseUrl: `https://models.corp.test${new URL(model.baseUrl('openai')).pathname}`,
  });
  model.reply({ calls: [whoami('tracker'), get('wiki')] });
  await startTurn(host, 'Through the proxy');
  await turnsEnded(host);
  expect(model.requests.at(-1)?.results).toEqual([
    'first@example.test',
    expect.stringContaining('front page'),
  ]);
  expect(new Set(proxy.tunnels)).toEqual(
    new Set(['mcp.corp.test:443', 'wiki.corp.test:443', 'models.corp.test:443']),
  );

  // The system's own store, which OpenSSL finds through this variable.
  if (process.platform !== 'linux') return;
  const call = (env: object) =>
    sandbox.cli(['tools', 'call', 'mcp__tracker__whoami'], { env: { HTTPS_PROXY: proxy.url, ...env } });
  const [known, unknown] = await Promise.all([call({ SSL_CERT_FILE: authority.file }), call({})]);
  expect(known.stdout).toContain('first@example.test');
  expect(unknown.stdout + unknown.stderr).toContain('The certificate of mcp.corp.test was not accepted');
});
