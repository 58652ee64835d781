import type { EntryRef } from '../../src/contract/drafts.ts';
import type { ToolView } from '../../src/contract/tools.ts';
import { matchesWords } from '../ui/matches-words.ts';
import type { RowState, SourceRow } from '../../src/contract/status.ts';

const PICKED: RowState[] = ['connected', 'standby', 'pending', 'reconnecting', 'needs_auth', 'failed'];

/** A row of a source that loaded, which the host knows by its name. */
export type LoadedRow = SourceRow & { name: string };

/** What a row that needs credentials lacks. */
export function lackOf({ needs, error }: SourceRow): 'value' | 'key' | 'signIn' {
  if (needs.length > 0) return 'value';
  return error?.details?.question === 'credential' ? 'key' : 'signIn';
}

/** Every folder source has the same file name, which would only crowd out the folder's. */
export const originOf = ({ file, state }: SourceRow): string | undefined =>
  state === 'invalid' ? file : file?.replace(/^(sources\/[^/]+)\/config\.json$/, '$1');

export const titleOf = (row: SourceRow): string => row.name ?? row.file ?? row.key;

export const isLoaded = (row: SourceRow): row is LoadedRow =>
  row.name !== undefined && row.state !== 'invalid';

/** This session uses it, or is trying to. */
export const isPicked = (row: SourceRow): boolean => PICKED.includes(row.state);

export const isConnectable = (row: SourceRow): row is LoadedRow =>
  isLoaded(row) &&
  !isPicked(row) &&
  row.offReason !== 'disabled' &&
  row.error?.code !== 'LOCAL_SERVERS_FORBIDDEN';

/** Absent for the built-in source and for a file that cannot be read. */
export function entryOf({ scope, file, name }: SourceRow): EntryRef | undefined {
  return scope === 'builtin' || file === undefined || name === undefined ? undefined : { scope, file, name };
}

export function isSameEntry(left: EntryRef | undefined, right: EntryRef): boolean {
  return left?.scope === right.scope && left.file === right.file && left.name === right.name;
}

export const keyOfRow = (row: SourceRow): string => row.key;

export const filterTools = (tools: ToolView[], filter: string): ToolView[] =>
  tools.filter(({ tool, description }) => matchesWords(`${tool} ${description}`, filter));
