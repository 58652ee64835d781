import type { SessionRef } from '../../src/contract/common.ts';
import { toFailure, type Failure } from '../../src/contract/errors.ts';
import type { HostClient } from '../../src/contract/index.ts';
import type { SessionStatus } from '../../src/contract/status.ts';

export interface StatusSnapshot {
  status?: SessionStatus;
  error?: Failure;
}

/** One session's status: read once, then kept current by what the host pushes. It never polls. */
export class StatusFeed {
  snapshot: StatusSnapshot = {};
  readonly #host: HostClient;
  readonly #session: SessionRef;
  readonly #onChange: () => void;
  readonly #unsubscribe: () => void;

  constructor(host: HostClient, session: SessionRef, onChange: () => void) {
    this.#host = host;
    this.#session = session;
    this.#onChange = onChange;
    this.#unsubscribe = host.subscribe((event) => {
      if (event.name === 'status.changed') this.#pushed(event.payload);
    });
  }

  /** Also after a lost link: a restarted host counts its revisions from the beginning. */
  async open(isNew: boolean): Promise<void> {
    const stale = this.snapshot.status;
    await this.#take(this.#host.request('status.open', { ...this.#session, isNew }), stale);
  }

  stop(): void {
    this.#unsubscribe();
    // A host that cannot be reached has nothing to stop.
    this.#host.request('status.close', this.#session).catch(() => {});
  }

  #pushed(status: SessionStatus): void {
    if (status.sessionId !== this.#session.sessionId || status.workspace !== this.#session.workspace) return;
    const known = this.snapshot.status?.revision;
    this.#accept(status);
    if (known !== undefined && status.revision > known + 1) {
      void this.#take(this.#host.request('status.get', this.#session));
    }
  }

  async #take(reply: Promise<SessionStatus>, stale?: SessionStatus): Promise<void> {
    try {
      this.#accept(await reply, stale);
    } catch (error) {
      this.#publish({ ...this.snapshot, error: toFailure(error) });
    }
  }

  #accept(status: SessionStatus, stale?: SessionStatus): void {
    const current = this.snapshot.status;
    if (!current || current === stale || status.revision > current.revision) this.#publish({ status });
  }

  #publish(snapshot: StatusSnapshot): void {
    this.snapshot = snapshot;
    this.#onChange();
  }
}
