import type { Call } from './call.ts';

interface HeldQuestion {
  candidates: Call[];
  settle(asker: Call | undefined): void;
}

/**
 * The calls in flight on one connection. Before 2026-07-28 a server's question does not say which call it
 * belongs to. The asking call cannot finish, so the question is held until the others have.
 */
export class OpenCalls {
  readonly #calls = new Set<Call>();
  #held: HeldQuestion[] = [];

  get size(): number {
    return this.#calls.size;
  }

  has(call: Call): boolean {
    return this.#calls.has(call);
  }

  add(call: Call): void {
    this.#calls.add(call);
  }

  remove(call: Call): void {
    this.#calls.delete(call);
    call.end();
    if (this.#held.length === 0) return;
    for (const question of this.#held) {
      // A call that was given up may have been the asker, and its question must not pass to another session.
      const orphaned = call.signal.aborted && question.candidates.includes(call);
      question.candidates = orphaned ? [] : question.candidates.filter((other) => other !== call);
    }
    this.#release();
  }

  fail(reason: unknown, sessionId?: string): void {
    for (const call of this.#calls) if ((sessionId ?? call.sessionId) === call.sessionId) call.fail(reason);
  }

  /** The call that a question which has just arrived belongs to, if that can be known. */
  asker(): Promise<Call | undefined> {
    const free = [...this.#calls].filter((call) => !call.asking);
    return new Promise((settle) => {
      this.#held.push({ candidates: free.length > 0 ? free : [...this.#calls], settle });
      this.#release();
    });
  }

  /** The same session's other calls, between which `asker` could only guess. */
  siblingsOf(call: Call): Call[] {
    return [...this.#calls].filter((other) => other !== call && other.sessionId === call.sessionId);
  }

  #release(): void {
    this.#held = this.#held.filter(({ candidates, settle }, earlier) => {
      const certain = candidates.every(({ sessionId }) => sessionId === candidates[0]?.sessionId);
      // With as many questions as calls none would ever finish, so the newest question gives way.
      const deadlocked = earlier + 1 >= candidates.length;
      if (certain) settle(candidates.find((call) => !call.asking) ?? candidates[0]);
      else if (deadlocked) settle(undefined);
      return !certain && !deadlocked;
    });
  }
}
