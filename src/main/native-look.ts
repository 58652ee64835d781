import { app, Menu, nativeTheme } from 'electron';
import type { HostClient } from '../contract/index.ts';
import type { AppWindow } from './app-window.ts';
import { menuLabels } from './menu-labels.ts';
import { applicationMenu, showContextMenu } from './menu.ts';

/** Gives a function that brings the menus and the window's frame in line with the host in use. */
export function nativeLook(
  window: AppWindow,
  request: HostClient['request'],
  dataFolder: string,
): () => Promise<void> {
  let labels = menuLabels(app.getLocale());
  let shown: string | undefined;
  window.contextMenu.on((target) => showContextMenu(labels, target));

  return async () => {
    // A host that does not answer must not leave the app without Copy, Paste and Quit.
    const [preferences, recent] = await Promise.all([
      request('preferences.get', {}).catch(() => undefined),
      request('workspaces.recent', {}).catch(() => []),
    ]);
    const content = JSON.stringify([preferences, recent]);
    if (content === shown) return;
    shown = content;
    const language = preferences?.language ?? 'system';
    labels = menuLabels(language === 'system' ? app.getLocale() : language);
    if (preferences) nativeTheme.themeSource = preferences.theme;
    Menu.setApplicationMenu(
      applicationMenu({ labels, recent, dataFolder, run: (command) => window.run(command) }),
    );
  };
}
