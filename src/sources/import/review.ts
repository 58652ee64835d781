import { isDeepStrictEqual } from 'node:util';
import { digest } from '../../base/digest.ts';
import type { ImportCandidate, Location, Preview } from '../../contract/declarations.ts';
import type { Draft, LocationRef, ValueRow } from '../../contract/drafts.ts';
import { messageOf } from '../../contract/errors.ts';
import type { Save } from '../editor/declaration-editor.ts';
import { mapInlineSecrets } from '../editor/masking.ts';
import { holdsSecret } from '../editor/vaulting.ts';
import type { Found } from './found.ts';

export const candidateId = ({ draft, imported, secrets }: Found): string =>
  digest([draft, imported?.value, secrets]);

/** The save that imports a source: its literal secrets go to the vault, and placeholders stand for them. */
export function importSave(
  { draft, imported, secrets }: Found,
  name: string,
  { scope, file }: Location,
): Save {
  const mark = (row: ValueRow): ValueRow => ({ ...row, vault: holdsSecret(row) });
  return {
    draft: { ...draft, name, env: draft.env?.map(mark), headers: draft.headers?.map(mark) },
    location: { scope, file },
    imported,
    secrets,
    vaultInline: true,
    allowLossy: true,
  };
}

const hasInlineSecret = (draft: Draft): boolean =>
  !isDeepStrictEqual(
    mapInlineSecrets(draft, () => ''),
    mapInlineSecrets(draft, (secret) => secret),
  );

/** The location that was asked for if it can hold the source, else the nearest in that scope that can. */
export function locationFor({ draft, imported }: Found, asked: LocationRef, locations: Location[]): Location {
  const inScope = locations
    .filter(({ scope }) => scope === asked.scope)
    .toSorted((left, right) => Number(right.file === asked.file) - Number(left.file === asked.file));
  const holds = ({ kind, transports, dialect }: Location): boolean =>
    transports.includes(draft.transport) &&
    (imported?.folder ? kind === 'folder' : dialect !== 'codex' || !hasInlineSecret(draft));
  return inScope.find(holds) ?? (inScope.find(({ kind }) => kind === 'folder') as Location);
}

export function reviewFound(
  found: Found,
  location: Location,
  preview: (save: Save) => Preview,
  taken: Set<string>,
): ImportCandidate {
  const { draft, problem, dropped = [], unsent } = found;
  const id = candidateId(found);
  const nameTaken = taken.has(draft.name);
  const candidate = {
    id,
    name: draft.name,
    location: { scope: location.scope, file: location.file },
    nameTaken,
  };
  try {
    if (problem) throw new Error(problem);
    const { vaulted, unexpressed, approval } = preview(
      importSave(found, nameTaken ? `${draft.name}-${id.slice(0, 4)}` : draft.name, location),
    );
    return {
      ...candidate,
      transport: draft.transport,
      approval,
      unsent,
      vaulted,
      unexpressed: [...dropped, ...unexpressed],
    };
  } catch (error) {
    return { ...candidate, vaulted: [], unexpressed: [], problem: messageOf(error) };
  }
}
