import { execFile, type ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Undo } from '../../base/clock.ts';
import { groupsUnder, signalGroup } from './process-groups.ts';
import { guardGroup } from './reaper.ts';

const POLL_MS = 10;
export const SURVEY_MS = 2000;

/** Trees that have been at work share one look at the system's processes. */
let nextSurvey: Promise<void> | undefined;

async function until(done: () => boolean, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  while (!done() && performance.now() < deadline) await sleep(POLL_MS);
}

/**
 * A server and what it has started. A browser, for one, makes a process group of its own, which can be traced to
 * the server only while that lives. So such groups are noted as the server works, and not only when it is stopped.
 */
export class ProcessTree {
  readonly #child: ChildProcess;
  readonly #pid: number;
  /** Each with the way to lift its guard. */
  readonly #groups = new Map<number, Undo>();
  #surveyDue = false;
  #ending = false;
  #pruning?: NodeJS.Timeout;

  constructor(child: ChildProcess, pid: number) {
    this.#child = child;
    this.#pid = pid;
    this.#groups.set(pid, guardGroup(pid));
  }

  /** The server was asked something or has said something, so it may be starting a process. */
  stir(): void {
    if (this.#surveyDue || process.platform === 'win32') return;
    this.#surveyDue = true;
    nextSurvey ??= sleep(SURVEY_MS, undefined, { ref: false }).finally(() => (nextSurvey = undefined));
    void nextSurvey.then(async () => {
      this.#surveyDue = false;
      const found = this.#ending ? [] : await groupsUnder([...this.#groups.keys()]);
      if (this.#ending) return;
      this.#adopt(found);
      // The number of a group that has ended may be given to a stranger.
      if (this.#groups.size > 1) this.#pruning ??= setInterval(() => this.#signal(0), SURVEY_MS).unref();
    });
  }

  /** Closes stdin, then terminates, then kills, giving the first half of `graceMs` and the second all of it. */
  async end(graceMs: number): Promise<void> {
    this.#ending = true;
    clearInterval(this.#pruning);
    const child = this.#child;
    const exited = (): boolean => child.exitCode !== null || child.signalCode !== null;
    if (process.platform === 'win32') {
      // Windows finds a tree only through its living root, so the root cannot be asked to leave first.
      if (exited()) return;
      const args = ['/pid', `${this.#pid}`, '/t', '/f'];
      await promisify(execFile)('taskkill', args, { windowsHide: true }).catch(() => child.kill());
      return;
    }
    this.#adopt(await groupsUnder([...this.#groups.keys()]));
    child.stdin?.end();
    await until(exited, graceMs / 2);
    this.#signal('SIGTERM');
    await until(() => this.#signal(0) === 0, graceMs);
    this.#signal('SIGKILL');
    for (const unguard of this.#groups.values()) unguard();
  }

  #adopt(groups: number[]): void {
    for (const group of groups) if (!this.#groups.has(group)) this.#groups.set(group, guardGroup(group));
  }

  /** Forgets the groups that are gone, and says how many are left. */
  #signal(signal: NodeJS.Signals | 0): number {
    for (const [group, unguard] of this.#groups) {
      if (signalGroup(group, signal)) continue;
      unguard();
      this.#groups.delete(group);
    }
    return this.#groups.size;
  }
}
