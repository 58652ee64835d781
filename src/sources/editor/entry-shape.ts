import { isDeepStrictEqual } from 'node:util';
import { digest } from '../../base/digest.ts';
import { ALL_FIELDS } from '../../contract/draft-fields.ts';
import type { Draft, DraftField, ValueRow } from '../../contract/drafts.ts';
import type { Dialect } from '../dialects/dialect.ts';
import { entryDialect } from '../dialects/entry-dialect.ts';
import { readCommand, readForwarded, readTransport } from '../dialects/entry.ts';
import { isTable, type Table, valueAt } from '../values.ts';
import { remoteTransport, tidyDraft } from './draft-fields.ts';
import {
  EntryWriter,
  type Existing,
  keysBeyond,
  lenientFields,
  readPlainFields,
  type Shape,
} from './layout.ts';

const reference = (name: string): string => `\${${name}}`;

/** The variable that a row of a Codex entry passes on whole, and the key of the entry that says so. */
export function forwardedBy(
  field: 'env' | 'headers',
  { key, value = '' }: ValueRow,
): { variable: string; bearer: boolean } | undefined {
  const [, bearer, variable] = /^(Bearer )?\$\{([^\s:?{}$=]+)\}$/.exec(value) ?? [];
  const fits =
    field === 'env' ? !bearer && variable === key : !bearer || key.toLowerCase() === 'authorization';
  return variable && fits ? { variable, bearer: Boolean(bearer) } : undefined;
}

function read(name: string, value: unknown, dialect: Dialect): Draft {
  const fields = lenientFields(value, dialect);
  const plain = readPlainFields(value, dialect, dialect);
  const { env, headers, bearer } = readForwarded(fields);
  const { transport, declared } = readTransport(fields, dialect);
  const merged = (...rows: ValueRow[]): ValueRow[] => [
    ...new Map(rows.map((row) => [row.key, row])).values(),
  ];
  return tidyDraft({
    name,
    transport: transport === 'http' && !declared ? remoteTransport(plain.url ?? '') : transport,
    ...plain,
    ...readCommand(fields),
    env: merged(...env.map((key) => ({ key, value: reference(key) })), ...(plain.env ?? [])),
    headers: merged(
      ...(plain.headers ?? []),
      ...Object.entries(headers).map(([key, variable]) => ({ key, value: reference(variable) })),
      ...(bearer ? [{ key: 'Authorization', value: `Bearer ${reference(bearer)}` }] : []),
    ),
  });
}

function writeRows(writer: EntryWriter, field: 'env' | 'headers', rows: ValueRow[], dialect: Dialect): void {
  const fields = lenientFields(writer.value, dialect);
  const { env, headers, bearer } = readForwarded(fields);
  const held = field === 'env' ? env : [...Object.keys(headers), ...(bearer ? ['Authorization'] : [])];
  const forwarded = rows.flatMap((row) => {
    const isLiteral = valueAt(fields.raw(field), [row.key]) === row.value;
    const by = !isLiteral && (dialect.name === 'codex' || held.includes(row.key)) && forwardedBy(field, row);
    return by ? [{ ...by, row }] : [];
  });
  writer.setRows(
    field,
    rows.filter((row) => !forwarded.some((entry) => entry.row === row)),
  );
  if (field === 'env') {
    const listed: unknown[] = Array.isArray(writer.value.env_vars) ? writer.value.env_vars : [];
    const items = forwarded.map(
      ({ variable }) => listed.find((item) => isTable(item) && item.name === variable) ?? variable,
    );
    return writer.put(['env_vars'], items.length > 0 ? items : undefined);
  }
  const named = forwarded.filter((entry) => !entry.bearer).map(({ row, variable }) => [row.key, variable]);
  writer.put(['env_http_headers'], named.length > 0 ? Object.fromEntries(named) : undefined);
  writer.put(['bearer_token_env_var'], forwarded.find((entry) => entry.bearer)?.variable);
}

function writeTransport(writer: EntryWriter, { transport }: Draft, dialect: Dialect): void {
  if (transport !== 'http') writer.put(['httpUrl'], undefined);
  // Only VS Code wants to be told that a command is stdio.
  const implied = transport === 'stdio' && dialect.name !== 'vscode' && !writer.pathOf('transport');
  writer.set('transport', dialect.writes.transport && !implied ? transport : undefined);
}

function write(
  draft: Draft,
  existing: Existing | undefined,
  dialect: Dialect,
): { value: Table; unexpressed: string[] } {
  const writer = new EntryWriter(existing?.value, dialect);
  const reshaped = !existing || existing.broken || existing.draft.transport !== draft.transport;
  if (reshaped) writeTransport(writer, draft, dialect);
  if (existing?.broken && dialect.name === 'codex') writer.put(['bearer_token'], undefined);
  for (const field of ALL_FIELDS) {
    const unchanged = isDeepStrictEqual(existing?.draft[field], draft[field]);
    if (unchanged && (!reshaped || (field === 'enabled' && !writer.pathOf(field)))) continue;
    if (field === 'env' || field === 'headers') writeRows(writer, field, draft[field] ?? [], dialect);
    else if (field === 'scopes' && dialect.name === 'claude') writer.set(field, draft.scopes?.join(' '));
    else if (field !== 'authType') writer.setPlain(field, draft);
    else if (draft.authType === 'bearer' || draft.authType === 'header') writer.unexpressed.push(field);
  }
  return writer;
}

/** An entry of a declaration file. */
export function entryShape(dialect: Dialect): Shape {
  const shown = [...ALL_FIELDS, 'transport', 'forwardedEnv', 'forwardedHeaders', 'bearerVariable'];
  return {
    id: digest(dialect),
    syntax: dialect.syntax,
    transports: dialect.name === 'codex' ? ['stdio', 'http'] : ['stdio', 'http', 'sse'],
    fields: [
      'name',
      'transport',
      ...ALL_FIELDS.filter((field) => field in dialect.writes),
    ] satisfies DraftField[],
    read: (name, value) => read(name, value, entryDialect(value, dialect)),
    otherKeys(value) {
      const { spellings } = entryDialect(value, dialect);
      return keysBeyond(
        value,
        shown.flatMap((field) => spellings[field] ?? []),
      );
    },
    write: (draft, existing) => write(draft, existing, entryDialect(existing?.value, dialect)),
  };
}
