import type { JSONRPCMessage, Transport, TransportSendOptions } from '@modelcontextprotocol/client';
import { setMaxListeners } from 'node:events';
import { NO_LONGER_NEEDED } from '../../base/abort.ts';
import type { SourcebayError } from '../../contract/errors.ts';
import type { StreamedReply } from '../../net/replies.ts';
import { handOver, type ChannelContext } from '../channel.ts';
import { parseMessages } from '../messages.ts';
import type { RemoteLaunch } from '../plan.ts';
import { readWhole } from './bodies.ts';
import { movedAway, sessionExpired, statusFailure, unreachable } from './failures.ts';

export interface Outgoing {
  method: 'GET' | 'POST' | 'DELETE';
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** What Streamable HTTP and HTTP+SSE share: requests with the source's headers, and messages read from replies. */
export abstract class HttpTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  /** Where messages are posted, which is also the place to probe. */
  url: string;
  /** Never a credential. */
  probeHeaders?: Record<string, string>;
  protected readonly context: ChannelContext;
  protected readonly headers: Record<string, string>;
  readonly #launch: RemoteLaunch;
  readonly #closing = new AbortController();
  protected readonly closed = this.#closing.signal;

  constructor(launch: RemoteLaunch, context: ChannelContext) {
    this.#launch = launch;
    this.context = context;
    this.url = launch.url;
    this.headers = Object.fromEntries(
      Object.entries(launch.headers).map(([name, value]) => [name.toLowerCase(), value.trim()]),
    );
    // Each open request listens to it.
    setMaxListeners(0, this.closed);
  }

  abstract start(): Promise<void>;
  abstract send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void>;

  setProtocolVersion(version: string): void {
    this.headers['mcp-protocol-version'] = version;
  }

  /** Tells the server that this client is leaving, where the transport has a way to. */
  async leave(): Promise<void> {}

  async close(): Promise<void> {
    if (this.closed.aborted) return;
    this.#closing.abort(NO_LONGER_NEEDED);
    this.onclose?.();
  }

  protected async request({ headers, signal = this.closed, ...init }: Outgoing): Promise<StreamedReply> {
    try {
      const sent = { ...this.headers, ...headers };
      const reply = await this.#launch.exchange(this.url, { ...init, headers: sent, signal });
      if (reply.status < 502) this.context.heard();
      return reply;
    } catch (error) {
      signal.throwIfAborted();
      throw unreachable(this.url, error);
    }
  }

  /** Why the server refused a message. */
  protected refusal(reply: StreamedReply, body: string, inSession: boolean): SourcebayError {
    const { status } = reply;
    const moved = movedAway(this.url, reply);
    if (moved) return moved;
    if (inSession && (status === 404 || (status === 400 && /session|initializ/i.test(body)))) {
      return sessionExpired();
    }
    this.context.log('host', `HTTP ${status} ${body}`);
    return statusFailure(this.url, status);
  }

  protected refusalText(reply: StreamedReply): Promise<string> {
    return readWhole(reply).catch(() => '');
  }

  /** Hands the messages in `text` to the client, and gives them back. */
  protected deliver(text: string): JSONRPCMessage[] {
    const messages = parseMessages(text);
    if (!messages && text.trim()) this.context.log('host', `Ignored a reply that is not MCP: ${text}`);
    for (const message of messages ?? []) handOver(this, message, this.context);
    return messages ?? [];
  }
}
