import { isDeepStrictEqual } from 'node:util';
import type { Transport } from '../../contract/common.ts';
import type { Draft, DraftField, ValueRow } from '../../contract/drafts.ts';
import { millisecondsPerUnit, isOffSwitch, readRules } from '../dialects/entry.ts';
import type { Dialect } from '../dialects/dialect.ts';
import { Fields } from '../fields.ts';
import type { Syntax } from '../template.ts';
import { isTable, type Path, type Table, valueAt, withValue } from '../values.ts';

/** Where an entry's fields are looked for, and where they are written. */
export interface Layout {
  spellings: Partial<Record<string, readonly Path[]>>;
  writes: Partial<Record<string, Path>>;
}

/** An entry as it stands in its file, and as a draft with nothing masked. */
export interface Existing {
  value: unknown;
  draft: Draft;
  /** It does not load, so keys that the draft could not read are cleared as well. */
  broken: boolean;
}

/** How one kind of place holds a source: an entry of some dialect, or a folder's config. */
export interface Shape {
  /** Equal for shapes that read an entry alike, so that a copy can keep unknown keys. */
  id: string;
  syntax: Syntax;
  transports: Transport[];
  fields: DraftField[];
  read(name: string, value: unknown): Draft;
  /** Keys that no field of the draft stands for. */
  otherKeys(value: unknown): string[];
  write(draft: Draft, existing?: Existing): { value: Table; unexpressed: string[] };
}

export const lenientFields = (value: unknown, layout?: Layout): Fields =>
  new Fields(value, layout?.spellings, () => undefined);

const rowsOf = (table: Record<string, string> = {}): ValueRow[] =>
  Object.entries(table).map(([key, value]) => ({ key, value }));

const TEXTS = [
  'description',
  'cwd',
  'envFile',
  'url',
  'clientId',
  'authorizationUrl',
  'tokenUrl',
  'queryParam',
  'authScheme',
  'oauthService',
  'openapi',
  'testPath',
  'path',
  'icon',
];

/** The fields that every shape holds in the same way. */
export function readPlainFields(value: unknown, layout: Layout, dialect?: Dialect): Partial<Draft> {
  const fields = lenientFields(value, layout);
  const each = (names: string[], read: (field: string) => unknown): Table =>
    Object.fromEntries(names.filter((field) => layout.spellings[field]).map((field) => [field, read(field)]));
  return {
    ...readRules(fields, dialect),
    ...each(TEXTS, (field) => fields.text(field)),
    ...each(['scopes'], (field) => fields.words(field)),
    ...each(['operations', 'readOperations'], (field) => fields.list(field)),
    ...each(['callbackPort'], (field) => fields.number(field)),
    ...each(['env', 'headers'], (field) => rowsOf(fields.table(field))),
  };
}

/** The entry's keys, a block's by their dot path, that none of these paths covers. */
export function keysBeyond(value: unknown, covered: readonly Path[], prefix: Path = []): string[] {
  return Object.entries(isTable(value) ? value : {}).flatMap(([key, member]) => {
    const below = covered.filter((path) => path[prefix.length] === key);
    if (member === null || below.some((path) => path.length === prefix.length + 1)) return [];
    return below.length > 0 && isTable(member)
      ? keysBeyond(member, below, [...prefix, key])
      : [[...prefix, key].join('.')];
  });
}

/** Writes changed fields into an entry, each where the entry already has it. */
export class EntryWriter {
  value: Table;
  readonly unexpressed: string[] = [];
  readonly #layout: Layout;

  constructor(value: unknown, layout: Layout) {
    this.value = isTable(value) ? value : {};
    this.#layout = layout;
  }

  pathOf(field: string): Path | undefined {
    return this.#layout.spellings[field] && lenientFields(this.value, this.#layout).pathOf(field);
  }

  /** A table that loses its last key goes too. */
  put(path: Path, value: unknown): void {
    if (value === undefined && valueAt(this.value, path) === undefined) return;
    this.value = withValue(this.value, path, value) as Table;
    const parent = path.slice(0, -1);
    if (parent.length > 0 && isDeepStrictEqual(valueAt(this.value, parent), {})) this.put(parent, undefined);
  }

  set(field: string, value: unknown): void {
    if (value === undefined)
      return this.#layout.spellings[field]?.forEach((path) => this.put(path, undefined));
    const path = this.pathOf(field) ?? this.#layout.writes[field];
    if (path) this.put(path, value);
    else this.unexpressed.push(field);
  }

  /** Rows that stay the same are left as they are, so a number stays a number. */
  setRows(field: string, rows: ValueRow[] = []): void {
    const path = this.pathOf(field);
    const held = path && valueAt(this.value, path);
    const wanted = new Map(rows.map(({ key, value = '' }) => [key, value]));
    const kept = Object.entries(isTable(held) ? held : {}).filter(([key, value]) =>
      value === null ? !wanted.has(key) : wanted.get(key) === String(value),
    );
    const table = { ...Object.fromEntries(wanted), ...Object.fromEntries(kept) };
    this.set(field, rows.length > 0 ? table : undefined);
  }

  setCommand({ command, args }: Draft): void {
    const path = this.pathOf('args');
    const held = path && valueAt(this.value, path);
    const asWritten = new Map((Array.isArray(held) ? held : []).map((item) => [String(item), item]));
    this.set('command', command);
    if (args || !isDeepStrictEqual(held, []))
      this.set(
        'args',
        args?.map((item) => asWritten.get(item) ?? item),
      );
  }

  setPlain(field: DraftField, draft: Draft): void {
    const value = draft[field];
    const path = this.pathOf(field) ?? this.#layout.writes[field];
    if (field === 'command' || field === 'args') return this.setCommand(draft);
    if (field === 'env' || field === 'headers') return this.setRows(field, draft[field]);
    if (field === 'enabled' && path && (value === false || this.pathOf(field))) {
      if (value !== false && this.value.disabled === true) this.put(['disabled'], false);
      return this.put(path, (value === false) === isOffSwitch(path));
    }
    if (field.endsWith('TimeoutMs') && path && typeof value === 'number') {
      return this.put(
        path,
        value / millisecondsPerUnit(lenientFields(withValue(this.value, path, value / 1000)), path),
      );
    }
    this.set(field, value);
  }
}
