import { createServer } from 'node:http';
import { describe, expect, it } from 'vitest';
import { targetOf } from '../../../src/auth/target.ts';
import { freePort, listen, redirect, sendJson, serve, type Handler } from '../../support/auth/loopback.ts';
import { declare, mcpAt, startManager } from '../../support/auth/manager.ts';
import { browse, OIDC_ACCOUNT, startOidc } from '../../support/auth/oidc.ts';
import { oauthScene } from '../../support/auth/scene.ts';
import { Sandbox } from '../../support/sandbox.ts';

const ACCOUNT = 'first@example.test';
const DONE = { step: 'done' };
const RESOURCE_METADATA = '/.well-known/oauth-protected-resource/mcp';
const SERVER_METADATA = '/.well-known/oauth-authorization-server';
const failed = (code: string, words: string) => ({
  step: 'failed',
  error: { code, message: expect.stringContaining(words) },
});

it('signs in to oidc-provider, refreshes, and revokes on sign-out', async () => {
  await using sandbox = new Sandbox();
  await using oidc = await startOidc();
  await using app = startManager(sandbox);
  const tracker = app.use(declare(mcpAt(oidc.url)));
  await expect(tracker.whoami()).rejects.toThrow('It needs you to sign in');
  expect((await browse((await tracker.link()).href)).text).toContain('Signed in to tracker');
  expect((await tracker.status()).login?.account).toBe(OIDC_ACCOUNT);
  oidc.expireAccessTokens();
  expect(await tracker.whoami()).toBe(OIDC_ACCOUNT);
  expect(await tracker.signOut()).toEqual({ revoked: true });
  expect(oidc.counts).toEqual({ consents: 1, refreshes: 1, revokedGrants: 1 });
});

it.each(['', '/', '/mcp', '/mcp/'])(
  'sends the resource “%s” byte for byte on all three requests',
  async (path) => {
    await using scene = await oauthScene();
    const { server, tracker } = scene;
    server.rules.resourcePath = path;
    await tracker.signIn();
    server.expireAccessTokens();
    await tracker.whoami();
    const sent = [
      server.requestsTo('/authorize')[0]?.url.searchParams,
      ...server.requestsTo('/token').map(({ form }) => form),
    ];
    expect(sent.map((params) => params?.get('resource'))).toEqual(Array(3).fill(server.origin + path));
  },
);

it('uses the secret that registration issued for exchange and refresh, also after a restart', async () => {
  await using scene = await oauthScene();
  scene.server.rules.issuesSecret = true;
  expect(await scene.tracker.signIn()).toEqual(DONE);
  scene.server.expireAccessTokens();
  await using nextRun = startManager(scene.sandbox);
  expect(await nextRun.use(scene.source).whoami()).toBe(ACCOUNT);
});

it('gives two entries on one URL two logins, and signs one out alone', async () => {
  await using scene = await oauthScene();
  const { server, tracker } = scene;
  const work = scene.app.use({ ...scene.source, name: 'work' });
  await tracker.signIn();
  server.rules.account = 'second@example.test';
  await work.signIn();
  expect([await tracker.whoami(), await work.whoami()]).toEqual([ACCOUNT, 'second@example.test']);
  await tracker.signOut();
  await expect(tracker.whoami()).rejects.toMatchObject({ code: 'AUTH_REQUIRED' });
  expect(await work.whoami()).toBe('second@example.test');
});

it('steps up to the scopes that it had and the one that is missing', async () => {
  await using scene = await oauthScene();
  await scene.tracker.signIn();
  scene.server.rules.neededScope = 'write';
  await expect(scene.tracker.whoami()).rejects.toThrow('a permission that the login does not have');
  await scene.tracker.signIn();
  expect((await scene.tracker.status()).login?.scopes).toEqual(['read', 'write']);
  expect(await scene.tracker.whoami()).toBe(ACCOUNT);
});

it('steps up where the endpoints are declared and nothing is discovered', async () => {
  await using scene = await oauthScene();
  const { origin, url, rules } = scene.server;
  const oauth = {
    authorizationUrl: `${origin}/authorize`,
    tokenUrl: `${origin}/token`,
    registrationUrl: `${origin}/register`,
    scopes: ['read'],
  };
  const tracker = scene.app.use(declare(mcpAt(url), { kind: 'auto', oauth }));
  await tracker.signIn();
  rules.neededScope = 'write';
  await expect(tracker.whoami()).rejects.toThrow('a permission that the login does not have');
  await tracker.signIn();
  expect((await tracker.status()).login?.scopes).toEqual(['read', 'write']);
  expect(await tracker.whoami()).toBe(ACCOUNT);
  expect(scene.server.requestsTo(RESOURCE_METADATA)).toEqual([]);
});

