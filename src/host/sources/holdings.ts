import type { SessionRef } from '../../contract/common.ts';
import type { McpClientPool } from '../../pool/pool.ts';
import type { Planned } from './planner.ts';

const signatureOf = ({ built }: Planned): string | undefined =>
  'plan' in built ? built.plan.signature : undefined;

/**
 * The plans that one session holds. A shared connection has one plan, so sessions pass theirs to each other:
 * two that disagreed would restart the server in turn.
 */
export class Holdings extends Map<string, Planned> {
  readonly #ref: SessionRef;
  readonly #pool: McpClientPool;
  readonly #unshared: () => string[];

  constructor(ref: SessionRef, pool: McpClientPool, unshared: () => string[]) {
    super();
    this.#ref = ref;
    this.#pool = pool;
    this.#unshared = unshared;
  }

  /** Keeps the newer of the two plans, and says whether the pool must be told. */
  take(planned: Planned): boolean {
    const held = this.get(planned.source.name);
    if (held && held.serial >= planned.serial) return false;
    this.set(planned.source.name, planned);
    return !held || held.source !== planned.source || signatureOf(held) !== signatureOf(planned);
  }

  /** Takes the other session's newer plans for what both hold. */
  catchUp(other: Holdings): boolean {
    const own = this.#unshared();
    const shared = [...this.keys()].filter((name) => !own.includes(name));
    return shared.flatMap((name) => other.get(name) ?? []).filter(this.take, this).length > 0;
  }

  /** Takes the plans of the other session's running connections, whatever has been edited since. */
  join(other: Holdings): void {
    const own = this.#unshared();
    for (const [name, planned] of other)
      if (!own.includes(name) && other.#isRunning(name)) this.take(planned);
  }

  /** Lets go of all but the running connections that would otherwise stop. */
  shed(others: Holdings[]): boolean {
    const own = this.#unshared();
    const before = this.size;
    for (const name of this.keys()) {
      const heldElsewhere = !own.includes(name) && others.some((other) => other.has(name));
      if (heldElsewhere || !this.#isRunning(name)) this.delete(name);
    }
    return this.size < before;
  }

  #isRunning(name: string): boolean {
    const state = this.#pool.view(this.#ref, name)?.state;
    return state === 'connected' || state === 'pending';
  }
}
