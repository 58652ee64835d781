import { create } from 'zustand';
import type { SessionRef } from '../../src/contract/common.ts';
import { type Failure, toFailure } from '../../src/contract/errors.ts';
import type { WorkspaceView } from '../../src/contract/workspaces.ts';
import { desktop, host } from '../bridge/index.ts';
import { toastError } from '../ui/Toast.tsx';
import { randomId } from '../ui/random-id.ts';

export const SETTINGS_PAGES = ['general', 'models', 'sources', 'security', 'host', 'presets'] as const;
export type SettingsPageName = (typeof SETTINGS_PAGES)[number];

interface Navigation {
  /** These two are absent only until the host first answers, and no screen is drawn before that. */
  workspace?: WorkspaceView;
  session?: SessionRef;
  /** Why there is no workspace yet. */
  failure?: Failure;
  /** The chat was started here, rather than opened from the list. */
  isNew: boolean;
  /** The message that a search led to. */
  soughtItem?: string;
  /** The settings page on show, if any. */
  settings?: SettingsPageName;
  dialog?: 'palette' | 'search' | 'folders' | 'add-model';
  sidebar: boolean;
}

/** Where the sidebar covers the chat instead of standing beside it. A window that is still opening has no width. */
const narrow = matchMedia('(0px < width < 600px)');

export const useNavigation = create<Navigation>(() => ({ isNew: true, sidebar: !narrow.matches }));
narrow.addEventListener('change', () => useNavigation.setState({ sidebar: !narrow.matches }));

export const useWorkspace = (): WorkspaceView => useNavigation((state) => state.workspace as WorkspaceView);
export const useSession = (): SessionRef => useNavigation((state) => state.session as SessionRef);

function show(next: Partial<Navigation>): void {
  useNavigation.setState({
    settings: undefined,
    soughtItem: undefined,
    ...(narrow.matches && { sidebar: false }),
    ...next,
  });
}

export const openSettings = (settings: SettingsPageName = 'general'): void => show({ settings });
export const closeSettings = (): void => show({});
export const openDialog = (dialog: Navigation['dialog']): void => useNavigation.setState({ dialog });
export const closeDialog = (): void => openDialog(undefined);
export const toggleSidebar = (): void => useNavigation.setState(({ sidebar }) => ({ sidebar: !sidebar }));

export function uncoverChat(): void {
  if (narrow.matches) useNavigation.setState({ sidebar: false });
}

export function startChat(workspace = useNavigation.getState().workspace): void {
  if (workspace)
    show({ workspace, session: { workspace: workspace.workspace, sessionId: randomId() }, isNew: true });
}

export async function openChat(
  { workspace: path, sessionId }: SessionRef,
  soughtItem?: string,
): Promise<void> {
  const current = useNavigation.getState();
  if (current.session?.sessionId === sessionId) return show({ soughtItem });
  const workspace =
    current.workspace?.workspace === path
      ? current.workspace
      : await host.request('workspaces.open', { path });
  show({ workspace, session: { workspace: path, sessionId }, isNew: false, soughtItem });
}

let opening: Promise<void> | undefined;

export function openWorkspace(path: string): Promise<void> {
  return (opening = host.request('workspaces.open', { path }).then(startChat, toastError));
}

/** The workspace used last, unless a folder was named at launch. */
export async function openFirstWorkspace(): Promise<void> {
  try {
    const last = await host.request('workspaces.open', {});
    await opening;
    if (!useNavigation.getState().workspace) startChat(last);
  } catch (error) {
    useNavigation.setState({ failure: toFailure(error) });
  }
}

export async function chooseFolder(): Promise<void> {
  if (!desktop.pickFolder) return openDialog('folders');
  const path = await desktop.pickFolder();
  if (path) await openWorkspace(path);
}
