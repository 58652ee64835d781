import type { Transport } from '@modelcontextprotocol/client';
import { waitAtMost } from '../../base/wait.ts';
import type { Channel, ChannelContext, Dialect } from '../channel.ts';
import type { RemoteLaunch } from '../plan.ts';
import type { HttpTransport } from './http-transport.ts';
import { probeUrl } from './probe.ts';
import { SseTransport } from './sse-transport.ts';
import { StreamableTransport } from './streamable-transport.ts';

const GOODBYE_MS = 500;

/** A server behind a URL, over Streamable HTTP or HTTP+SSE. */
export class RemoteChannel implements Channel {
  readonly dialects: Dialect[];
  readonly #launch: RemoteLaunch;
  readonly #context: ChannelContext;
  #transport?: HttpTransport;

  constructor(launch: RemoteLaunch, context: ChannelContext) {
    this.#launch = launch;
    this.#context = context;
    this.dialects = launch.transports.flatMap((name) => (name === 'http' ? ['modern', 'legacy'] : ['sse']));
  }

  async transport(dialect: Dialect): Promise<Transport> {
    this.#context.signal.throwIfAborted();
    const Kind = dialect === 'sse' ? SseTransport : StreamableTransport;
    return (this.#transport = new Kind(this.#launch, this.#context));
  }

  /** Asking for an SSE server's stream again would open a second session, and some servers keep only one. */
  probe(signal: AbortSignal): Promise<void> {
    return probeUrl(
      this.#launch.probe,
      this.#transport?.url ?? this.#launch.url,
      signal,
      this.#transport?.probeHeaders,
    );
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    if (!transport) return;
    await waitAtMost(transport.leave(), GOODBYE_MS).catch(() => undefined);
    await transport.close();
  }
}
