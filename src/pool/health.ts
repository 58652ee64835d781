import type { Clock, Undo } from '../base/clock.ts';
import { SourcebayError } from '../contract/errors.ts';
import { within } from './waiting.ts';

const PROBE_MS = 1500;
const RECHECK_MS = 1200;
const FRESH_MS = 5000;
const PERIOD_MS = { inUse: 10_000, idle: 30_000 };
const IDLE_AFTER_MS = 2 * 60_000;
const QUIET_AFTER_MS = 5 * 60_000;

export interface HealthOptions {
  clock: Clock;
  /** Ends all checking. */
  signal: AbortSignal;
  /** A remote server can vanish with no sign, so it is probed by the clock. A process only on request. */
  periodic: boolean;
  probe(signal: AbortSignal): Promise<void>;
  busy(): boolean;
  changed(): void;
  down(error: unknown): void;
}

/** Knows whether a connected server is still there. */
export class Health {
  /** Set while the server is in doubt: when it last answered. */
  unverifiedSince?: number;
  readonly #options: HealthOptions;
  readonly #silence = new SourcebayError('UNREACHABLE', 'The server has stopped answering.');
  #confirmedAt: number;
  #confirmations = 0;
  #usedAt: number;
  #misses = 0;
  #checking = false;
  #timer?: { due: number; cancel: Undo };

  constructor(options: HealthOptions) {
    this.#options = options;
    this.#confirmedAt = this.#usedAt = options.clock.now();
    options.signal.addEventListener('abort', () => this.#timer?.cancel());
    this.#plan();
  }

  confirm(): void {
    this.#confirmedAt = this.#options.clock.now();
    this.#confirmations++;
    this.#misses = 0;
    this.#doubt(undefined);
    this.#plan();
  }

  use(): void {
    this.#usedAt = this.#options.clock.now();
    this.#plan();
  }

  /** Probes beside a new call, so that a healthy server costs it nothing and a dead one fails it early. */
  guardCall(): void {
    const { periodic, clock, busy, down } = this.#options;
    if (periodic && clock.now() - this.#confirmedAt > FRESH_MS) {
      // An earlier call may be what keeps the server silent.
      const excused = busy() && this.#silence;
      void this.#miss(PROBE_MS)
        .then((miss) => miss && this.#miss(RECHECK_MS))
        .then((miss) => miss && miss !== excused && down(miss));
    }
    this.use();
  }

  async check(): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    const miss = await this.#miss(PROBE_MS);
    this.#checking = false;
    if (!miss) return this.#plan();
    // A server with one thread is silent while it works, and the call has a timeout of its own.
    const working = miss === this.#silence && this.#options.busy();
    if (++this.#misses >= 2 && !working) this.#options.down(miss);
    else this.#arm(this.#options.clock.now() + RECHECK_MS, () => void this.check());
  }

  /** Why a probe failed, unless the server was heard from in the meantime. */
  async #miss(limitMs: number): Promise<unknown> {
    const { clock, signal, probe } = this.#options;
    if (signal.aborted) return undefined;
    const before = this.#confirmations;
    try {
      await within(clock, limitMs, this.#silence, signal, probe);
      return this.confirm();
    } catch (error) {
      if (signal.aborted || this.#confirmations !== before) return undefined;
      this.#doubt(this.#confirmedAt);
      return error;
    }
  }

  #doubt(since: number | undefined): void {
    if (this.unverifiedSince === since) return;
    this.unverifiedSince = since;
    this.#options.changed();
  }

  #plan(): void {
    const { periodic, clock } = this.#options;
    if (!periodic || this.#checking || this.#misses > 0) return;
    const idleMs = clock.now() - this.#usedAt;
    const due = this.#confirmedAt + (idleMs < IDLE_AFTER_MS ? PERIOD_MS.inUse : PERIOD_MS.idle);
    if (due - this.#usedAt < QUIET_AFTER_MS) this.#arm(due, () => void this.check());
    else this.#arm(this.#confirmedAt + 2 * PERIOD_MS.idle, () => this.#doubt(this.#confirmedAt));
  }

  #arm(due: number, run: () => void): void {
    const { clock, signal } = this.#options;
    if (signal.aborted || this.#timer?.due === due) return;
    this.#timer?.cancel();
    const cancel = clock.after(Math.max(0, due - clock.now()), () => {
      this.#timer = undefined;
      run();
    });
    this.#timer = { due, cancel };
  }
}
