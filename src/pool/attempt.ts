import { NO_LONGER_NEEDED } from '../base/abort.ts';
import type { Clock } from '../base/clock.ts';
import type { Redactor } from '../base/redaction.ts';
import type { TestStep } from '../contract/diagnosis.ts';
import { SourcebayError, toFailure, type Failure } from '../contract/errors.ts';
import type { Channel, ChannelContext, Dialect } from '../servers/channel.ts';
import { inProcessChannel } from '../servers/in-process-channel.ts';
import type { ConnectionPlan } from '../servers/plan.ts';
import { RemoteChannel } from '../servers/remote/remote-channel.ts';
import { StdioChannel } from '../servers/stdio/stdio-channel.ts';
import type { Connection, ConnectionContext } from './connection.ts';
import { Health } from './health.ts';
import { OfferWatch, readOffer } from './offer-watch.ts';
import type { SourceLog } from './source-log.ts';
import type { StartSlots } from './start-slots.ts';

const MAX_FAULT_LENGTH = 500;

export interface AttemptOptions {
  workspace: string;
  plan: ConnectionPlan;
  clock: Clock;
  redactor: Redactor;
  log: SourceLog;
  slots?: StartSlots;
  remembered?: Dialect;
  /** It follows a fault. */
  recovering?: boolean;
  /** Asked last thing before the start. */
  refusal?(): Promise<Failure | undefined>;
  opened(live: Live): void;
  changed?(): void;
  /** At most once, before or after `opened`, and never after `close`. */
  faulted(error: Failure): void;
}

export interface Live {
  connection: Connection;
  watch: OfferWatch;
  /** Absent for a server inside this process. */
  health?: Health;
}

function channelFor({ launch }: ConnectionPlan, context: ChannelContext): Channel {
  if (launch.kind === 'stdio') return new StdioChannel(launch, context);
  return launch.kind === 'remote' ? new RemoteChannel(launch, context) : inProcessChannel(launch, context);
}

/** One try at a connection, from the start to the confirmed end. The pool and *Test* both run this. */
export class Attempt {
  step: TestStep = 'resolve';
  live?: Live;
  readonly #options: AttemptOptions;
  readonly #ended = new AbortController();
  readonly #context: ConnectionContext;
  readonly #channel: Channel;
  #announced = false;

  constructor(options: AttemptOptions) {
    const { workspace, plan, clock, log } = options;
    this.#options = options;
    this.#context = {
      workspace,
      clock,
      kind: plan.launch.kind,
      signal: this.#ended.signal,
      log: (stream, text) => log.add(stream, text),
      lost: (error) => this.fault(error),
      heard: () => this.live?.health?.confirm(),
      doubt: () => void this.live?.health?.check(),
      toolsChanged: () => (this.live ? this.live.watch.refresh() : void (this.#announced = true)),
    };
    this.#channel = channelFor(plan, this.#context);
    this.#start().catch((error: unknown) => this.fault(error));
  }

  fault(error: unknown): void {
    if (this.#ended.signal.aborted) return;
    const { message, ...rest } = toFailure(error);
    const masked = this.#options.redactor.mask(message);
    const failure = { ...rest, message: masked.slice(0, MAX_FAULT_LENGTH) };
    this.#options.log.add('host', masked);
    this.#end(failure.code === 'UNREACHABLE' ? failure.code : 'CONNECTION_LOST', failure.message);
    this.#options.faulted(failure);
  }

  /** Settles once the server is known to be gone, which may be never. */
  async close(): Promise<void> {
    this.#end('CONNECTION_LOST', 'The source was disconnected.');
    await this.#channel.close().catch(() => undefined);
  }

  #end(code: Failure['code'], cause: string): void {
    this.live?.connection.calls.fail(new SourcebayError(code, `${cause} The call may have run.`));
    this.#ended.abort();
  }

  async #start(): Promise<void> {
    const { plan, clock, slots, refusal } = this.#options;
    const started = new AbortController();
    const starting = AbortSignal.any([started.signal, this.#ended.signal]);
    try {
      await (plan.launch.kind === 'stdio' ? slots?.take(starting) : undefined);
      starting.throwIfAborted();
      const late = `The server did not finish starting within ${plan.startupTimeoutMs / 1000} s.`;
      const disarm = clock.after(plan.startupTimeoutMs, () =>
        this.fault(new SourcebayError('START_TIMEOUT', late)),
      );
      this.#ended.signal.addEventListener('abort', disarm);
      const refused = await refusal?.();
      if (refused) throw SourcebayError.from(refused);
      starting.throwIfAborted();
      await this.#connect().finally(disarm);
    } finally {
      started.abort(NO_LONGER_NEEDED);
    }
  }

  async #connect(): Promise<void> {
    const { plan, clock, redactor, log, remembered, recovering, opened } = this.#options;
    const { signal } = this.#ended;
    const changed = (): void => void (signal.aborted || this.#options.changed?.());
    if (this.#channel.start) {
      this.step = 'spawn';
      await this.#channel.start();
    }
    this.step = 'handshake';
    if (recovering && plan.launch.kind === 'in-process') await plan.launch.probe?.(signal);
    // Loaded while the server boots, and never by a run that only offers saved lists.
    const { handshake } = await import('./handshake.ts');
    signal.throwIfAborted();
    const connection = await handshake(this.#channel, remembered, this.#context);
    this.step = 'list';
    // The list that is about to be read covers what was announced so far.
    this.#announced = false;
    const offer = await readOffer(connection, redactor, signal);
    signal.throwIfAborted();
    const warn = (text: string): void => log.add('host', text);
    const watch = new OfferWatch(connection, offer, { clock, redactor, signal, warn, changed });
    const health =
      plan.launch.kind === 'in-process'
        ? undefined
        : new Health({
            clock,
            signal,
            changed,
            periodic: plan.launch.kind === 'remote',
            probe: (limit) => this.#channel.probe?.(limit) ?? connection.ping(limit),
            busy: () => connection.calls.size > 0,
            down: (error) => this.fault(error),
          });
    this.live = { connection, watch, health };
    if (this.#announced) watch.refresh();
    warn(
      `Connected over MCP ${connection.client.getNegotiatedProtocolVersion()}. Tools: ${offer.tools.length}.`,
    );
    opened(this.live);
  }
}
