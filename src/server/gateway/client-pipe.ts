import type { Readable, Writable } from 'node:stream';
import { INVALID_REQUEST, isJSONRPCRequest } from '@modelcontextprotocol/server';
import type { JSONRPCMessage, Server, Transport } from '@modelcontextprotocol/server';
import { frame, messageReader } from '../../servers/stdio/framing.ts';

const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

/** The gateway's stdin and stdout. The SDK's own transport reads in quadratic time, and closes on a long message. */
export class ClientPipe implements Transport {
  onmessage?: Transport['onmessage'];
  onerror?: Transport['onerror'];
  onclose?: Transport['onclose'];
  /** The server that has answered a call, so that the protocol generation is settled. */
  callee?: Server;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #closed = Promise.withResolvers<undefined>();
  readonly closed = this.#closed.promise;
  #open = true;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    const reader = messageReader(MAX_REQUEST_BYTES, {
      message: (message) => this.#receive(message),
      noise: () => this.onerror?.(new Error('The client sent a line that is not a JSON-RPC message.')),
      dropped: (id) => {
        const message = `A request may have ${MAX_REQUEST_BYTES / 2 ** 20} MiB at most. This one did not run.`;
        void this.send({ jsonrpc: '2.0', id, error: { code: INVALID_REQUEST, message } });
      },
    });
    const close = (): void => void this.close();
    this.#input.on('data', (chunk: Buffer) => reader.push(chunk));
    this.#input.on('end', close).on('close', close).on('error', close);
    this.#output.on('error', close);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#open) this.#output.write(frame(message));
  }

  async close(): Promise<void> {
    if (!this.#open) return;
    this.#open = false;
    this.#input.destroy();
    this.onclose?.();
    this.#closed.resolve(undefined);
  }

  #receive(message: JSONRPCMessage): void {
    const isCall = 'method' in message && message.method === 'tools/call';
    // On its usual way there a call is parsed against four more schemas, which takes longer than forwarding it.
    if (this.callee && isCall && isJSONRPCRequest(message)) this.callee['_onrequest'](message);
    else this.onmessage?.(message);
  }
}
