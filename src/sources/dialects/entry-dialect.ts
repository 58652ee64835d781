import { isDeepStrictEqual } from 'node:util';
import { Fields } from '../fields.ts';
import { isTable, mapValues, type Path, valueAt } from '../values.ts';
import type { Dialect } from './dialect.ts';

/** Everyday words that some client reads. In another's file they are only a note unless they have that shape. */
const BORROWED = new Map<string, (value: unknown) => boolean>([
  ['environment', isTable],
  ['transport', (value) => typeof value === 'string'],
  ['required', (value) => typeof value !== 'object' && /^(true|false)$/i.test(String(value))],
  ['timeout', (value) => typeof value !== 'object' && Number(value) >= 0],
  ['scopes', (value) => !isTable(value)],
]);

export function launches(entry: unknown, { spellings }: Dialect): boolean {
  return ['command', 'url'].some((field) => new Fields(entry, spellings).pathOf(field));
}

/** The dialect as this entry uses it: without its notes, and under `config` where VS Code's gallery put it there. */
export function entryDialect(entry: unknown, dialect: Dialect): Dialect {
  const nested = !launches(entry, dialect) && launches(valueAt(entry, ['config']), dialect);
  if (!nested && !(isTable(entry) && Object.keys(entry).some((key) => BORROWED.has(key)))) return dialect;
  const placed = (path: Path): Path => (nested ? ['config', ...path] : path);
  const isNote = (field: string, path: Path): boolean => {
    const value = valueAt(entry, placed(path)) ?? undefined;
    const fits = BORROWED.get(path.join('.'));
    return (
      value !== undefined &&
      fits?.(value) === false &&
      !isDeepStrictEqual(path, valueAt(dialect.writes, [field]))
    );
  };
  return {
    ...dialect,
    spellings: mapValues(dialect.spellings, (paths, field) =>
      paths.filter((path) => !isNote(field, path)).map(placed),
    ),
    writes: mapValues(dialect.writes, placed),
  };
}
