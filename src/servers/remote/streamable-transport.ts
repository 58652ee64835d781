import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage, JSONRPCNotification, TransportSendOptions } from '@modelcontextprotocol/client';
import { SourcebayError } from '../../contract/errors.ts';
import type { StreamedReply } from '../../net/replies.ts';
import { failRequest } from '../channel.ts';
import { parseMessages } from '../messages.ts';
import { EVENT_STREAM, isEventStream, readEvents, readWhole } from './bodies.ts';
import { brokenOff, sessionExpired } from './failures.ts';
import { HttpTransport } from './http-transport.ts';
import { routingHeaders } from './routing-headers.ts';

const POST_HEADERS = { 'content-type': 'application/json', accept: `application/json, ${EVENT_STREAM}` };
const SESSION = 'mcp-session-id';
const REOPEN_MS = 1000;
const LONGEST_REOPEN_MS = 60_000;
const LINGER_MS = 1000;
const MOST_RESUME_FAILURES = 2;
const BROKEN_OFF = 'The reply broke off.';
/** Many servers, those on the Python SDK among them, open a session for any request that names none, and keep it. */
const NO_SUCH_SESSION = { [SESSION]: 'sourcebay-probe' };
const SESSION_CHECK = { jsonrpc: '2.0', id: 'session-check', method: 'ping' } as const;
/** Some servers give a request's own error one of these statuses. */
const ERROR_STATUSES = [400, 404, 422, 500];

type RequestId = string | number;

/** How far an event stream has been read, and how long its server wants a client to wait before it reads on. */
interface Place {
  lastEventId?: string;
  retryMs?: number;
  /** For the stream of a request: the request, until it is answered. */
  awaited?: RequestId;
}

const answers = (id: RequestId | undefined, messages: JSONRPCMessage[] = []): boolean =>
  messages.some((message) => !('method' in message) && message.id === id);

