import {
  app,
  clipboard,
  Menu,
  shell,
  type ContextMenuParams,
  type MenuItemConstructorOptions,
} from 'electron';
import { COMMAND_KEYS, type Command, type CommandName } from '../contract/commands.ts';
import type { WorkspaceView } from '../contract/workspaces.ts';
import type { MenuLabels } from './menu-labels.ts';

type Item = MenuItemConstructorOptions;
type Role = keyof MenuLabels & Item['role'];

export interface MenuContent {
  labels: MenuLabels;
  recent: WorkspaceView[];
  dataFolder: string;
  run(command: Command): void;
}

const isMac = process.platform === 'darwin';
const line: Item = { type: 'separator' };
const when = (condition: unknown, ...items: Item[]): Item[] => (condition ? items : []);
const roles = (labels: MenuLabels, ...names: Role[]): Item[] =>
  names.map((role) => ({ role, label: labels[role] }));

export function applicationMenu({ labels, recent, dataFolder, run }: MenuContent): Menu {
  const system = (...names: Role[]): Item[] => roles(labels, ...names);
  const commands = (...names: CommandName[]): Item[] =>
    names.map((name) => ({
      id: name,
      label: labels[name],
      accelerator: `CmdOrCtrl+${COMMAND_KEYS[name]}`,
      // The page hears these keys itself, as it must in a browser.
      registerAccelerator: false,
      click: () => run({ name }),
    }));
  const recentItems = recent
    .filter(({ isDefault }) => !isDefault)
    .map(({ workspace }) => ({
      // A single & would mark a mnemonic.
      label: workspace.replaceAll('&', '&&'),
      click: () => run({ name: 'open-workspace', path: workspace }),
    }));

  // Windows gives the role no shortcut.
  const quitItem: Item = { role: 'quit', label: labels.quit, accelerator: 'CmdOrCtrl+Q' };

  const sourcebay = [
    ...system('about'),
    line,
    ...commands('settings'),
    line,
    ...system('services'),
    line,
    ...system('hide', 'hideOthers', 'unhide'),
    line,
    quitItem,
  ];
  const file = [
    ...commands('new-chat', 'open-folder'),
    { id: 'recent', label: labels.recent, enabled: recentItems.length > 0, submenu: recentItems },
    line,
    ...commands('export-chat'),
    line,
    ...(isMac ? system('close') : [...commands('settings'), line, quitItem]),
  ];
  const edit = [
    ...system('undo', 'redo'),
    line,
    ...system('cut', 'copy', 'paste', 'selectAll'),
    line,
    ...commands('search-chats'),
  ];
  const view = [
    ...commands('command-palette', 'toggle-sidebar'),
    line,
    ...system('resetZoom', 'zoomIn', 'zoomOut'),
    // Plus needs Shift on many keyboards.
    { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false } satisfies Item,
    line,
    ...system('togglefullscreen'),
    ...when(!app.isPackaged, ...system('toggleDevTools')),
  ];
  const help = [
    { label: labels.dataFolder, click: () => void shell.openPath(dataFolder) },
    ...when(!isMac, ...system('about')),
  ];

  return Menu.buildFromTemplate([
    ...when(isMac, { label: app.name, submenu: sourcebay }),
    { label: labels.file, submenu: file },
    { label: labels.edit, submenu: edit },
    { label: labels.view, submenu: view },
    ...when(isMac, { role: 'window', label: labels.window, submenu: system('minimize', 'zoom', 'front') }),
    { role: 'help', label: labels.help, submenu: help },
  ]);
}

export function showContextMenu(
  labels: MenuLabels,
  { isEditable, selectionText, linkURL }: ContextMenuParams,
): void {
  const items = [
    ...when(linkURL, { label: labels.copyLink, click: () => void clipboard.writeText(linkURL) }),
    ...when(isEditable, ...roles(labels, 'cut', 'copy', 'paste', 'selectAll')),
    ...when(!isEditable && selectionText, ...roles(labels, 'copy')),
  ];
  if (items.length > 0) Menu.buildFromTemplate(items).popup();
}