it('steps up also where another process met the missing scope, and only once', async () => {
  await using scene = await oauthScene();
  await scene.tracker.signIn();
  scene.server.rules.neededScope = 'write';
  await expect(scene.tracker.whoami()).rejects.toThrow('a permission that the login does not have');
  await using command = startManager(scene.sandbox);
  await command.use(scene.source).signIn();
  expect(await scene.tracker.whoami()).toBe(ACCOUNT);
  expect((await command.vault.status()).count).toBe(1);
});

describe('the redirect', () => {
  it('matches a configured port exactly across restarts, and is shared by two sign-ins', async () => {
    const callbackPort = await freePort();
    await using scene = await oauthScene({ clientId: 'fixed', callbackPort });
    scene.server.clients.set('fixed', { redirectUri: `http://localhost:${callbackPort}/callback` });
    expect(await scene.tracker.signIn()).toEqual(DONE);
    await using nextRun = startManager(scene.sandbox);
    const [first, second] = [nextRun.use(scene.source), nextRun.use({ ...scene.source, name: 'work' })];
    const links = await Promise.all([first.link(), second.link()]);
    for (const link of links) expect((await browse(link.href)).status).toBe(200);
    await expect(fetch(`http://127.0.0.1:${callbackPort}/`)).rejects.toThrow();
  });

  it('can be pasted, or come as a deep link, and then no port is opened', async () => {
    await using scene = await oauthScene();
    const { tracker, app } = scene;
    const answer = await tracker.answerTo(await tracker.link({ returnTo: 'sourcebay://oauth/callback' }));
    expect(answer.href).toMatch(/^sourcebay:\/\/oauth\/callback\?/);
    expect(await app.manager.signIns.finish(` ${answer}\n`)).toEqual({ source: 'tracker' });
    await expect(app.manager.signIns.finish(answer.href)).rejects.toMatchObject({
      code: 'AUTH_STATE_MISMATCH',
    });
    expect(scene.server.requestsTo('/token')).toHaveLength(1);
  });

  it('is closed by a cancel, and its answer is then worth nothing', async () => {
    await using scene = await oauthScene();
    const answer = await scene.tracker.answerTo(await scene.tracker.link());
    scene.tracker.cancel();
    await expect(fetch(answer)).rejects.toThrow();
    await expect(scene.app.manager.signIns.finish(answer.href)).rejects.toMatchObject({
      code: 'AUTH_STATE_MISMATCH',
    });
  });
});

describe('with no dynamic registration', () => {
  it.each(['absent', 'null', '403'])(
    '(endpoint %s) a form gets our redirect URI, and its client is kept',
    async (kind) => {
      await using scene = await oauthScene();
      const { server, tracker } = scene;
      if (kind === '403') server.overrides.set('/register', (_seen, response) => sendJson(response, 403, {}));
      else server.rules.metadata = { registration_endpoint: kind === 'null' ? null : undefined };
      expect(await tracker.begin()).toEqual({
        step: 'client-needed',
        redirectUri: 'http://localhost:27823/callback',
      });

      const redirectUri = `http://127.0.0.1:${await freePort()}/back`;
      server.clients.set('mine', { secret: 'planted-secret', redirectUri });
      const client = { clientId: 'mine', clientSecret: 'mistyped', redirectUri };
      expect(await tracker.signIn({ client })).toMatchObject(
        failed('AUTH_CLIENT_REQUIRED', 'invalid_client'),
      );
      expect(await tracker.signIn({ client: { ...client, clientSecret: 'planted-secret\n' } })).toEqual(DONE);
      await tracker.signOut();
      expect(await tracker.signIn()).toEqual(DONE);
    },
  );

  it("a client's secret is not taken to a token server that has replaced its own", async () => {
    await using scene = await oauthScene();
    await using other = await serve((_seen, response) => response.end());
    await scene.tracker.link({
      client: { clientId: 'mine', clientSecret: 'planted-secret', redirectUri: 'sourcebay://oauth/callback' },
    });
    scene.server.rules.metadata = { token_endpoint: other.origin, registration_endpoint: null };
    expect(await scene.tracker.begin()).toMatchObject({ step: 'client-needed' });
  });
});

it('uses a client whose secret was imported, until the user forgets it', async () => {
  await using scene = await oauthScene();
  const { server, tracker, source } = scene;
  const client = {
    clientId: 'mine',
    clientSecret: 'planted-secret',
    redirectUri: `http://127.0.0.1:${await freePort()}/`,
  };
  server.clients.set('mine', { secret: client.clientSecret, redirectUri: client.redirectUri });
  await scene.app.manager.setClient(targetOf(scene.sandbox.workspace, source, source), client);
  expect(await tracker.signIn()).toEqual(DONE);
  expect(server.requestsTo('/register')).toHaveLength(0);
  expect(await tracker.signIn({ client: null })).toEqual(DONE);
  expect(server.requestsTo('/register')).toHaveLength(1);
});

