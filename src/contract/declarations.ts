import * as z from 'zod';
import { failure, method, noOutput, transport, workspaceRef } from './common.ts';
import { draft, draftRef, entryRef, locationRef, openedEntry } from './drafts.ts';
import { dialectName, fileFormat } from './presets.ts';
import { approvalView } from './trust.ts';

export const location = locationRef.extend({
  kind: z.enum(['file', 'folder']),
  preset: z.string().optional(),
  format: fileFormat,
  dialect: dialectName.optional(),
  exists: z.boolean(),
  writable: z.boolean(),
  /** Exactly one is: the last used in this workspace, else the project file. */
  suggested: z.boolean(),
  transports: z.array(transport),
  /** The draft fields that it can express. */
  fields: z.array(draft.keyof()),
});
export type Location = z.infer<typeof location>;

export const openedDraft = z.object({
  draft,
  location: locationRef,
  original: openedEntry,
  /** Why the entry does not load. */
  problem: failure.optional(),
  /** Keys that the form does not show. An edit leaves them as they are. */
  otherKeys: z.array(z.string()),
});
export type OpenedDraft = z.infer<typeof openedDraft>;

/**
 * Without `original` it adds; with it, it edits, renames or moves, or copies when `keepOriginal` is set.
 *
 * Refusals leave every file as it was:
 * - DECLARATION_INVALID: `details.field` names the draft's field, unless the file itself is at fault.
 * - DECLARATION_CHANGED: the entry is no longer the version that was opened.
 * - DECLARATION_EXISTS: the location has that name; `overwrite` replaces it.
 * - DECLARATION_CONFLICT: `details.file` has a differing twin; rename, or move that one.
 * - DECLARATION_CONFIRM_REQUIRED: comments or `details.unexpressed` fields would go; `allowLossy` accepts that.
 * - FILE_NOT_WRITABLE
 */
export const saveRequest = draftRef.extend({
  keepOriginal: z.boolean().optional(),
  overwrite: z.boolean().optional(),
  allowLossy: z.boolean().optional(),
});
export type SaveRequest = z.infer<typeof saveRequest>;

export const fileDiff = locationRef.extend({
  change: z.enum(['create', 'edit', 'delete']),
  /** Changed lines with a little context, secrets masked. A `gap` stands for lines that are left out. */
  lines: z.array(z.object({ kind: z.enum(['same', 'added', 'removed', 'gap']), text: z.string() })),
});
export type FileDiff = z.infer<typeof fileDiff>;

export const preview = z.object({
  files: z.array(fileDiff),
  dropsComments: z.boolean(),
  /** Fields that the location cannot express. */
  unexpressed: z.array(z.string()),
  /** An entry of that name is there, so saving needs `overwrite`. */
  replaces: z.boolean(),
  /** The keys whose values go to the vault. */
  vaulted: z.array(z.string()),
  /** What *Save and connect* would approve, with the values that the form hides. Absent for a removal. */
  approval: approvalView.optional(),
});
export type Preview = z.infer<typeof preview>;

const removeRequest = workspaceRef.extend({
  /** Give the version if the entry was opened. */
  entry: entryRef.extend({ version: z.string().optional() }),
  allowLossy: z.boolean().optional(),
});
export type RemoveRequest = z.infer<typeof removeRequest>;

export const importApp = z.enum(['claude-desktop', 'claude-code', 'vscode', 'cursor', 'codex', 'gemini']);
export type ImportApp = z.infer<typeof importApp>;

export const importOrigin = z.discriminatedUnion('kind', [
  /** JSON, TOML, a URL, a command line or a curl line. */
  z.object({ kind: z.literal('paste'), text: z.string() }),
  z.object({ kind: z.literal('app'), app: importApp }),
  z.object({ kind: z.literal('craft'), folder: z.string().min(1) }),
]);
export type ImportOrigin = z.infer<typeof importOrigin>;

export const importCandidate = z.object({
  /** Stands for its content, so that what is imported is what was reviewed. */
  id: z.string(),
  name: z.string(),
  transport: transport.optional(),
  /** All that it would run and read. A later approval shows only placeholders for what goes to the vault. */
  approval: approvalView.optional(),
  /** The keys whose values go to the vault. */
  vaulted: z.array(z.string()),
  /** Where it will be written: the location asked for, or a folder source if only that can hold it. */
  location: locationRef,
  unexpressed: z.array(z.string()),
  /** Parts of a curl line's sign-in that the source will not send. */
  unsent: z.array(z.string()).optional(),
  nameTaken: z.boolean(),
  /** Why it cannot be imported. */
  problem: z.string().optional(),
});
export type ImportCandidate = z.infer<typeof importCandidate>;

const importRequest = workspaceRef.extend({ origin: importOrigin, location: locationRef });

export const declarationMethods = {
  'declarations.locations': method(workspaceRef, z.array(location)),
  /** Also opens an invalid or shadowed entry, as far as it can be read. */
  'declarations.read': method(workspaceRef.extend({ entry: entryRef }), openedDraft),
  /** Writes nothing. What `overwrite` or `allowLossy` would settle is reported, not refused. */
  'declarations.preview': method(saveRequest, preview),
  'declarations.save': method(
    /** `connect` makes it *Save and connect* for that session. Its fingerprint is that of the preview's approval. */
    saveRequest.extend({ connect: z.object({ sessionId: z.uuid(), fingerprint: z.string() }).optional() }),
    openedDraft.extend({ fingerprint: z.string() }),
  ),
  'declarations.previewRemove': method(removeRequest, preview),
  'declarations.remove': method(removeRequest, noOutput),

  /** Looks only at whether each application's user-level file exists. */
  'import.apps': method(
    z.object({}),
    z.array(z.object({ app: importApp, file: z.string(), found: z.boolean() })),
  ),
  'import.review': method(importRequest, z.array(importCandidate)),
  /** Grants nothing. Each pick succeeds or fails by itself. */
  'import.apply': method(
    importRequest.extend({ picks: z.array(z.object({ id: z.string(), name: z.string() })) }),
    z.array(z.object({ id: z.string(), error: failure.optional() })),
  ),
};

export const declarationEvents = {};
