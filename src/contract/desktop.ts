import * as z from 'zod';
import { method, noInput, noOutput } from './common.ts';
import type { Preferences, WorkspaceView } from './workspaces.ts';

const draftQuestion = z.object({
  title: z.string(),
  description: z.string(),
  confirmLabel: z.string(),
  cancelLabel: z.string(),
});
export type DraftQuestion = z.infer<typeof draftQuestion>;

/** The answer to `desktop.firstScreen`, which the app gives once, before its host has loaded. */
export interface FirstScreen {
  workspace: WorkspaceView;
  preferences: Preferences;
}

/** What the page asks of the desktop app itself. These never travel to a headless host. */
export const desktopMethods = {
  /** The page is listening: commands that waited for it, and the connection's state, are sent now. */
  'desktop.ready': method(noInput, noOutput),
  'desktop.pickFolder': method(noInput, z.string().optional()),
  'desktop.openExternal': method(z.object({ url: z.string() }), noOutput),
  'desktop.revealFile': method(z.object({ path: z.string() }), noOutput),
  /** False if the user cancelled. */
  'desktop.saveFile': method(z.object({ name: z.string(), content: z.string() }), z.boolean()),
  /** Answers when the notification goes away: true if it was clicked. */
  'desktop.notify': method(z.object({ title: z.string(), body: z.string() }), z.boolean()),
  /** While there is a question, closing the window and quitting ask it first. */
  'desktop.guardDraft': method(z.object({ question: draftQuestion.optional() }), noOutput),
  /** Checks the address and token, then reloads the window on that host. */
  'desktop.attach': method(z.object({ address: z.string(), token: z.string() }), noOutput),
  'desktop.detach': method(noInput, noOutput),
};

export type DesktopMethodName = keyof typeof desktopMethods;
export type DesktopInput<Name extends DesktopMethodName> = z.input<(typeof desktopMethods)[Name]['input']>;
export type DesktopOutput<Name extends DesktopMethodName> = z.output<(typeof desktopMethods)[Name]['output']>;
