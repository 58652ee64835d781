import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { routingHeaders } from '../../../src/servers/remote/routing-headers.ts';
import { toolNamed } from '../../fixtures/servers/script.ts';
import { httpServer, listenOnLoopback, type HttpScript } from '../../support/mcp-servers.ts';
import { startPool } from '../../support/pool.ts';
import { Sandbox } from '../../support/sandbox.ts';

const STREAM = { 'content-type': 'text/event-stream; charset=utf-8' };
const answer = (id: unknown, text: string) =>
  JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } });

async function connected(script: HttpScript = {}) {
  const stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  const server = stack.use(await httpServer(script));
  const bay = stack.use(startPool(sandbox));
  const headers = { 'X-Team': ' blue\n' };
  await bay.connect('a', { url: server.url, headers, transports: [script.sse ? 'sse' : 'http'] });
  /** Takes over calls of the tool `raw`. */
  function onCall(reply: (response: ServerResponse, id: unknown) => unknown) {
    const earlier = script.intercept;
    script.intercept = (request, response, message) =>
      message?.params?.name === 'raw'
        ? (void reply(response, message.id), true)
        : earlier?.(request, response, message);
  }
  return { ...bay, server, onCall, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

test('every request names the program and carries the declared headers, and leaving ends the session', async () => {
  await using bay = await connected();
  bay.pool.release(bay.session);
  await expect.poll(() => bay.server.count('DELETE')).toBe(1);
  for (const { headers } of bay.server.requests)
    expect(headers).toMatchObject({ 'x-team': 'blue', 'user-agent': expect.stringMatching(/^Sourcebay\//) });
  expect(bay.server.requests.at(-1)?.headers).toMatchObject({
    'mcp-session-id': expect.any(String),
    'mcp-protocol-version': '2025-11-25',
  });
});

test('an event stream reads the same with CRLF, comments, a BOM and a cut after every byte', async () => {
  await using bay = await connected();
  bay.onCall(async (response, id) => {
    const lines = answer(id, '你好 🙂').replace(',', ',\r\ndata:');
    response.writeHead(200, STREAM);
    for (const byte of Buffer.from(
      `\uFEFF: hello\r\n\r\nevent: ping\r\ndata: 1\r\n\r\ndata:${lines}\r\n\r\n`,
    )) {
      response.write(Buffer.of(byte));
      await nextTurn();
    }
    response.end();
  });
  expect(await bay.call('a', 'raw')).toBe('你好 🙂');
});

test('a zipped reply is read, and one that unzips past the limit is refused', async () => {
  await using bay = await connected();
  const zipped = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
  bay.onCall((response, id) => response.writeHead(200, zipped).end(gzipSync(answer(id, 'small'))));
  expect(await bay.call('a', 'raw')).toBe('small');
  const bomb = gzipSync(Buffer.alloc(129 * 2 ** 20, ' '), { level: 1 });
  bay.onCall((response) => response.writeHead(200, zipped).end(bomb));
  await expect(bay.call('a', 'raw')).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test('a reply that is cut after an event with an id is read on, and the call is not sent again', async () => {
  let callId: unknown;
  await using bay = await connected({
    intercept: ({ headers }, response) =>
      headers['last-event-id'] === 'seven' &&
      response.writeHead(200, STREAM).end(`data: ${answer(callId, 'resumed')}\n\n`),
  });
  bay.onCall((response, id) => {
    callId = id;
    response.writeHead(200, STREAM).write('id: seven\nretry: 10\ndata:\n\n', () => response.destroy());
  });
  expect(await bay.call('a', 'raw')).toBe('resumed');
  expect(bay.server.count('tools/call')).toBe(1);
});

test.for<[string, (response: ServerResponse) => unknown, string, RegExp]>([
  [
    'a stream that cannot be read on',
    (response) => response.writeHead(200, STREAM).end('id: 1\nretry: 10\ndata:\n\n'),
    'CONNECTION_LOST',
    /may have run/,
  ],
  [
    'half a body',
    (response) => response.writeHead(200, { 'content-length': 99 }).write('{"json', () => response.destroy()),
    'CONNECTION_LOST',
    /may have run/,
  ],
  [
    'a web page',
    (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Sign in'),
    'PROTOCOL_ERROR',
    /not MCP.*may have run/,
  ],
  [
    'the answer to another request',
    (response) => response.end(answer(999, 'stray')),
    'PROTOCOL_ERROR',
    /not MCP/,
  ],
  ['a cut before any reply', (response) => response.destroy(), 'CONNECTION_LOST', /may have run/],
  [
    'headers past the limit',
    (response) => response.writeHead(200, { trace: 'x'.repeat(2 ** 17) }).end(),
    'CONNECTION_LOST',
    /may have run/,
  ],
  ['504', (response) => response.writeHead(504).end(), 'UNREACHABLE', /may have run/],
  ['500', (response) => response.writeHead(500).end(), 'PROTOCOL_ERROR', /may have run/],
  ['429', (response) => response.writeHead(429).end(), 'UNREACHABLE', /did not run/],
])('%s fails its call without a timeout, and no other', async ([, reply, code, message]) => {
  await using bay = await connected();
  bay.onCall(reply);
  await expect(bay.call('a', 'raw')).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(await bay.call('a', 'echo')).toBe('echo');
});

test.for([400, 422, 500])("a request's own error under HTTP %i reaches the model", async (status) => {
  await using bay = await connected();
  const error = { code: -32602, message: 'The date must be in the future.' };
  bay.onCall((response, id) => response.writeHead(status).end(JSON.stringify({ jsonrpc: '2.0', id, error })));
  expect(await bay.call('a', 'raw')).toContain(error.message);
});

test.for([
  { restarted: true, handshakes: 2 },
  { restarted: false, handshakes: 1 },
])(
  'a standing stream refused with 400 needs a new handshake only after a restart: %j',
  async ({ restarted, handshakes }) => {
    const streams: ServerResponse[] = [];
    await using bay = await connected({
      staleStatus: 400,
      intercept({ method }, response) {
        if (method !== 'GET') return false;
        if (streams.push(response) === 2) response.writeHead(400).end('Bad session');
        else response.writeHead(200, STREAM).flushHeaders();
        return true;
      },
    });
    await expect.poll(() => streams).toHaveLength(1);
    if (restarted) bay.server.forgetSessions();
    streams[0].end();
    await expect.poll(() => streams).toHaveLength(3);
    expect(await bay.call('a', 'echo')).toBe('echo');
    expect(bay.server.count('initialize')).toBe(handshakes);
  },
);

test('a reply that its server leaves open is closed, after a cancellation and after an answer', async () => {
  await using bay = await connected();
  const [cancel, closed] = [new AbortController(), [] as string[]];
  bay.onCall((response) => {
    response.on('close', () => closed.push('cancelled'));
    cancel.abort();
  });
  await expect(bay.call('a', 'raw', {}, { signal: cancel.signal })).rejects.toMatchObject({
    code: 'CANCELLED',
  });
  await expect.poll(() => closed).toEqual(['cancelled']);
  expect(bay.server.count('notifications/cancelled')).toBe(1);

  bay.onCall((response, id) => {
    response.on('close', () => closed.push('answered'));
    response.writeHead(200, STREAM).write(`data: ${answer(id, 'done')}\n\n`);
  });
  expect(await bay.call('a', 'raw')).toBe('done');
  await expect.poll(() => closed).toEqual(['cancelled', 'answered']);
  expect(bay.view('a')).toMatchObject({ state: 'connected' });
});

test('the standing stream comes back after a gateway refused it, and still brings change notices', async () => {
  const statuses = [503];
  let standing: ServerResponse | undefined;
  const pages = [[toolNamed('old')]];
  await using bay = await connected({
    pages,
    intercept({ method, headers }, response) {
      if (method !== 'GET' || !headers['mcp-session-id']) return false;
      const status = statuses.shift();
      if (status) response.writeHead(status).end();
      else (standing = response.writeHead(200, STREAM)).flushHeaders();
      return true;
    },
  });
  await expect.poll(() => standing).toBeDefined();
  pages[0].push(toolNamed('new'));
  standing?.write('data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n');
  await expect.poll(() => bay.view('a')?.tools?.map(({ name }) => name)).toEqual(['old', 'new']);
});

test.for([301, 308])('a server that has moved to another origin with %i is named', async (status) => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  await using server = await httpServer();
  await using old = await listenOnLoopback((_, response) =>
    response.writeHead(status, { location: server.url }).end(),
  );
  const view = await bay.connect('a', { url: old.origin });
  expect(view?.error?.message).toContain(`redirects to ${server.origin}, which`);
});

test.for([
  ['X-User', '张三'],
  ['Keep-Alive', 'timeout=5'],
])('the header %s, which cannot be sent, is named and not retried', async ([name, value]) => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  await using server = await httpServer();
  expect(await bay.connect('a', { url: server.url, headers: { [name]: value } })).toMatchObject({
    state: 'failed',
    error: { message: expect.stringContaining(`cannot be sent: invalid ${name.toLowerCase()} header`) },
  });
});

test('an SSE server cannot have messages sent to another origin', async () => {
  await using other = await httpServer();
  await using bay = await connected({
    sse: true,
    intercept: (_, response) =>
      response.writeHead(200, STREAM).write(`event: endpoint\ndata: ${other.url}\n\n`),
  });
  expect(bay.view('a')?.error).toMatchObject({ message: expect.stringContaining('another origin') });
  expect(other.requests).toEqual([]);
});

test.for([
  ['echo', 'echo'],
  ['天气', '=?base64?5aSp5rCU?='],
  [' a', '=?base64?IGE=?='],
  ['a\r\nb', '=?base64?YQ0KYg==?='],
  ['=?base64?YQ==?=', '=?base64?PT9iYXNlNjQ/WVE9PT89?='],
])('the tool %j is named in its header as %s', ([name, header]) => {
  const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
  expect(routingHeaders({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, _meta } })).toEqual({
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/call',
    'mcp-name': header,
  });
});