describe('a sign-in that goes wrong says why, and the stored login stays', () => {
  const answering = (change: Record<string, string>) => (answer: URL) =>
    Object.entries(change).forEach(([name, value]) => answer.searchParams.set(name, value));

  it.each([
    ['refused consent', answering({ error: 'access_denied' }), failed('AUTH_CONSENT_REFUSED', 'declined')],
    [
      'another error',
      answering({ error: 'invalid_scope', error_description: '<img src=x>' }),
      failed('AUTH_FAILED', 'invalid_scope'),
    ],
    ['a wrong issuer', answering({ iss: 'https://evil.example' }), failed('AUTH_FAILED', 'issuer')],
    ['a missing issuer', (answer: URL) => answer.searchParams.delete('iss'), failed('AUTH_FAILED', 'issuer')],
    ['a wrong code', answering({ code: 'guess' }), failed('AUTH_FAILED', 'invalid_grant')],
  ])('%s', async (_name, tamper, outcome) => {
    await using scene = await oauthScene();
    const { tracker } = scene;
    await tracker.signIn();
    const answer = await tracker.answerTo(await tracker.link());
    tamper(answer);
    const page = await browse(answer.href);
    expect(page).toMatchObject({ status: 400, text: expect.not.stringContaining('<img') });
    expect((await tracker.status()).signIn).toMatchObject(outcome);
    expect(await tracker.whoami()).toBe(ACCOUNT);
  });

  it('a wrong state, which leaves the real sign-in waiting until it is five minutes old', async () => {
    await using scene = await oauthScene();
    const { tracker } = scene;
    await tracker.signIn();
    const answer = await tracker.answerTo(await tracker.link());
    for (const query of ['?code=a&state=forged', '?code=a', '?error=access_denied&state=']) {
      expect((await browse(new URL(query, answer).href)).text).toContain('belongs to no sign-in');
    }
    expect((await tracker.status()).signIn?.step).toBe('waiting');
    scene.app.skipMinutes(5);
    expect((await browse(answer.href)).text).toContain('within five minutes');
    expect(await tracker.whoami()).toBe(ACCOUNT);
  });

  it('a busy port', async () => {
    const callbackPort = await freePort();
    await using scene = await oauthScene({ callbackPort });
    await scene.tracker.signIn();
    await using squatter = await listen(createServer(), callbackPort);
    expect(await scene.tracker.begin()).toMatchObject(
      failed('AUTH_PORT_BUSY', `port ${squatter.port}, but another program`),
    );
    expect(await scene.tracker.whoami()).toBe(ACCOUNT);
  });

  const json =
    (body: unknown): Handler =>
    (_seen, response) =>
      sendJson(response, 200, body);
  it.each<[string, string, Handler, string]>([
    ['broken JSON', SERVER_METADATA, (_seen, response) => response.end('{"issuer": '), 'not a JSON object'],
    ['no token endpoint', SERVER_METADATA, json({ issuer: 'a' }), '“token_endpoint”'],
    [
      'a script for an endpoint',
      SERVER_METADATA,
      json({ issuer: 'a', authorization_endpoint: 'javascript:1' }),
      '“authorization_endpoint”',
    ],
    [
      'another issuer',
      SERVER_METADATA,
      json({ issuer: 'https://b.example', token_endpoint: 'https://b.example' }),
      'names https://b.example',
    ],
    ['a page', SERVER_METADATA, (_seen, response) => response.end('<html>'), 'publishes none'],
    ['a list', RESOURCE_METADATA, json([]), 'not a JSON object'],
    ['another resource', RESOURCE_METADATA, json({ resource: 'https://bank.example' }), 'another resource'],
  ])('metadata with %s', async (_name, path, handler, words) => {
    await using scene = await oauthScene();
    await scene.tracker.signIn();
    scene.server.overrides.set(path, handler);
    expect(await scene.tracker.begin()).toMatchObject(failed('AUTH_METADATA_INVALID', words));
    expect(await scene.tracker.whoami()).toBe(ACCOUNT);
  });

  it('a token endpoint that redirects, which would hand the code to someone else', async () => {
    await using scene = await oauthScene();
    await using other = await serve((_seen, response) => response.end());
    scene.server.overrides.set('/token', (_seen, response) => redirect(response, other.origin, 307));
    expect(await scene.tracker.signIn()).toMatchObject(failed('PROTOCOL_ERROR', 'may not be redirected'));
    expect(other.requests).toEqual([]);
  });
});

it('hands the browser a private address only once the user has approved it', async () => {
  await using scene = await oauthScene();
  const origin = 'https://10.1.2.3';
  scene.server.rules.metadata = { authorization_endpoint: `${origin}/authorize` };
  expect(await scene.tracker.begin()).toMatchObject({
    error: { code: 'ADDRESS_REFUSED', details: { origin } },
  });
  // The link is only read here, never followed.
  expect((await scene.tracker.link({ approvedOrigins: [origin] })).origin).toBe(origin);
});
