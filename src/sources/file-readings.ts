import { statSync } from 'node:fs';
import path from 'node:path';
import type { FileFormat } from '../contract/presets.ts';
import { parseText } from './formats/parse.ts';
import type { ParsedText } from './formats/tree.ts';
import type { Problem } from './model.ts';
import { readText, realPathInside } from './project-files.ts';
import { problemOf, type Reading } from './reading.ts';

/** A program that saves a file empties it first. It counts as really empty after this long. */
const SETTLING_MS = 400;

export interface ReadableFile {
  /** Tells apart the ways in which several presets read one file. */
  variant?: string;
  root: string;
  where: Pick<Problem, 'scope' | 'file' | 'name'>;
  format: FileFormat;
  /** Changes whenever the reading could. */
  stamp: string;
  read(parsed: ParsedText): Reading;
}

const prefixOf = ({ scope, file }: ReadableFile['where']): string => `${scope}\0${file}\0`;

function isJustEmptied(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.size === 0 && Math.abs(Date.now() - stats.mtimeMs) < SETTLING_MS;
}

/** Reads a file again only when it has changed, and keeps its last good state while it is broken. */
export class FileReadings {
  readonly #known = new Map<string, { stamp: string; reading: Reading; good?: Reading }>();

  /** `settling` asks for another look, even if the file stays as it is. */
  get({ variant = '', root, where, format, stamp, read }: ReadableFile): Reading & { settling?: boolean } {
    const key = prefixOf(where) + variant;
    const known = this.#known.get(key);
    if (known?.stamp === stamp) return known.reading;
    let reading: Reading;
    let good = known?.good;
    try {
      const text = stamp === 'absent' ? undefined : readText(realPathInside(root, where.file));
      if (text === '' && known && good && isJustEmptied(path.join(root, where.file)))
        return { ...known.reading, settling: true };
      reading = good = text === undefined ? { sources: [], problems: [] } : read(parseText(text, format));
    } catch (error) {
      const problem = problemOf(error, where);
      if (good?.sources.length) problem.message += ' What it declared before is still in use.';
      reading = {
        sources: good?.sources ?? [],
        problems: [problem, ...(good?.problems.filter(({ required }) => required) ?? [])],
      };
    }
    this.#known.set(key, { stamp, reading, good });
    return reading;
  }

  forget(where: ReadableFile['where']): void {
    for (const key of this.#known.keys()) if (key.startsWith(prefixOf(where))) this.#known.delete(key);
  }
}
