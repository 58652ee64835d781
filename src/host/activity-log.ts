import { appendFile, readFile, rename, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Clock, Undo } from '../base/clock.ts';
import { workspaceDataFolder } from '../base/data-folder.ts';
import { makePrivateFolder } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { activityEntry, type ActivityEntry } from '../contract/tools.ts';

const FORMAT_VERSION = 1;
const ROTATE_BYTES = 1024 * 1024;
const LISTED = 500;
/** Entries are written in batches, so that a call does not wait for the disk. */
const BATCH_MS = 250;

function parseLine(line: string): ActivityEntry[] {
  try {
    return [activityEntry.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** A bounded record, per workspace, of calls, grants and config writes. */
export class ActivityLog {
  readonly #dataFolder: string;
  readonly #clock: Clock;
  #unwritten = new Map<string, ActivityEntry[]>();
  #cancelFlush?: Undo;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(dataFolder: string, clock: Clock) {
    this.#dataFolder = dataFolder;
    this.#clock = clock;
  }

  record(workspace: string, entry: Omit<ActivityEntry, 'at'>): void {
    const entries = this.#unwritten.get(workspace) ?? [];
    entries.push({ at: this.#clock.now(), ...entry });
    this.#unwritten.set(workspace, entries);
    this.#cancelFlush ??= this.#clock.after(BATCH_MS, () => void this.flush());
  }

  async list(workspace: string, source?: string): Promise<ActivityEntry[]> {
    await this.flush();
    const file = this.#file(workspace);
    const texts = await Promise.all(
      [`${file}.old`, file].map((name) => readFile(name, 'utf8').catch(() => '')),
    );
    return texts
      .flatMap((text) => text.split('\n').filter(Boolean))
      .flatMap(parseLine)
      .filter((entry) => source === undefined || entry.source === source)
      .slice(-LISTED)
      .reverse();
  }

  async flush(): Promise<void> {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    const batches = [...this.#unwritten];
    this.#unwritten = new Map();
    // A full disk must not fail the work that is being logged.
    this.#writing = this.#writing.then(() =>
      Promise.allSettled(batches.map((batch) => this.#append(...batch))),
    );
    await this.#writing;
  }

  async #append(workspace: string, entries: ActivityEntry[]): Promise<void> {
    const file = this.#file(workspace);
    await makePrivateFolder(path.dirname(file));
    const lines = entries.map((entry) => `${JSON.stringify({ version: FORMAT_VERSION, ...entry })}\n`);
    // The blank line ends one that a crash has torn, which would else take the next entry with it.
    await appendFile(file, `\n${lines.join('')}`, { mode: 0o600 });
    const isFull = async (): Promise<boolean> => (await stat(file)).size > ROTATE_BYTES;
    if (!(await isFull())) return;
    // Another process may have rotated it meanwhile, and its few new lines must not replace the history.
    await withLock(file, async () => (await isFull()) && rename(file, `${file}.old`));
  }

  #file(workspace: string): string {
    return path.join(workspaceDataFolder(this.#dataFolder, workspace), 'activity.jsonl');
  }
}
