import { expect, test } from 'vitest';
import { startHost } from '../../support/host.ts';
import { httpServer, listenOnLoopback, type HttpScript } from '../../support/mcp-servers.ts';
import { startPool } from '../../support/pool.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { SteppedClock } from '../../support/stepped-clock.ts';

async function connected(script: HttpScript = {}) {
  const stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  const server = stack.use(await httpServer(script));
  const bay = stack.use(startPool(sandbox));
  const entry = { url: `${server.url}?key=planted`, headers: { 'x-api-key': 'planted' } };
  await bay.connect('a', { ...entry, transports: ['http', 'sse'] }, { keepRunning: true });
  // The answer to the standing stream's request counts as a sign of life, so tests begin after it.
  if (bay.view('a')?.state === 'connected') await bay.call('a', 'echo');
  return { ...bay, server, sandbox, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

test('a URL with no type falls back to SSE, and what worked is remembered', async () => {
  await using bay = await connected({ sse: true });
  expect(bay.server.count('server/discover')).toBe(1);
  await bay.server.stop();
  await expect
    .poll(() => bay.view('a'))
    .toMatchObject({ state: 'reconnecting', error: { code: 'CONNECTION_LOST' } });
  await bay.server.start();
  bay.pool.retry(bay.session, 'a');
  expect(await bay.call('a', 'echo')).toBe('echo');
  expect(bay.server.count('server/discover')).toBe(1);
});

test.for([404, 400])(
  'an old session that gets %i fails that call as not run, with one new handshake',
  async (staleStatus) => {
    await using bay = await connected({ staleStatus });
    bay.server.forgetSessions();
    await expect(bay.call('a', 'echo')).rejects.toMatchObject({
      code: 'SESSION_EXPIRED',
      message: expect.stringContaining('did not run'),
    });
    expect(await bay.call('a', 'echo')).toBe('echo');
    expect([bay.server.count('initialize'), bay.server.count('tools/call')]).toEqual([2, 3]);
  },
);

test.for([
  [401, 'needs_auth', 'AUTH_REQUIRED'],
  [403, 'failed', 'FORBIDDEN'],
  [503, 'reconnecting', 'UNREACHABLE'],
  [404, 'reconnecting', 'PROTOCOL_ERROR'],
] as const)('%i at connect reads %s, with no path on the row', async ([status, state, code]) => {
  await using bay = await connected({
    intercept: ({ url }, response) => response.writeHead(status).end(`No ${url}`),
  });
  expect(bay.view('a')).toMatchObject({ state, error: { code } });
  expect(JSON.stringify(bay.view('a'))).not.toMatch(/mcp|planted/);
});

test('a server that lists freely and refuses calls needs a sign-in, and resumes after one', async () => {
  await using bay = await connected();
  bay.server.script.intercept = (_, response, message) =>
    message?.method === 'tools/call' && response.writeHead(401).end();
  await expect(bay.call('a', 'echo')).rejects.toMatchObject({ code: 'AUTH_REQUIRED' });
  expect(bay.view('a')?.state).toBe('needs_auth');
  bay.server.script.intercept = undefined;
  bay.pool.credentialsChanged(bay.sandbox.workspace, 'a');
  expect(await bay.call('a', 'echo')).toBe('echo');
});

test('a reply that breaks off fails at once, and is not sent again', async () => {
  await using bay = await connected();
  bay.server.script.intercept = (_, response, message) =>
    message?.params?.name === 'hold' &&
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(': bye\n\n');
  await expect(bay.call('a', 'hold')).rejects.toMatchObject({ code: 'CONNECTION_LOST' });
  expect(await bay.call('a', 'echo')).toBe('echo');
  expect(bay.server.count('tools/call')).toBe(3);
});

test('a probe carries no credential; one failure withdraws the green and two start the backoff', async () => {
  await using bay = await connected();
  const confirmedAt = bay.clock.now();
  const probed: unknown[] = [];
  bay.server.script.intercept = ({ url, headers }, response) => {
    probed.push([url, headers['x-api-key'], headers['mcp-session-id']]);
    return response.writeHead(503).end();
  };
  bay.clock.advance(10_000);
  await expect.poll(() => bay.view('a')).toMatchObject({ state: 'connected', unverifiedSince: confirmedAt });
  expect(probed).toEqual(Array(2).fill(['/mcp', undefined, 'sourcebay-probe']));
  bay.clock.advance(1200);
  await expect
    .poll(() => bay.view('a'))
    .toMatchObject({ state: 'reconnecting', error: { code: 'UNREACHABLE' } });
});

test('a server that never answers HEAD is probed with GET, and a redirect counts as alive', async () => {
  await using bay = await connected();
  bay.server.script.intercept = (_, response) => response.writeHead(502).end();
  bay.pool.recheck();
  await expect.poll(() => bay.view('a')?.unverifiedSince).toBeDefined();
  bay.server.script.intercept = ({ method }, response) =>
    method === 'HEAD' || response.writeHead(302, { location: '/away' }).end();
  bay.clock.advance(1200);
  await expect.poll(() => bay.view('a')?.unverifiedSince).toBeUndefined();
  expect(bay.view('a')?.state).toBe('connected');
});

test('a call to an endpoint that has gone silent fails within three seconds', async () => {
  await using bay = await connected();
  bay.server.script.intercept = () => true;
  bay.clock.advance(5001);
  const outcome = expect(bay.call('a', 'echo')).rejects.toMatchObject({ code: 'UNREACHABLE' });
  bay.clock.advance(1500);
  await expect.poll(() => bay.view('a')?.unverifiedSince).toBeDefined();
  bay.clock.advance(1500);
  await outcome;
});

test('a second call to a server that is silent while it works does not cost the first', async () => {
  await using bay = await connected();
  const replies: (() => void)[] = [];
  bay.server.script.intercept = (_, response, message) => {
    const answer = { jsonrpc: '2.0', id: message?.id, result: { content: [{ type: 'text', text: 'late' }] } };
    if (message) replies.push(() => response.end(JSON.stringify(answer)));
    return true;
  };
  const first = bay.call('a', 'echo');
  bay.clock.advance(5001);
  const second = bay.call('a', 'echo');
  bay.clock.advance(1500);
  await expect.poll(() => bay.view('a')?.unverifiedSince).toBeDefined();
  bay.clock.advance(1500);
  await expect.poll(() => replies).toHaveLength(2);
  for (const reply of replies) reply();
  expect(await Promise.all([first, second])).toEqual(['late', 'late']);
});

test('when a session expires, a call that was already under way is not said to have not run', async () => {
  await using bay = await connected();
  const held = bay.call('a', 'hold').catch((error: Error) => error.message);
  await expect.poll(() => bay.server.count('tools/call')).toBe(2);
  bay.server.forgetSessions();
  await expect(bay.call('a', 'echo')).rejects.toThrow('The call did not run.');
  expect(await held).toBe('The server has forgotten this connection. The call may have run.');
});

test('an unused connection stops after ten minutes although a gateway keeps cutting its stream', async () => {
  await using sandbox = new Sandbox();
  await using server = await httpServer({ sse: true });
  await using bay = startPool(sandbox);
  await bay.connect('a', { url: server.url, transports: ['sse'] });
  bay.clock.advance(6 * 60_000);
  await server.stop();
  await expect.poll(() => bay.view('a')?.state).toBe('reconnecting');
  await server.start();
  bay.clock.advance(1000);
  await expect.poll(() => bay.view('a')?.state).toBe('connected');
  bay.clock.advance(4 * 60_000);
  expect(bay.view('a')?.state).toBe('standby');
});

test('a password in a URL is masked also in the form in which it is sent', async () => {
  await using server = await httpServer({
    intercept: ({ headers }, response) => response.writeHead(400).end(`Refused ${headers.authorization}`),
  });
  const url = server.url.replace('//', '//ann:planted%40word@');
  await using sandbox = new Sandbox({ '.mcp.json': { mcpServers: { a: { type: 'http', url } } } });
  await using host = startHost(sandbox);
  await host.trust();
  await host.request('sources.connect', { ...host.session, source: 'a' });
  const log = async () =>
    JSON.stringify(await host.request('diagnosis.log', { workspace: sandbox.workspace, source: 'a' }));
  await expect.poll(log).toContain('Refused Basic ••••••');
});

test('a healthy call does not wait for the probe beside it', async () => {
  await using bay = await connected();
  bay.server.script.intercept = ({ method }) => method === 'HEAD';
  bay.clock.advance(5001);
  expect(await bay.call('a', 'echo')).toBe('echo');
});

test.for([true, false])('a message over 128 MiB fails its call (JSON body: %s)', async (json) => {
  await using bay = await connected({ json });
  const mebibyte = Buffer.alloc(2 ** 20, 'x');
  bay.server.script.intercept = (_, response, message) => {
    if (message?.params?.name !== 'big') return false;
    response
      .writeHead(200, { 'content-type': json ? 'application/json' : 'text/event-stream' })
      .write('data: ');
    for (let sent = 0; sent < 130; sent++) response.write(mebibyte);
    return response.end();
  };
  await expect(bay.call('a', 'big')).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  expect(await bay.call('a', 'echo')).toBe('echo');
});

test('an API whose host is down loses its green at a call, and gets it back only once the host answers', async () => {
  await using api = await listenOnLoopback((_, response) => response.end('{}'));
  const config = {
    name: 'shop',
    slug: 'shop',
    type: 'api',
    enabled: true,
    api: { baseUrl: api.origin, authType: 'none' },
  };
  await using sandbox = new Sandbox({ 'sources/shop/config.json': config });
  const clock = new SteppedClock();
  await using host = startHost(sandbox, { forCommand: true, clock });
  await host.trust();
  await api.stop();
  const result = await host.request('tools.call', {
    ...host.session,
    name: 'mcp__shop__api_shop',
    arguments: { path: '/', method: 'GET' },
  });
  expect(JSON.stringify(result)).toContain('UNREACHABLE');
  clock.advance(1000);
  await expect.poll(() => host.row('shop')).toMatchObject({ state: 'reconnecting', attempt: 2 });
  await api.start();
  clock.advance(2000);
  await expect.poll(() => host.row('shop')).toMatchObject({ state: 'connected' });
});
