import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createSocketServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { expect, it, onTestFinished } from 'vitest';
import { createNetwork } from '../../../src/net/network.ts';
import { privateAuthority, startProxy } from '../../support/auth/company-network.ts';
import { freePort, serve } from '../../support/auth/loopback.ts';
import { Sandbox } from '../../support/sandbox.ts';

function networkIn(env: Record<string, string> = {}) {
  const network = createNetwork({ env });
  onTestFinished(() => network.dispose());
  return network;
}

it('tells a request that was never sent from one that broke off, and quotes no path', async () => {
  await using server = await serve((_seen, response) => response.destroy());
  const { fetch } = networkIn();
  const closed = await fetch(`http://127.0.0.1:${await freePort()}/private?key=hidden`).catch(
    (error) => error,
  );
  expect(closed).toMatchObject({ code: 'UNREACHABLE', message: expect.stringContaining('ECONNREFUSED') });
  expect(closed.message).not.toMatch(/private|hidden/);
  await expect(fetch(server.origin, { method: 'POST', body: '{}' })).rejects.toMatchObject({
    code: 'CONNECTION_LOST',
  });
  await expect(fetch(server.origin, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
});

it.each(['p%40ss', '100%'])('sends the password %s in a URL as Basic authentication', async (password) => {
  await using server = await serve((_seen, response) => response.end());
  await networkIn().fetch(`http://user:${password}@127.0.0.1:${server.port}/`);
  expect(server.requests[0]?.headers.authorization).toBe(
    `Basic ${btoa(`user:${password.replace('%40', '@')}`)}`,
  );
});

it.skipIf(process.platform === 'win32')('reaches a server on a Unix socket', async () => {
  await using sandbox = new Sandbox();
  const socket = path.join(sandbox.home, 'mcp server.sock');
  await using server = createServer((request, response) => response.end(request.url)).listen(socket);
  await once(server, 'listening');
  expect(await (await networkIn().fetch(`unix://${socket}#/mcp?a=1`)).text()).toBe('/mcp?a=1');
});

it('names an unknown authority, and accepts it once it is supplied', async () => {
  await using sandbox = new Sandbox();
  const authority = await privateAuthority(sandbox.home, []);
  await using server = await serve((_seen, response) => response.end('ok'), authority.httpsServer());
  const url = `https://127.0.0.1:${server.port}/`;
  await expect(networkIn().fetch(url)).rejects.toMatchObject({ code: 'CERTIFICATE_REJECTED' });
  expect(await (await networkIn({ NODE_EXTRA_CA_CERTS: authority.file }).fetch(url)).text()).toBe('ok');
});

it('goes through a forwarding proxy for http, and through a SOCKS proxy', async () => {
  await using sandbox = new Sandbox();
  const authority = await privateAuthority(sandbox.home, ['wiki.corp.test']);
  await using forwarder = await serve(({ url }, response) => response.end(url.href));
  expect(
    await (await networkIn({ HTTP_PROXY: forwarder.origin }).fetch('http://wiki.corp.test/a')).text(),
  ).toBe('http://wiki.corp.test/a');

  await using server = await serve((_seen, response) => response.end('ok'), authority.httpsServer());
  const socks = createSocketServer(async (client) => {
    for (const granted of [
      [5, 0],
      [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
    ]) {
      await once(client, 'data');
      client.write(Buffer.from(granted));
    }
    pipeline(client, connect(server.port, '127.0.0.1'), client, () => undefined);
  });
  await once(socks.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void socks.close());
  const env = {
    ALL_PROXY: `socks5://127.0.0.1:${(socks.address() as AddressInfo).port}`,
    NODE_EXTRA_CA_CERTS: authority.file,
  };
  expect(await (await networkIn(env).fetch('https://wiki.corp.test/')).text()).toBe('ok');
});

it('says so when the proxy turns it away, without the password', async () => {
  await using proxy = await startProxy(new Map());
  const { fetch } = networkIn({ HTTPS_PROXY: proxy.url.replace('p%40ss', 'mistyped') });
  const error = await fetch('https://mcp.corp.test/').catch((error) => error);
  expect(error).toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringMatching(/^The proxy 127.0.0.1:\d+ wants a valid user name.*407/),
  });
  expect(error.message).not.toContain('mistyped');
});
