import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessTree } from './process-tree.ts';
import { GuardedGroups } from './reaper.ts';

const POLL_MS = 10;
const TERM_MS = 1000;
export const SURVEY_MS = 2000;

/** Trees that have been at work share one look at the system's processes. */
let nextSurvey: Promise<void> | undefined;

/**
 * On Linux and macOS a tree is the server's process group, and the groups that its processes make. A browser makes
 * one and may clear its mark, after which it can be traced to the server only while that lives. So groups are
 * noted as the server works, and not only when it is stopped.
 */
export class GroupTree implements ProcessTree {
  readonly #groups = new GuardedGroups();
  readonly options = { detached: true, env: this.#groups.env };
  #surveyDue = false;
  #ending = false;
  #pruning?: NodeJS.Timeout;

  hold(pid: number): void {
    this.#groups.add(pid);
  }

  stir(): void {
    if (this.#surveyDue) return;
    this.#surveyDue = true;
    nextSurvey ??= sleep(SURVEY_MS, undefined, { ref: false }).finally(() => (nextSurvey = undefined));
    void nextSurvey.then(async () => {
      this.#surveyDue = false;
      if (!this.#ending) await this.#groups.discover();
      if (this.#ending || this.#groups.size < 2) return;
      this.#pruning ??= setInterval(() => this.#groups.signal(0), SURVEY_MS).unref();
    });
  }

  async end(ask: () => Promise<void>): Promise<void> {
    this.#ending = true;
    clearInterval(this.#pruning);
    await this.#groups.discover();
    await ask();
    this.#groups.signal('SIGTERM');
    const deadline = performance.now() + TERM_MS;
    while (this.#groups.size > 0 && performance.now() < deadline) {
      await sleep(POLL_MS);
      this.#groups.signal(0);
    }
    this.#groups.signal('SIGKILL');
    this.#groups.release();
  }
}
