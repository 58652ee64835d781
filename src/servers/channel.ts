import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import type { LogLine } from '../contract/diagnosis.ts';
import { messageOf, SourcebayError } from '../contract/errors.ts';

export const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;

/** `modern` is 2026-07-28; `legacy` is any version that opens with `initialize`; `sse` is that over HTTP+SSE. */
export const DIALECTS = ['modern', 'legacy', 'sse'] as const;
export type Dialect = (typeof DIALECTS)[number];

/** The way to one server. It outlives its transports, so that a second handshake needs no second process. */
export interface Channel {
  /** In the order to try. */
  readonly dialects: readonly Dialect[];
  start?(): Promise<void>;
  transport(dialect: Dialect): Promise<Transport>;
  /** Rejects if the endpoint is down. */
  probe?(signal: AbortSignal): Promise<void>;
  /** Settles only once the server is known to be gone. */
  close(): Promise<void>;
}

export interface ChannelContext {
  /** Fires before `close`. Nothing may be started after it. */
  signal: AbortSignal;
  log(stream: LogLine['stream'], text: string): void;
  lost(error: SourcebayError): void;
  /** The server has just answered something. */
  heard(): void;
  /** Something broke that may or may not mean an outage. */
  doubt(): void;
}

export function messageTooLarge(): SourcebayError {
  return new SourcebayError(
    'LIMIT_EXCEEDED',
    `The server sent a message over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB, which was dropped. Ask it for less.`,
  );
}

/** A message that makes the client throw costs only itself, not those that were read with it. */
export function handOver(transport: Transport, message: JSONRPCMessage, context: ChannelContext): void {
  try {
    transport.onmessage?.(message);
  } catch (error) {
    context.log('host', `Dropped a message: ${messageOf(error)}`);
  }
}

/** Fails one request from inside a transport. The error comes out of the client as the reply's `data`. */
export function failRequest(transport: Transport, id: string | number, error: SourcebayError): void {
  transport.onmessage?.({ jsonrpc: '2.0', id, error: { code: -32603, message: error.message, data: error } });
}
