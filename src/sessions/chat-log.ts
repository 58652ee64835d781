import { existsSync, fstatSync, readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { makePrivateFolder, notWritable } from '../base/files.ts';
import type { ChatPage } from '../contract/chat.ts';
import { SourcebayError } from '../contract/errors.ts';
import { itemsOf } from './items.ts';
import { linesBackward, NEWLINE } from './lines.ts';
import { callsOf, LOG_VERSION, logRecord } from './records.ts';
import type { CallResult, LogRecord, Placed, SavedState } from './records.ts';

const PAGE_ITEMS = 50;

interface Reading {
  /** The byte offset to read back from. */
  from?: number;
  /** Leaves out this position and those after it. */
  below?: number;
  onDamage?(): void;
}

/** A chat's append-only file. It is read from the end, so that the cost of opening does not grow with it. */
export class ChatLog {
  readonly file: string;
  #writes: Promise<unknown> = Promise.resolve();

  constructor(folder: string) {
    this.file = path.join(folder, 'chat.jsonl');
  }

  /** Resolves once the records are on disk, after all that were appended before them. */
  append(...records: LogRecord[]): Promise<void> {
    const text = records.map((record) => `${JSON.stringify({ version: LOG_VERSION, ...record })}\n`).join('');
    const written = this.#writes.then(() => this.#write(text));
    this.#writes = written.catch(() => undefined);
    return written;
  }

  async state(): Promise<SavedState | undefined> {
    for await (const { record } of this.#records({})) if (record.type === 'state') return record.state;
  }

  /** The chat as it stands, newest first, with each call's last known result. */
  async *entries(reading: Reading = {}): AsyncGenerator<Placed & { end: number }> {
    const results = new Map<string, CallResult>();
    let below = reading.below ?? Infinity;
    for await (const { record, end } of this.#records(reading)) {
      if (record.type === 'result' && !results.has(record.itemId)) results.set(record.itemId, record.result);
      if (record.type !== 'entry' || record.position >= below) continue;
      below = record.position;
      if (!record.entry) continue;
      for (const call of callsOf(record.entry)) call.result = results.get(call.itemId);
      yield { ...record.entry, position: below, end };
    }
  }

  async page({ from, below }: Reading = {}): Promise<ChatPage> {
    const page: ChatPage = { items: [], damagedLines: 0 };
    let shown = from === undefined;
    for await (const entry of this.entries({ from, below, onDamage: () => page.damagedLines++ })) {
      // A cursor ends with the oldest entry of the page before, whose position says what was replaced.
      if (shown) page.items.unshift(...itemsOf(entry));
      shown = true;
      if (page.items.length >= PAGE_ITEMS && entry.position > 0) return { ...page, before: entry.end };
    }
    return page;
  }

  /** What the model still needs, oldest first: back to where the last compaction's summary takes over. */
  async context(below?: number): Promise<Placed[]> {
    const entries: Placed[] = [];
    let keepFrom: number | undefined;
    for await (const entry of this.entries({ below })) {
      if (keepFrom !== undefined && entry.position < keepFrom) break;
      if (entry.kind === 'compaction') keepFrom ??= entry.keepFrom;
      entries.push(entry);
    }
    return entries.reverse();
  }

  async *#records({ from, onDamage }: Reading): AsyncGenerator<{ record: LogRecord; end: number }> {
    for await (const { text, end } of linesBackward(this.file, from)) {
      const record = this.#parse(text);
      if (record) yield { record, end };
      else onDamage?.();
    }
  }

  #parse(text: string): LogRecord | undefined {
    let line: { version?: number } | null;
    try {
      line = JSON.parse(text);
    } catch {
      return undefined;
    }
    if ((line?.version ?? 0) > LOG_VERSION) {
      throw new SourcebayError('STORE_TOO_NEW', `${this.file} needs a newer version of Sourcebay.`);
    }
    return logRecord.safeParse(line).data;
  }

  async #write(text: string): Promise<void> {
    try {
      if (!existsSync(this.file)) await makePrivateFolder(path.dirname(this.file));
      await using handle = await open(this.file, 'a+', 0o600);
      // A step of a chat waits for three of these writes, and handing so small a read to a thread costs more than it.
      const { size } = fstatSync(handle.fd);
      const last = Buffer.of(NEWLINE);
      if (size > 0) readSync(handle.fd, last, 0, 1, size - 1);
      // A line that a crash tore must not take the next one with it.
      await handle.appendFile(last[0] === NEWLINE ? text : `\n${text}`);
      await handle.datasync();
    } catch (error) {
      throw notWritable(this.file, error);
    }
  }
}
