import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Writable } from 'node:stream';
import { MARK, SHELL_OPTIONS, survey, SURVEY_FUNCTION } from './survey.ts';

/** Keeps the last whole line that it read. Its input ends when this process does, however that happens. */
const SCRIPT = `${SURVEY_FUNCTION}
while read -r line; do pairs=$line; done
pairs=$(printf '%s\\n' $pairs $(survey "$1" "$pairs") | sort -u)
[ -n "$pairs" ] || exit 0
for pair in $pairs; do kill -s TERM -- "-\${pair#*:}"; done
sleep 1
for pair in $pairs; do kill -s KILL -- "-\${pair#*:}"; done
`;

let current: Reaper | undefined;

/** A small `sh` process that ends the trees if this one dies without ending them. It lives as long as they do. */
class Reaper {
  readonly id = randomBytes(8).toString('hex');
  readonly trees = new Map<number, Set<number>>();
  lastTree = 0;
  #input?: Writable;
  #nextSurvey?: Promise<Map<number, number[]>>;
  #lastSurvey?: Promise<unknown>;

  tell(): void {
    this.#input ??= this.#start();
    this.#input.write(`${this.#pairs()}\n`);
    if (this.trees.size > 0) return;
    this.#input.end();
    // It sweeps for its marks as it leaves, so later trees need another.
    current = undefined;
  }

  /** Trees that ask together share one look, which is never older than their asking. */
  look(): Promise<Map<number, number[]>> {
    return (this.#nextSurvey ??= Promise.resolve(this.#lastSurvey).then(() => {
      this.#nextSurvey = undefined;
      return (this.#lastSurvey = survey(this.id, this.#pairs()).catch(() => new Map()));
    }));
  }

  #pairs(): string {
    return [...this.trees].flatMap(([tree, groups]) => [...groups].map((id) => `${tree}:${id}`)).join(' ');
  }

  #start(): Writable {
    const reaper = spawn('/bin/sh', ['-c', SCRIPT, 'sh', this.id], {
      ...SHELL_OPTIONS,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const forget = (): void => {
      if (this.#input === reaper.stdin) this.#input = undefined;
    };
    reaper.on('error', forget).on('exit', forget).unref();
    return reaper.stdin.on('error', forget);
  }
}

/** The process groups of one tree, of which the reaper knows until they are released. */
export class GuardedGroups {
  readonly #reaper = (current ??= new Reaper());
  readonly #tree = ++this.#reaper.lastTree;
  readonly #groups = new Set<number>();
  readonly env = { [MARK]: `${this.#reaper.id}.${this.#tree}` };

  constructor(group?: number) {
    this.#reaper.trees.set(this.#tree, this.#groups);
    if (group !== undefined) this.add(group);
  }

  get size(): number {
    return this.#groups.size;
  }

  add(...groups: number[]): void {
    for (const group of groups) this.#groups.add(group);
    this.#changed();
  }

  /** Adds the groups that the tree's processes have made. */
  async discover(): Promise<void> {
    const found = (await this.#reaper.look()).get(this.#tree) ?? [];
    if (found.some((group) => !this.#groups.has(group))) this.add(...found);
  }

  /** Forgets the groups that are gone, since their numbers may be given to strangers. */
  signal(signal: NodeJS.Signals | 0): void {
    for (const group of this.#groups) {
      try {
        process.kill(-group, signal);
      } catch {
        this.#groups.delete(group);
        this.#changed();
      }
    }
  }

  release(): void {
    this.#groups.clear();
    if (this.#reaper.trees.delete(this.#tree)) this.#reaper.tell();
  }

  #changed(): void {
    if (this.#reaper.trees.has(this.#tree)) this.#reaper.tell();
    else this.#groups.clear();
  }
}
