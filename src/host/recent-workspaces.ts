import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { isFolder, realWorkspace } from '../base/workspace-path.ts';
import type { WorkspaceView } from '../contract/workspaces.ts';
import type { openPreferences } from '../settings/preferences.ts';

const LIMIT = 12;

/** It needs nothing else of the host, so the desktop app can name its first workspace before that has loaded. */
export class RecentWorkspaces {
  readonly #dataFolder: string;
  readonly #store: ReturnType<typeof openPreferences>;

  constructor(dataFolder: string, store: ReturnType<typeof openPreferences>) {
    this.#dataFolder = dataFolder;
    this.#store = store;
  }

  /** With no folder: the one opened last, else the default workspace. */
  describe(folder?: string): WorkspaceView {
    const fallback = this.#defaultWorkspace();
    const workspace = realWorkspace(folder ?? this.#store.read().recentWorkspaces.find(isFolder) ?? fallback);
    return { workspace, name: path.basename(workspace) || workspace, isDefault: workspace === fallback };
  }

  list(): WorkspaceView[] {
    const folders = [...this.#store.read().recentWorkspaces.filter(isFolder), this.#defaultWorkspace()];
    return [...new Set(folders)].map((folder) => this.describe(folder));
  }

  async remember(workspace: string): Promise<void> {
    if (this.#store.read().recentWorkspaces[0] === workspace) return;
    await this.#store.update((draft) => {
      draft.recentWorkspaces = [...new Set([workspace, ...draft.recentWorkspaces])].slice(0, LIMIT);
    });
  }

  async forget(workspace: string): Promise<void> {
    // A folder that has since become a link is listed by its new real path.
    const isOther = (folder: string): boolean =>
      folder !== workspace && !(isFolder(folder) && realWorkspace(folder) === workspace);
    await this.#store.update((draft) => {
      draft.recentWorkspaces = draft.recentWorkspaces.filter(isOther);
    });
  }

  #defaultWorkspace(): string {
    const folder = path.join(this.#dataFolder, 'default-workspace');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return realWorkspace(folder);
  }
}
