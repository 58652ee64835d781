import path from 'node:path';
import * as z from 'zod';
import { JsonStore } from '../base/json-store.ts';
import { presetSettings } from '../contract/presets.ts';

const grant = z.object({
  name: z.string(),
  fingerprint: z.string(),
  /** What was shown, secrets masked, so that a later change can be shown as a difference. */
  lines: z.array(z.string()),
});
export type Grant = z.infer<typeof grant>;

const toolRef = z.object({ source: z.string(), tool: z.string() });
const names = z.array(z.string()).default([]);

const allowance = z.object({
  workspace: z.string(),
  allowMcp: z.array(grant).default([]),
  /** `definition` is a hash of what was approved, so the permission lapses when the tool changes. */
  allowTools: z.array(toolRef.extend({ definition: z.string() })).default([]),
  offTools: z.array(toolRef).default([]),
  /** Fingerprints that appeared while an agent was writing. Only a grant of their own lets them run. */
  held: names,
  offByDefault: names,
  perSession: names,
  keepRunning: names,
  pickedTwins: z.array(z.object({ name: z.string(), file: z.string() })).default([]),
  localMcpEnabled: z.boolean().default(true),
});
export type Allowance = z.infer<typeof allowance>;

const settings = z.object({
  presets: presetSettings.prefault({}),
  trustMode: z.enum(['manual', 'all']).default('manual'),
  trustedWorkspaces: names,
  workspaceAllowances: z.array(allowance).default([]),
  /** A personal source is offered in every workspace, so it is approved once for all of them. */
  personalGrants: z.array(grant).default([]),
});
export type Settings = z.infer<typeof settings>;
export type SettingsStore = JsonStore<Settings>;

export function openSettings(dataFolder: string): SettingsStore {
  return new JsonStore(path.join(dataFolder, 'settings.json'), 1, settings);
}

const NOTHING_ALLOWED = allowance.parse({ workspace: '' });

export function allowanceOf(current: Settings, workspace: string): Allowance {
  return (
    current.workspaceAllowances.find((entry) => entry.workspace === workspace) ?? {
      ...NOTHING_ALLOWED,
      workspace,
    }
  );
}

/** The workspace's allowance inside a draft, added if it has none yet. */
export function editableAllowance(draft: Settings, workspace: string): Allowance {
  const entry = allowanceOf(draft, workspace);
  if (draft.workspaceAllowances.includes(entry)) return entry;
  const added = structuredClone(entry);
  draft.workspaceAllowances.push(added);
  return added;
}

/** These declarations need an approval of their own, even in a trusted workspace. */
export function holdDeclarations(draft: Settings, workspace: string, fingerprints: string[]): void {
  const entry = editableAllowance(draft, workspace);
  entry.held = [...new Set([...entry.held, ...fingerprints])];
}

/** Trusting is a fresh look at everything that is declared, so it also lifts the holds on an agent's edits. */
export function setWorkspaceTrust(draft: Settings, workspace: string, trusted: boolean): void {
  draft.trustedWorkspaces = draft.trustedWorkspaces.filter((folder) => folder !== workspace);
  if (!trusted) return;
  draft.trustedWorkspaces.push(workspace);
  allowanceOf(draft, workspace).held = [];
}
