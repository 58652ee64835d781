import { authTypeOf, fieldsOf, ROW_FIELDS } from '../../contract/draft-fields.ts';
import type { Draft, DraftField, ValueRow } from '../../contract/drafts.ts';
import { splitCommand } from '../command-line.ts';
import { invalid } from '../invalid.ts';

/** An empty allow list, and an empty scheme before a token, mean something. */
const MEANINGFUL_WHEN_EMPTY: DraftField[] = ['includeTools', 'operations', 'authScheme'];
const DEFAULTS: Partial<Record<DraftField, unknown>> = {
  enabled: true,
  required: false,
  authScheme: 'Bearer',
  startupTimeoutMs: 0,
  toolTimeoutMs: 0,
  callbackPort: 0,
};

function tidyRows(rows: ValueRow[]): ValueRow[] {
  return rows
    .filter(({ key, value, keep }) => key.trim() !== '' || value || keep)
    .map((row) => ({ ...row, key: row.key.trim() }));
}

function tidyValue(field: DraftField, given: Draft[DraftField]): unknown {
  const isRows = field === 'env' || field === 'headers';
  const value =
    typeof given === 'string' && field !== 'guide'
      ? given.trim()
      : isRows && given
        ? tidyRows(given as ValueRow[])
        : given;
  const isEmpty =
    typeof value === 'string' ? value.trim() === '' : Array.isArray(value) && value.length === 0;
  return value === DEFAULTS[field] || (isEmpty && !MEANINGFUL_WHEN_EMPTY.includes(field)) ? undefined : value;
}

/** Leaves out what is empty, a default, or hidden by the draft's transport and kind of auth. */
export function tidyDraft(given: Draft): Draft {
  const draft = { ...given, authType: authTypeOf(given) };
  const members = fieldsOf(draft).map((field) => [field, tidyValue(field, draft[field])]);
  return {
    name: draft.name,
    transport: draft.transport,
    ...Object.fromEntries(members.filter(([, value]) => value !== undefined)),
  };
}

/** No other tool splits a command line, so one that was typed whole is written apart. */
export function withCommandSplit(draft: Draft): Draft {
  if (!draft.command) return draft;
  const [command, ...args] = splitCommand(draft.command, draft.args ?? []);
  return splitCommand(command, args)[0] === command ? tidyDraft({ ...draft, command, args }) : draft;
}

export function checkDraft(draft: Draft): void {
  for (const field of ROW_FIELDS) {
    const seen = new Set<string>();
    for (const { key } of draft[field] ?? []) {
      const name = field === 'headers' ? key.toLowerCase() : key;
      if (seen.has(name)) throw invalid(`"${key}" is listed twice.`, { field });
      seen.add(name);
    }
  }
  for (const field of ['startupTimeoutMs', 'toolTimeoutMs'] as const) {
    if ((draft[field] ?? 0) < 0) throw invalid('A timeout cannot be negative.', { field });
  }
  if (draft.transport !== 'api' && (draft.authType === 'query' || draft.authType === 'basic')) {
    throw invalid('An MCP server takes a sign-in, a bearer token or headers.', { field: 'authType' });
  }
  if (draft.transport !== 'api' && draft.authType === 'header' && !draft.headerNames) {
    throw invalid('Name the header that carries the secret.', { field: 'headerNames' });
  }
}

/** A declaration that is written names its transport, so for a URL that came without one the path decides. */
export const remoteTransport = (url: string): 'http' | 'sse' => (/\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http');
