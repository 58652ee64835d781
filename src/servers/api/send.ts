import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SourcebayError } from '../../contract/errors.ts';
import { nextHop, type Hop } from '../../net/redirects.ts';
import type { EncodedBody } from './bodies.ts';
import type { ApiScope } from './scope.ts';

const MOST_REDIRECTS = 5;
const MOST_WAITS = 3;

export interface ApiRequest {
  method: string;
  /** A path under the base URL, which may have a query of its own. */
  target: string;
  query?: string;
  headers?: [string, string][];
  body?: EncodedBody;
  /** Only a read may be sent twice. */
  reads: boolean;
}

export interface SendOptions {
  scope: ApiScope;
  /** Adds the source's credentials, as they are now, to each request. */
  fetch: typeof fetch;
  signal: AbortSignal;
  /** Epoch milliseconds; no wait goes past it. */
  deadline: number;
  report?(message: string): void;
}

function headersOf({ headers: given = [], body }: ApiRequest, scope: ApiScope): Headers {
  const headers = new Headers({ accept: 'application/json, */*;q=0.8', 'user-agent': 'Sourcebay' });
  for (const [name, value] of [...given, ...Object.entries(scope.headers)]) {
    try {
      headers.set(name, value);
    } catch {
      throw new SourcebayError(
        'INVALID_INPUT',
        `The header ${name} has a character that a header cannot hold.`,
      );
    }
  }
  if (body) headers.set('content-type', body.contentType);
  return headers;
}

function toldToWait({ status, headers }: Response): number {
  const told = headers.get('retry-after');
  if (status !== 429 || !told) return NaN;
  return Math.max(0, /^[\d.]+$/.test(told) ? Number(told) * 1000 : Date.parse(told) - Date.now());
}

/** With its own code, a refused login or an outage would say that the write did not run, and invite a second. */
function outcomeUnread(method: string, error: unknown): SourcebayError {
  const message = `The API took the ${method}, but the page that it led to could not be read. Do not send it again.`;
  return new SourcebayError('PROTOCOL_ERROR', `${message} ${messageOf(error)}`);
}

/** Gives the last response. A redirect that leaves the base URL is returned, not followed. */
export async function send(request: ApiRequest, options: SendOptions): Promise<Response> {
  const { scope, signal } = options;
  const { method, target, query, body } = request;
  let hop: Hop = {
    url: scope.urlOf(method, target, query),
    init: {
      method,
      headers: headersOf(request, scope),
      body: body?.bytes as RequestInit['body'],
      redirect: 'manual',
      signal,
    },
  };
  for (let redirects = 0, waits = 0; ;) {
    const response = await options.fetch(hop.url, hop.init).catch((error: unknown) => {
      signal.throwIfAborted();
      throw request.reads || hop.init.method === method ? error : outcomeUnread(method, error);
    });
    const next = nextHop(hop, response);
    const wait = toldToWait(response);
    if (next && scope.contains(next.url) && redirects++ < MOST_REDIRECTS) {
      await response.body?.cancel();
      hop = { ...next, url: scope.urlOf(next.init.method ?? method, next.url.href) };
    } else if (request.reads && Date.now() + wait < options.deadline && waits++ < MOST_WAITS) {
      await response.body?.cancel();
      options.report?.(`Rate limited; trying again in ${Math.ceil(wait / 1000)} s`);
      await sleep(wait, undefined, { signal });
    } else {
      return response;
    }
  }
}
