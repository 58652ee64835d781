import { parseTree, type Node, type ParseError } from 'jsonc-parser';
import type { RowField } from '../../src/contract/draft-fields.ts';
import type { ValueRow } from '../../src/contract/drafts.ts';

/** Stands in JSON mode for a value that stays in its file. */
export const KEPT = '••••••••';

/** Variables or headers as the form holds them. While `json` is set, that text counts and not the rows. */
export interface ValueTable {
  rows: ValueRow[];
  json?: string;
}

export type TableProblem =
  | { code: 'badJson'; line: number; column: number }
  | { code: 'notObject' | 'keyMissing' }
  | { code: 'notText' | 'duplicateKey' | 'nothingKept'; key: string };

type TableResult = { rows: ValueRow[] } | { problem: TableProblem };

export function toJson(rows: ValueRow[]): string {
  return JSON.stringify(Object.fromEntries(rows.map((row) => [row.key, row.value ?? KEPT])), null, 2);
}

// A syntax tree, because JSON.parse drops the first of two equal keys without a word.
function fromJson(json: string, earlier: ValueRow[]): TableResult {
  if (!json.trim()) return { rows: [] };
  const errors: ParseError[] = [];
  const tree = parseTree(json, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const before = json.slice(0, error.offset);
    const column = before.length - before.lastIndexOf('\n');
    return { problem: { code: 'badJson', line: before.split('\n').length, column } };
  }
  if (tree?.type !== 'object') return { problem: { code: 'notObject' } };
  const rows: ValueRow[] = [];
  for (const [name, value] of (tree.children ?? []).map((property) => property.children as [Node, Node])) {
    const key: string = name.value;
    if (!['string', 'number', 'boolean'].includes(value.type)) return { problem: { code: 'notText', key } };
    const before = earlier.find((row) => row.key === key);
    if (value.value !== KEPT) {
      const text =
        value.type === 'string' ? value.value : json.slice(value.offset, value.offset + value.length);
      rows.push({ ...before, key, value: text });
    } else if (before) rows.push(before);
    else return { problem: { code: 'nothingKept', key } };
  }
  return { rows };
}

/** The rows to save, without blank ones. Header names are the same in any case. */
export function readTable(table: ValueTable, field: RowField): TableResult {
  const read = table.json === undefined ? table : fromJson(table.json, table.rows);
  if ('problem' in read) return read;
  const rows = read.rows
    .map((row) => ({ ...row, key: row.key.trim() }))
    .filter((row) => row.key !== '' || row.value !== '');
  const seen = new Set<string>();
  for (const { key } of rows) {
    if (!key) return { problem: { code: 'keyMissing' } };
    const identity = field === 'headers' ? key.toLowerCase() : key;
    if (seen.has(identity)) return { problem: { code: 'duplicateKey', key } };
    seen.add(identity);
  }
  return { rows: rows.map(({ keep, ...row }) => (row.value === undefined ? { ...row, keep } : row)) };
}

/** Each kept row remembers its key in the file, so that it can be renamed without its value being known. */
export function toTable(rows: ValueRow[] = []): ValueTable {
  return { rows: rows.map((row) => (row.value === undefined ? { keep: row.key, ...row } : row)) };
}
