import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { WebSocket, type ClientOptions } from 'ws';
import { Emitter } from '../../../src/base/emitter.ts';
import type { HostClient, HostEvent } from '../../../src/contract/index.ts';
import { BEAT_MS, MAX_REQUEST_BYTES, SOCKET_PROTOCOL, tokenProtocol } from '../../../src/contract/socket.ts';
import { originAt, refusalOf } from '../../../src/server/admission.ts';
import { serve, type ServeOptions } from '../../../src/server/serve.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { socketClient, startServe, startTunnel } from '../../support/serve.ts';

const token = 'a token, with (odd) characters/+=';

/** A host that only counts and echoes, so that the link can be watched frame by frame. */
async function startEchoHost(options: Partial<ServeOptions> = {}) {
  const events = new Emitter<HostEvent>();
  const asked: unknown[] = [];
  let listeners = 0;
  const gate = { open: Promise.resolve() };
  const host: HostClient = {
    async request(_name, input) {
      asked.push(input);
      await gate.open;
      return input as never;
    },
    subscribe(listener) {
      const stop = events.on(listener);
      listeners++;
      return () => {
        listeners--;
        stop();
      };
    },
  };
  const server = await serve(host, { token, port: 0, bind: '127.0.0.1', ...options });
  return {
    address: server.address,
    asked,
    gate,
    clients: () => listeners,
    emit: (workspace: string) => events.emit({ name: 'workspace.changed', payload: { workspace } }),
    [Symbol.asyncDispose]: server.close,
  };
}

const echo = (client: HostClient, path: string) => client.request('workspaces.forget', { path });

function rawSocket(address: string, offered = token, options?: ClientOptions) {
  return new WebSocket(`${address}/socket`, [SOCKET_PROTOCOL, tokenProtocol(offered)], options);
}

