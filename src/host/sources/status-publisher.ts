import type { Clock, Undo } from '../../base/clock.ts';
import type { SessionStatus } from '../../contract/status.ts';
import type { SourceRegistry } from './registry.ts';
import { statusOf } from './rows.ts';
import type { SessionSources } from './session-sources.ts';

/** Changes that come in a burst, as when many servers start, make one push. */
const GATHER_MS = 15;
/** The least time between pushes while servers are starting, which need the cores more than the page does. */
const STARTING_PACE_MS = 250;

/** Pushes the status of the sessions that clients are showing, and only when it really changed. */
export class StatusPublisher {
  readonly #clock: Clock;
  readonly #push: (status: SessionStatus) => void;
  readonly #sources: SourceRegistry;
  readonly #last = new WeakMap<SessionSources, { text: string; status: SessionStatus }>();
  readonly #scheduled = new Map<string, Undo>();
  readonly #refreshedAt = new WeakMap<SessionSources, number>();

  constructor(sources: SourceRegistry, clock: Clock, push: (status: SessionStatus) => void) {
    this.#sources = sources;
    this.#clock = clock;
    this.#push = push;
  }

  current(session: SessionSources): SessionStatus {
    const fresh = statusOf(session);
    const text = JSON.stringify(fresh);
    const last = this.#last.get(session);
    if (last?.text === text) return last.status;
    const status = { ...fresh, revision: (last?.status.revision ?? 0) + 1 };
    this.#last.set(session, { text, status });
    if (last) this.#push(status);
    return status;
  }

  refreshSoon(workspace: string): void {
    if (this.#scheduled.has(workspace) || this.#viewed(workspace).length === 0) return;
    this.#scheduled.set(
      workspace,
      this.#clock.after(GATHER_MS, () => this.#refresh(workspace)),
    );
  }

  dispose(): void {
    for (const cancel of this.#scheduled.values()) cancel();
  }

  #viewed(workspace: string): SessionSources[] {
    return this.#sources.sessionsOf(workspace).filter(({ viewers }) => viewers);
  }

  #refresh(workspace: string): void {
    this.#scheduled.delete(workspace);
    for (const session of this.#viewed(workspace)) {
      const now = this.#clock.now();
      const justRefreshed = Math.abs(now - (this.#refreshedAt.get(session) ?? -Infinity)) < STARTING_PACE_MS;
      if (justRefreshed && session.isStartingAny()) {
        this.refreshSoon(workspace);
        continue;
      }
      this.#refreshedAt.set(session, now);
      try {
        // A client whose first request failed is still waiting for a status.
        if (this.#last.has(session)) this.current(session);
        else this.#push(this.current(session));
      } catch {
        // Skipping a revision makes the client refetch, and that request reports the cause.
        const last = this.#last.get(session);
        if (!last) continue;
        const status = { ...last.status, tone: 'red' as const, revision: last.status.revision + 2 };
        this.#last.set(session, { text: '', status });
        this.#push(status);
      }
    }
  }
}
