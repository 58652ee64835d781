import path from 'node:path';
import { homeFolder } from '../../base/data-folder.ts';
import type { ImportCandidate, ImportOrigin, Location } from '../../contract/declarations.ts';
import type { LocationRef } from '../../contract/drafts.ts';
import type { Failure } from '../../contract/errors.ts';
import { isCurl, parseCurl } from '../../servers/api/curl.ts';
import type { Save } from '../../sources/editor/declaration-editor.ts';
import { foundInCraftWorkspace } from '../../sources/import/craft-workspace.ts';
import type { Found } from '../../sources/import/found.ts';
import { barePaste, foundInPaste } from '../../sources/import/paste.ts';
import { candidateId, importSave, locationFor, reviewFound } from '../../sources/import/review.ts';
import { foundInApp } from '../../sources/import/user-files.ts';
import type { HostCore } from '../core.ts';
import { DeclarationWrites } from './writes.ts';

export interface ImportRequest {
  workspace: string;
  origin: ImportOrigin;
  location: LocationRef;
}

function find(core: HostCore, { workspace, origin }: ImportRequest): Found[] {
  if (origin.kind === 'app') return foundInApp(origin.app, core.environment(), workspace);
  if (origin.kind === 'craft') {
    return foundInCraftWorkspace(
      path.resolve(
        workspace,
        origin.folder.trim().replace(/^~(?=[/\\]|$)/, () => homeFolder(core.env)),
      ),
    );
  }
  const text = barePaste(origin.text);
  if (!isCurl(text)) return foundInPaste(text);
  const { draft, credential = [], unsent } = parseCurl(text);
  return [
    {
      draft,
      unsent,
      secrets: credential.map(({ name, value }) => ({ kind: 'field', name, value, label: name })),
    },
  ];
}

function placed(
  core: HostCore,
  request: ImportRequest,
  { editor }: DeclarationWrites,
): Map<string, { found: Found; location: Location }> {
  const locations = editor.locations();
  return new Map(
    find(core, request).map((found) => [
      candidateId(found),
      { found, location: locationFor(found, request.location, locations) },
    ]),
  );
}

export function reviewImport(core: HostCore, request: ImportRequest): ImportCandidate[] {
  const writes = new DeclarationWrites(core, request.workspace);
  const { sources, problems } = core.sources.workspace(request.workspace).catalog();
  const taken = new Set([...sources, ...problems].flatMap(({ name }) => name ?? []));
  return [...placed(core, request, writes).values()].map(({ found, location }) => {
    const candidate = reviewFound(found, location, (save) => writes.preview(save), taken);
    if (!candidate.problem) taken.add(candidate.name);
    return candidate;
  });
}

export async function applyImport(
  core: HostCore,
  request: ImportRequest,
  picks: { id: string; name: string }[],
): Promise<{ id: string; error?: Failure }[]> {
  const writes = new DeclarationWrites(core, request.workspace);
  const candidates = placed(core, request, writes);
  const planned = picks.map(({ id, name }): { id: string; save?: Save; error?: Failure } => {
    const candidate = candidates.get(id);
    if (!candidate) {
      const message = `${name} changed after it was reviewed. Review it again.`;
      return { id, error: { code: 'DECLARATION_CHANGED', message } };
    }
    const { found, location } = candidate;
    if (found.problem) return { id, error: { code: 'DECLARATION_INVALID', message: found.problem } };
    return { id, save: importSave(found, name, location) };
  });
  const refusals = await writes.addAll(planned.flatMap(({ save }) => save ?? []));
  return planned.map(({ id, save, error }) => ({ id, error: save ? refusals.get(save) : error }));
}