async function get(address: string, path: string, headers = {}, method = 'GET') {
  const [response] = await once(request(address, { path, headers, method }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

describe('bad clients are turned away, and a good one does not notice', () => {
  async function besideGoodClient(
    misbehave: (host: Awaited<ReturnType<typeof startEchoHost>>, good: HostClient) => Promise<void>,
  ) {
    await using host = await startEchoHost({ publicUrl: new URL('https://chat.example.com') });
    using good = socketClient({ address: host.address, token });
    await echo(good, 'before');
    const changes: unknown[] = [];
    good.link.subscribe((notice) => notice.kind === 'connection' && changes.push(notice));
    await misbehave(host, good);
    expect(await echo(good, 'after')).toEqual({ path: 'after' });
    expect(host.asked).toEqual([{ path: 'before' }, { path: 'after' }]);
    expect(changes).toEqual([]);
    await expect.poll(host.clients).toBe(1);
  }

  test.each(['wrong', '', `${token} `])('the token %j', (wrong) =>
    besideGoodClient(async ({ address }) => {
      using client = socketClient({ address, token: wrong });
      await expect(echo(client, 'x')).rejects.toThrow('did not accept the token');
      expect(client.link.state).toBe('refused');
    }),
  );

  test.each([
    { origin: 'https://elsewhere.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { origin: 'http://chat.example.com', host: 'chat.example.com' },
    { host: 'elsewhere.example' },
    { host: '127.0.0.1.elsewhere.example', origin: 'http://127.0.0.1.elsewhere.example' },
    { host: 'elsewhere.example@127.0.0.1' },
  ])('the headers %j', (headers) =>
    besideGoodClient(async ({ address }) => {
      expect((await get(address, '/', headers)).status).toBe(403);
      const [error] = await once(rawSocket(address, token, { headers }), 'error');
      expect(error.message).toContain('403');
    }),
  );

  test.each([
    ['text that is not JSON', '{"type":', 4400],
    ['JSON of another shape', '{"type":"request","id":"1"}', 4400],
    ['bytes', Buffer.from([0xff, 0]), 4400],
    ['an oversized message', Buffer.alloc(MAX_REQUEST_BYTES + 1), 1009],
  ])('%s', (_what, message, code) =>
    besideGoodClient(async ({ address }) => {
      const socket = rawSocket(address, token, { generateMask: (mask) => void mask.fill(0) });
      await once(socket, 'open');
      socket.send(message);
      expect((await once(socket, 'close'))[0]).toBe(code);
    }),
  );

  test('a client that stops reading', () =>
    besideGoodClient(async (host, good) => {
      const socket = rawSocket(host.address);
      await once(socket, 'message');
      socket.pause();
      for (let megabytes = 0; megabytes < 70; megabytes++) {
        const arrived = new Promise((resolve) => good.subscribe(resolve));
        host.emit('x'.repeat(1024 * 1024));
        await arrived;
      }
      expect(host.clients()).toBe(1);
      socket.terminate();
    }));
});

test('a request past the limit fails in the client, and the link stays up', async () => {
  await using host = await startEchoHost();
  using client = socketClient({ address: host.address, token });
  await expect(echo(client, '字'.repeat(MAX_REQUEST_BYTES / 3))).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
  });
  expect(await echo(client, 'small')).toEqual({ path: 'small' });
});

test('the public URL is let in, whether or not the proxy passes its Host on', async () => {
  await using host = await startEchoHost({ publicUrl: new URL('https://chat.example.com') });
  for (const headers of [{ host: 'chat.example.com' }, {}]) {
    const socket = rawSocket(host.address, token, { headers, origin: 'https://chat.example.com' });
    expect(JSON.parse((await once(socket, 'message'))[0])).toMatchObject({ type: 'welcome' });
    socket.terminate();
  }
});

test('across cuts, every event arrives once and in order, and every request runs once', async () => {
  await using host = await startEchoHost();
  using tunnel = await startTunnel(host.address);
  using client = socketClient({ address: tunnel.address, token, patienceMs: 100_000 });
  const heard: unknown[] = [];
  client.subscribe(({ payload }) => heard.push(payload));
  await echo(client, 'start');

  const names: string[] = [];
  for (let round = 0; round < 3; round++) {
    const [running, onTheWire, whileAway] = ['running', 'on the wire', 'while away'].map(
      (name) => `${name} ${round}`,
    );
    names.push(running, onTheWire, whileAway);
    const { promise, resolve } = Promise.withResolvers<undefined>();
    host.gate.open = promise;
    const replies = [echo(client, running)];
    await expect.poll(() => host.asked).toContainEqual({ path: running });
    host.emit(running);
    replies.push(echo(client, onTheWire));
    host.emit(onTheWire);
    tunnel.cut();
    await expect.poll(() => client.link.state).toBe('reconnecting');
    replies.push(echo(client, whileAway));
    host.emit(whileAway);
    resolve(undefined);
    tunnel.mend();
    expect(await Promise.all(replies)).toEqual(names.slice(-3).map((path) => ({ path })));
  }
  expect(heard).toEqual(names.map((workspace) => ({ workspace })));
  expect(host.asked).toEqual(['start', ...names].map((path) => ({ path })));
});

test('a client that was away too long starts anew, and its open request is not sent again', async () => {
  const timers = new Set<() => void>();
  const clock = {
    now: () => 0,
    after: (_ms: number, run: () => void) => (timers.add(run), () => void timers.delete(run)),
  };
  await using host = await startEchoHost({ clock });
  using tunnel = await startTunnel(host.address);
  using client = socketClient({ address: tunnel.address, token, patienceMs: 100_000 });
  host.gate.open = new Promise(() => undefined);
  const open = echo(client, 'open');
  await expect.poll(() => host.asked).toHaveLength(1);
  tunnel.cut();
  for (let waited = 0; waited <= 5 * 60_000; waited += BEAT_MS) {
    for (const run of [...timers]) if (timers.delete(run)) run();
  }
  expect(host.clients()).toBe(0);
  host.gate.open = Promise.resolve();
  tunnel.mend();
  await expect(open).rejects.toThrow('may have run');
  await echo(client, 'next');
  expect(host.asked).toEqual([{ path: 'open' }, { path: 'next' }]);
});

test('a request to a host that stays away fails, and is not run later', async () => {
  await using host = await startEchoHost();
  using tunnel = await startTunnel(host.address);
  tunnel.cut();
  using client = socketClient({ address: tunnel.address, token, patienceMs: 0 });
  await expect(echo(client, 'lost')).rejects.toMatchObject({ code: 'HOST_UNREACHABLE' });
  tunnel.mend();
  await expect.poll(() => client.link.state).toBe('connected');
  await echo(client, 'next');
  expect(host.asked).toEqual([{ path: 'next' }]);
});

test('a client is one viewer of its chat however often it opens it, and none once it is gone', async () => {
  const host = await startEchoHost();
  using client = socketClient({ address: host.address, token });
  const [kept, closed, unknown] = ['kept', 'closed', 'unknown'].map((sessionId) => ({
    workspace: '/',
    sessionId,
  }));
  for (const session of [kept, kept, closed])
    await client.request('status.open', { ...session, isNew: true });
  for (const session of [closed, unknown]) await client.request('status.close', session);
  const viewers = () =>
    [kept, closed, unknown].map(({ sessionId }) =>
      (host.asked as { sessionId: string; isNew?: true }[])
        .filter((input) => input.sessionId === sessionId)
        .reduce((count, { isNew }) => count + (isNew ? 1 : -1), 0),
    );
  expect(viewers()).toEqual([1, 0, 0]);
  await host[Symbol.asyncDispose]();
  expect(viewers()).toEqual([0, 0, 0]);
});

test.each(['192.0.2.7', '::ffff:192.0.2.7', '2001:db8::7'])(
  'reached at %s, it goes by that address alone',
  (local) => {
    const own = originAt(local, 7420) as URL;
    expect(own.host).toMatch(/^(192\.0\.2\.7|\[2001:db8::7\]):7420$/);
    expect(refusalOf({ host: own.host, origin: own.origin }, [own])).toBeUndefined();
    expect(refusalOf({ host: '192.0.2.8:7420' }, [own])).toBeDefined();
    expect(refusalOf({ host: own.host, origin: `http://${own.hostname}:8080` }, [own])).toBeDefined();
  },
);

describe('the command', () => {
  test('serves the page and nothing else, and no route gives the token away', async () => {
    await using sandbox = new Sandbox();
    await using served = await startServe(sandbox);
    expect(served.printed).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{32}$/);
    expect(await served.client.request('workspaces.open', {})).toMatchObject({
      workspace: sandbox.workspace,
    });

    const page = await get(served.address, '/');
    expect(page.headers['content-security-policy']).toContain("script-src 'self';");
    const script = await get(served.address, /src="(\/assets\/.+?\.js)"/.exec(page.body)?.[1] ?? '');
    expect(script.headers['content-type']).toContain('text/javascript');
    const callback = await get(served.address, '/oauth/callback?state=unknown&code=<b>');
    expect(callback.status).toBe(400);
    expect(JSON.stringify([page, script, callback])).not.toContain(served.token);
    for (const path of [
      '/../node/cli.js',
      '/assets/..%2f..%2fnode/cli.js',
      '/..\\node\\cli.js',
      '//',
      '/%00.js',
      '/socket',
    ]) {
      expect((await get(served.address, path)).status, path).toBe(404);
    }
    expect((await get(served.address, '/', {}, 'POST')).status).toBe(405);

    const second = await sandbox.cli(['serve', '--port', new URL(served.address).port]);
    expect(second).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('in use') });
  });

  test('takes a chosen token without printing it, and refuses a short one', async () => {
    await using sandbox = new Sandbox();
    await using served = await startServe(sandbox, { env: { SOURCEBAY_TOKEN: token } });
    expect(served.printed).toBe(served.address);
    expect(await served.client.request('pending.list', {})).toEqual([]);
    const short = await sandbox.cli(['serve', '--port', '0'], { env: { SOURCEBAY_TOKEN: 'short' } });
    expect(short).toMatchObject({ code: 1, stderr: expect.stringContaining('16 to 256') });
    expect((await sandbox.cli(['serve', '--port', '80a'])).code).toBe(2);
    const nowhere = await sandbox.cli(['serve', '--port', '0', '--host', '']);
    expect(nowhere).toMatchObject({ code: 1, stderr: expect.stringContaining('no address') });
  });
});
