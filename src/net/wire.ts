import { Dispatcher1Wrapper, interceptors, type Dispatcher } from 'undici';
import manifest from '../../package.json' with { type: 'json' };
import { basicCredentialOf, isSocketUrl } from './addresses.ts';
import type { Hop } from './redirects.ts';
import type { StreamedReply } from './replies.ts';

/** Some firewalls refuse a request that names no program. */
const USUAL_HEADERS = {
  'user-agent': `${manifest.productName}/${manifest.version}`,
  'accept-encoding': 'gzip',
};

/** Neither a socket URL nor a user name in a URL can be sent as it is, though declarations hold both. */
function onTheWire({ url, init }: Hop): Hop {
  if (isSocketUrl(url)) return { url: new URL(`http://localhost/${url.hash.replace(/^#\/?/, '')}`), init };
  const pair = basicCredentialOf(url);
  if (!pair) return { url, init };
  const headers = new Headers(init.headers);
  if (!headers.has('authorization')) headers.set('authorization', `Basic ${pair}`);
  return { url: new URL(url.origin + url.pathname + url.search), init: { ...init, headers } };
}

/** Sends single requests through one pool of connections. It follows no redirect. */
export class Wire {
  readonly pool: Dispatcher;
  /** The host and port of the proxy that it goes through. */
  readonly proxy?: string;
  /** Lets Node's own fetch drive the pool, so callers get the global Response and FormData. */
  readonly #forFetch: Dispatcher;
  readonly #unzipping: Dispatcher;

  constructor(pool: Dispatcher, proxy?: string) {
    this.proxy = proxy;
    this.pool = pool;
    this.#forFetch = new Dispatcher1Wrapper(pool);
    this.#unzipping = pool.compose(interceptors.decompress({ skipErrorResponses: false }));
  }

  fetch(hop: Hop): Promise<Response> {
    const { url, init } = onTheWire(hop);
    return fetch(url, { ...init, redirect: 'manual', dispatcher: this.#forFetch } as unknown as RequestInit);
  }

  async exchange(hop: Hop): Promise<StreamedReply> {
    const { url, init } = onTheWire(hop);
    const given = init.headers ?? {};
    const { statusCode, headers, body } = await this.#unzipping.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: init.method ?? 'GET',
      headers: { ...USUAL_HEADERS, ...(Symbol.iterator in given ? Object.fromEntries(given) : given) },
      body: init.body as string | undefined,
      signal: init.signal,
    });
    // Whoever reads the body gets its error. One that is left unread must not bring down the process.
    body.on('error', () => undefined);
    return {
      status: statusCode,
      ok: statusCode < 300,
      url: url.href,
      headers: { get: (name) => headers[name]?.toString() ?? null },
      body: { cancel: async () => void body.destroy() },
      stream: body,
    };
  }
}
