import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { callbackPage } from '../auth/oauth/callback-page.ts';
import { systemClock, type Clock } from '../base/clock.ts';
import { errnoOf } from '../base/files.ts';
import { messageOf, SourcebayError } from '../contract/errors.ts';
import type { HostClient } from '../contract/index.ts';
import { SIGN_IN_PATH } from '../contract/link.ts';
import { SOCKET_PATH } from '../contract/socket.ts';
import { originAt, refusalOf } from './admission.ts';
import { BUILT_PAGE, pageFile, securityHeaders, type PageFile } from './page-files.ts';
import { acceptSockets } from './sockets.ts';

export interface ServeOptions {
  token: string;
  port: number;
  /** The address to listen on. */
  bind: string;
  /** Where clients reach it through a proxy. */
  publicUrl?: URL;
  clock?: Clock;
}

export interface RunningServer {
  /** The origin that it listens at. */
  address: string;
  close(): Promise<void>;
}

const plainText = (status: number, body: string): PageFile => ({
  status,
  headers: { ...securityHeaders(), 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' },
  body: `${body}\n`,
});

const targetOf = (request: IncomingMessage): URL | null => URL.parse(`http://localhost${request.url}`);

/** The page and the sign-in return are open to anyone who reaches the port. Everything else needs the token. */
export async function serve(host: HostClient, options: ServeOptions): Promise<RunningServer> {
  const { token, port, bind, publicUrl, clock = systemClock } = options;
  const sockets = acceptSockets(host, token, clock);

  function refusalFor({ headers, socket }: IncomingMessage): string | undefined {
    // Listening on every address, it goes by the one that the client reached.
    const own = [bind, socket.localAddress ?? bind].map((name) => originAt(name, socket.localPort));
    return refusalOf(
      headers,
      [publicUrl, ...own].filter((url) => url instanceof URL),
    );
  }

  async function answer(request: IncomingMessage): Promise<PageFile> {
    const refusal = refusalFor(request);
    const url = targetOf(request);
    if (refusal) return plainText(403, refusal);
    if (request.method !== 'GET' || !url) return plainText(405, 'Only GET is answered here.');
    if (url.pathname !== SIGN_IN_PATH) return pageFile(BUILT_PAGE, url.pathname, "'self'");
    return callbackPage(host.request('signIn.finish', { url: url.href }), request.headers['accept-language']);
  }

  const server = createServer(
    { requestTimeout: 10_000, headersTimeout: 10_000 },
    async (request, response) => {
      const { status, headers, body } = await answer(request);
      // No route takes a body, so none is read.
      if (!request.complete) response.setHeader('connection', 'close');
      response.writeHead(status, headers).end(body);
    },
  );
  server.on('upgrade', (request, stream, head) => {
    const url = targetOf(request);
    if (url?.pathname === SOCKET_PATH && !refusalFor(request)) {
      return sockets.upgrade(request, stream, head, url.searchParams);
    }
    stream.on('error', () => stream.destroy());
    stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n', () =>
      stream.destroy(),
    );
  });

  // Node takes an empty address, as an unset variable gives, to mean every address.
  if (!originAt(bind))
    throw new SourcebayError('INVALID_INPUT', `"${bind}" is no address to listen on. Try 127.0.0.1.`);
  await once(server.listen(port, bind), 'listening').catch((error) => {
    const cause =
      errnoOf(error) === 'EADDRINUSE' ? 'it is in use. Choose another with --port' : messageOf(error);
    throw new SourcebayError('INVALID_INPUT', `Could not listen on port ${port} of ${bind}: ${cause}.`);
  });
  const name = bind === '0.0.0.0' || bind === '::' ? '127.0.0.1' : bind;
  const own = originAt(name, (server.address() as AddressInfo).port) as URL;

  return {
    address: own.origin,
    async close() {
      sockets.close();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