/** Streamable HTTP, in both protocol generations. A broken reply is read on from where it broke, never asked again. */
export class StreamableTransport extends HttpTransport {
  readonly hasPerRequestStream = true;
  /** A server need not end the reply to a request that was cancelled. */
  readonly #open = new Map<unknown, AbortController>();

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage, options: TransportSendOptions = {}): Promise<void> {
    if ('method' in message && 'id' in message) return this.#ask(message, options);
    const { method, params } = message as Partial<JSONRPCNotification>;
    try {
      (await this.#post(message, this.closed))?.stream.resume();
    } finally {
      if (method === 'notifications/cancelled') this.#open.get(params?.requestId)?.abort();
    }
    // It ends by rejecting, when the transport closes.
    if (method === 'notifications/initialized') this.#listen().catch(() => undefined);
  }

  override async leave(): Promise<void> {
    if (SESSION in this.headers) await (await this.request({ method: 'DELETE' })).body?.cancel();
  }

  override close(): Promise<void> {
    for (const request of this.#open.values()) request.abort();
    return super.close();
  }

  async #ask(message: JSONRPCMessage & { id: RequestId }, options: TransportSendOptions): Promise<void> {
    const { id } = message;
    const { requestSignal, headers, onRequestStreamEnd } = options;
    const request = new AbortController();
    const { signal } = request;
    const abort = (): void => request.abort();
    const forget = (): void => {
      this.#open.delete(id);
      requestSignal?.removeEventListener('abort', abort);
    };
    this.closed.throwIfAborted();
    this.#open.set(id, request);
    requestSignal?.addEventListener('abort', abort);
    try {
      const reply = await this.#post(message, signal, headers);
      if (!reply) return forget();
      void this.#readReply(reply, id, signal)
        .catch((error: unknown) => {
          if (!signal.aborted && !onRequestStreamEnd) failRequest(this, id, brokenOff(error, BROKEN_OFF));
        })
        .finally(() => {
          forget();
          if (!signal.aborted) onRequestStreamEnd?.();
        });
    } catch (error) {
      forget();
      throw error;
    }
  }

  /** Gives the reply, unless there is nothing more to read from it. */
  async #post(
    message: JSONRPCMessage,
    signal: AbortSignal,
    parameterHeaders?: Readonly<Record<string, string>>,
  ): Promise<StreamedReply | undefined> {
    const method = 'method' in message && message.method;
    const headers = { ...parameterHeaders, ...routingHeaders(message), ...POST_HEADERS };
    const reply = await this.request({ method: 'POST', headers, body: JSON.stringify(message), signal });
    if (reply.ok) {
      const session = method === 'initialize' && reply.headers.get(SESSION);
      if (session) {
        this.headers[SESSION] = session;
        this.probeHeaders = NO_SUCH_SESSION;
      }
      return reply.status === 202 ? void reply.stream.resume() : reply;
    }
    const body = await this.refusalText(reply);
    const refusal = this.refusal(reply, body, SESSION in this.headers);
    const mayAnswer =
      method &&
      method !== 'initialize' &&
      ERROR_STATUSES.includes(reply.status) &&
      refusal.code !== 'SESSION_EXPIRED';
    if (mayAnswer && 'id' in message && answers(message.id, parseMessages(body)))
      return void this.deliver(body);
    throw refusal;
  }

  /** Rejects if the request is left without an answer. */
  async #readReply(reply: StreamedReply, id: RequestId, signal: AbortSignal): Promise<void> {
    if (!isEventStream(reply)) {
      if (answers(id, this.deliver(await readWhole(reply)))) return;
      throw new SourcebayError('PROTOCOL_ERROR', 'The server replied with something that is not MCP.');
    }
    const place: Place = { awaited: id };
    await this.#readStream(reply, place);
    for (let failures = 0; place.awaited !== undefined;) {
      if (!place.lastEventId || failures === MOST_RESUME_FAILURES) throw brokenOff(undefined, BROKEN_OFF);
      await sleep(place.retryMs ?? REOPEN_MS, undefined, { signal });
      const resumed = await this.#openStream(place, signal);
      failures = typeof resumed === 'object' ? 0 : failures + 1;
      if (typeof resumed === 'object') await this.#readStream(resumed, place);
    }
  }

  /** Keeps open the stream on which a server speaks unasked, if it has one. */
  async #listen(): Promise<void> {
    // The request for the tools goes first, and gets the connection that is open already.
    await nextTurn();
    const place: Place = {};
    let everOpened = false;
    for (let delayMs = REOPEN_MS; ; delayMs = Math.min(2 * delayMs, LONGEST_REOPEN_MS)) {
      const stream = await this.#openStream(place, this.closed);
      if (typeof stream === 'object') {
        everOpened = true;
        const openedAt = performance.now();
        await this.#readStream(stream, place).catch(() => delete place.lastEventId);
        if (performance.now() - openedAt > REOPEN_MS) delayMs = REOPEN_MS;
      } else if (stream === undefined || stream >= 502) this.context.doubt();
      else if (stream === 405 || (!everOpened && stream !== 429)) return;
      else if ((stream === 400 || stream === 404) && (await this.#isForgotten()))
        return this.context.lost(sessionExpired());
      else delete place.lastEventId;
      await sleep(Math.max(place.retryMs ?? 0, delayMs), undefined, { signal: this.closed });
    }
  }

  /** A stream that used to open is refused after a restart, but also by a server that has not seen the last one close. */
  async #isForgotten(): Promise<boolean> {
    try {
      await (await this.#post(SESSION_CHECK, this.closed))?.body?.cancel();
      return false;
    } catch (error) {
      return error instanceof SourcebayError && error.code === 'SESSION_EXPIRED';
    }
  }

  /** The stream, else the status that came instead, else nothing where no answer came. */
  async #openStream(
    { lastEventId }: Place,
    signal: AbortSignal,
  ): Promise<StreamedReply | number | undefined> {
    const headers = { accept: EVENT_STREAM, ...(lastEventId && { 'last-event-id': lastEventId }) };
    try {
      const reply = await this.request({ method: 'GET', headers, signal });
      if (reply.ok && isEventStream(reply)) return reply;
      await reply.body?.cancel();
      return reply.status;
    } catch (error) {
      signal.throwIfAborted();
      return error instanceof SourcebayError && error.code.startsWith('AUTH_') ? 401 : undefined;
    }
  }

  /** Reads until the stream ends or breaks. Only a message past the limit makes it reject. */
  async #readStream(reply: StreamedReply, place: Place): Promise<void> {
    let linger: NodeJS.Timeout | undefined;
    await readEvents(reply, {
      onRetry: (retryMs) => (place.retryMs = Math.min(retryMs, LONGEST_REOPEN_MS)),
      onEvent: ({ id, event = 'message', data }) => {
        place.lastEventId = id || place.lastEventId;
        if (event !== 'message' || !answers(place.awaited, this.deliver(data))) return;
        place.awaited = undefined;
        // A stream that ends keeps its connection for the next request, but some servers never end one.
        linger = setTimeout(() => reply.stream.destroy(), LINGER_MS);
      },
    })
      .catch((error: unknown) => {
        if (error instanceof SourcebayError) throw error;
        if (!this.closed.aborted && (error as Error).name !== 'AbortError') this.context.doubt();
      })
      .finally(() => clearTimeout(linger));
  }
}
