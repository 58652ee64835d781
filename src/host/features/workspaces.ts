import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { homeFolder } from '../../base/data-folder.ts';
import { isFolder, realWorkspace } from '../../base/workspace-path.ts';
import { preferences, type workspaceMethods } from '../../contract/workspaces.ts';
import { openPreferences } from '../../settings/preferences.ts';
import type { Feature, HostCore } from '../core.ts';
import { RecentWorkspaces } from '../recent-workspaces.ts';

export function workspaceFeature(core: HostCore): Feature<typeof workspaceMethods> {
  const store = openPreferences(core.dataFolder);
  const recent = new RecentWorkspaces(core.dataFolder, store);
  return {
    handlers: {
      'workspaces.open': async (input) => {
        const view = recent.describe(input.path);
        // A list of recent folders that cannot be written is no reason to keep one shut.
        if (input.path) await recent.remember(view.workspace).catch(() => undefined);
        return view;
      },
      'workspaces.recent': () => recent.list(),
      'workspaces.forget': (input) => recent.forget(input.path),
      'workspaces.browse': async (input) => {
        const folder = realWorkspace(input.path ?? homeFolder(core.env));
        const folders = (await readdir(folder, { withFileTypes: true }))
          .filter((entry) => !entry.name.startsWith('.'))
          .map((entry) => ({ entry, target: path.join(folder, entry.name) }))
          .filter(({ entry, target }) => entry.isDirectory() || isFolder(target))
          .map(({ entry, target }) => ({ name: entry.name, path: target }))
          .sort((left, right) => left.name.localeCompare(right.name));
        const parent = path.dirname(folder);
        return { path: folder, parent: parent === folder ? undefined : parent, folders };
      },
      'preferences.get': () => preferences.parse(store.read()),
      'preferences.set': async (change) => {
        const payload = preferences.parse(
          await store.update((draft) => {
            draft.theme = change.theme ?? draft.theme;
            draft.language = change.language ?? draft.language;
          }),
        );
        core.emit({ name: 'preferences.changed', payload });
        return payload;
      },
    },
  };
}
