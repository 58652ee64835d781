import type { FirstScreen } from '../contract/desktop.ts';
import { RecentWorkspaces } from '../host/recent-workspaces.ts';
import { openPreferences } from '../settings/preferences.ts';

/** What the host would answer once loaded. If it cannot be had, the page waits for the host, which says why. */
export function readFirstScreen(dataFolder: string, folder?: string): FirstScreen | undefined {
  try {
    const store = openPreferences(dataFolder);
    const { theme, language } = store.read();
    const workspace = new RecentWorkspaces(dataFolder, store).describe(folder);
    return { workspace, preferences: { theme, language } };
  } catch {
    return undefined;
  }
}
