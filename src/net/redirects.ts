import { SourcebayError } from '../contract/errors.ts';
import { destinationOf, resolveFrom } from './addresses.ts';
import type { Reply } from './replies.ts';

export interface Hop {
  url: URL;
  init: RequestInit;
}

const REDIRECTS = [301, 302, 303, 307, 308];
/** Any other header may be a credential, whatever its name. */
const CROSSES_ORIGINS = /^(accept(-.+)?|content-type|user-agent|range|mcp-(protocol-version|method|name))$/;

function withHeaders(init: RequestInit, keep: (name: string) => boolean): RequestInit {
  return { ...init, headers: [...new Headers(init.headers)].filter(([name]) => keep(name)) };
}

/** The request that a redirect asks for, without credentials if it leaves the origin. */
export function nextHop(from: Hop, response: Reply, secretParams: string[] = []): Hop | undefined {
  const location = REDIRECTS.includes(response.status) && response.headers.get('location');
  if (!location) return undefined;
  const url = resolveFrom(from.url, location);
  if (!url)
    throw new SourcebayError('PROTOCOL_ERROR', `${from.url.host} redirected to something that is no URL.`);
  const method = from.init.method?.toUpperCase();
  let { init } = from;
  if (response.status === 303 ? method !== 'HEAD' : response.status < 303 && method === 'POST') {
    init = withHeaders({ ...init, method: 'GET', body: undefined }, (name) => !name.startsWith('content-'));
  }
  if (destinationOf(url) !== destinationOf(from.url)) {
    init = withHeaders(init, (name) => CROSSES_ORIGINS.test(name));
    for (const name of secretParams) if (url.searchParams.has(name)) url.searchParams.delete(name);
  }
  return { url, init };
}

/** One shape for the three kinds of input that fetch takes, with a body that can be sent twice. */
export async function firstHop(input: string | URL | Request, init: RequestInit = {}): Promise<Hop> {
  // Merely naming `Request` would load Node's fetch.
  if (typeof input === 'object' && 'method' in input) {
    const request = new Request(input, init);
    const { method, headers, signal, redirect } = request;
    const body = request.body && (await request.arrayBuffer());
    return { url: new URL(request.url), init: { method, headers, signal, redirect, body } };
  }
  const url = URL.parse(String(input));
  if (!url) throw new SourcebayError('INVALID_INPUT', 'The address is not a URL.');
  return { url, init };
}
