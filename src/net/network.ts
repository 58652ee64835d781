import { SourcebayError } from '../contract/errors.ts';
import { addressRefused, isOnHostOf } from './addresses.ts';
import { networkFailure } from './failures.ts';
import { firstHop, nextHop, type Hop } from './redirects.ts';
import type { Exchange, Fetch, Reply, Send } from './replies.ts';
import type { RouteOptions, Routes } from './routes.ts';
import type { Wire } from './wire.ts';

export type NetworkOptions = RouteOptions;

/** All traffic goes through here, so that proxy, certificates and address policy apply to all of it. */
export interface Network {
  /** For a URL that the user approved, which may be private. Its redirects are the server's word. */
  fetch: Fetch;
  exchange: Exchange;
  /** For URLs that a server supplied: public HTTPS, or on the host of one of the approved URLs. */
  fetchFrom(...approvedUrls: (string | URL)[]): Fetch;
  exchangeFrom(...approvedUrls: (string | URL)[]): Exchange;
  /** For a server's URL that something else will dial: refuses it if it is known here to be private. */
  demandPublic(url: URL): Promise<void>;
  /** A WebSocket to an approved `ws:` or `wss:` URL. */
  socket(url: string, protocols: string[]): Promise<WebSocket>;
  dispose(): Promise<void>;
}

type Way<Answer> = (wire: Wire, hop: Hop) => Promise<Answer>;

const MOST_REDIRECTS = 10;

const byFetch = (wire: Wire, hop: Hop): ReturnType<Fetch> => wire.fetch(hop);
const byExchange = (wire: Wire, hop: Hop): ReturnType<Exchange> => wire.exchange(hop);

export function createNetwork(options: NetworkOptions): Network {
  let routes: Promise<Routes> | undefined;
  const loadRoutes = (): Promise<Routes> =>
    (routes ??= import('./routes.ts').then(({ Routes }) => new Routes(options)));

  async function sendOnce<Answer>(way: Way<Answer>, hop: Hop, approved: URL[]): Promise<Answer> {
    const publicOnly = !approved.some((url) => isOnHostOf(url, hop.url));
    if (publicOnly && hop.url.protocol !== 'https:') throw addressRefused(hop.url, 'which is not HTTPS');
    let wire: Wire | undefined;
    try {
      wire = await (await loadRoutes()).wireFor(hop.url, publicOnly);
      return await way(wire, hop);
    } catch (error) {
      hop.init.signal?.throwIfAborted();
      throw networkFailure(error, hop.url, wire?.proxy);
    }
  }

  function sender<Answer extends Reply>(way: Way<Answer>, approvedUrls?: (string | URL)[]): Send<Answer> {
    const approved = approvedUrls?.map((url) => new URL(url));
    return async (input, init) => {
      let hop = await firstHop(input, init);
      const hosts = approved ?? [hop.url];
      for (let redirects = 0; ; redirects++) {
        const reply = await sendOnce(way, hop, hosts);
        const next = hop.init.redirect === 'manual' ? undefined : nextHop(hop, reply, init?.secretParams);
        if (!next) return reply;
        await reply.body?.cancel();
        if (hop.init.redirect === 'error' || redirects === MOST_REDIRECTS) {
          const how = redirects ? 'too many times' : 'a request that may not be redirected';
          throw new SourcebayError('PROTOCOL_ERROR', `${hop.url.host} redirected ${how}.`);
        }
        hop = next;
      }
    };
  }

  return {
    fetch: sender(byFetch),
    exchange: sender(byExchange),
    fetchFrom: (...approvedUrls) => sender(byFetch, approvedUrls),
    exchangeFrom: (...approvedUrls) => sender(byExchange, approvedUrls),
    demandPublic: async (url) => (await loadRoutes()).demandPublic(url),
    socket: async (url, protocols) => (await loadRoutes()).socket(url, protocols),
    dispose: async () => (await routes)?.dispose(),
  };
}
