import { Command } from 'cmdk';
import {
  Cpu,
  Download,
  Folder,
  FolderOpen,
  type LucideIcon,
  MessageSquare,
  PanelLeft,
  Plug,
  Search,
  SquarePen,
  SunMoon,
} from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SearchHit } from '../../src/contract/chat.ts';
import { type CommandName, shortcutLabel } from '../bridge/index.ts';
import { openManager } from '../manage/ManagerHost.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { formatTime } from '../ui/format.ts';
import { ItemContent } from '../ui/Menu.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import overlay from '../ui/Overlay.module.css';
import { matchesWords } from '../ui/matches-words.ts';
import { Loading } from '../ui/Spinner.tsx';
import { toastError } from '../ui/Toast.tsx';
import { COMMANDS } from './commands.ts';
import { useQuery } from './host-hooks.ts';
import { savePreferences } from './host-state.ts';
import {
  closeDialog,
  openChat,
  openDialog,
  openSettings,
  openWorkspace,
  SETTINGS_PAGES,
  useSession,
  useWorkspace,
} from './navigation.ts';
import styles from './Palette.module.css';
import { PAGE_ICONS } from './Sidebar.tsx';
import { useWorkspaceName } from './WorkspaceMenu.tsx';

const TYPING_PAUSE_MS = 120;
const MAX_CHATS = 50;
const MAX_QUERY_LENGTH = 500;

interface Entry {
  id: string;
  icon: LucideIcon;
  label: string;
  description?: string;
  hint?: string;
  run: () => unknown;
}

function useCommandEntries(): Entry[] {
  const { t } = useTranslation(['app', 'settings', 'chat']);
  const current = useWorkspace();
  const session = useSession();
  const nameOf = useWorkspaceName();
  const { data: recent = [] } = useQuery('workspaces.recent', {});
  const command = (id: CommandName, icon: LucideIcon): Entry => ({
    id,
    icon,
    label: t(COMMANDS[id].label),
    hint: shortcutLabel(id),
    run: COMMANDS[id].run,
  });
  return [
    command('new-chat', SquarePen),
    command('open-folder', FolderOpen),
    command('export-chat', Download),
    command('toggle-sidebar', PanelLeft),
    { id: 'add-model', icon: Cpu, label: t('chat:model.add'), run: () => openDialog('add-model') },
    ...(['new', 'browse', 'import'] as const).map((kind) => ({
      id: kind,
      icon: Plug,
      label: t(`palette.${kind}`),
      run: () => openManager(session, { kind }),
    })),
    ...SETTINGS_PAGES.map((id) => ({
      id,
      icon: PAGE_ICONS[id],
      label: t('palette.setting', { page: t(`settings:pages.${id}`) }),
      run: () => openSettings(id),
    })),
    ...(['light', 'dark', 'system'] as const).map((theme) => ({
      id: theme,
      icon: SunMoon,
      label: t('palette.theme', { theme: t(`settings:general.${theme}`) }),
      run: () => savePreferences({ theme }),
    })),
    ...recent
      .filter(({ workspace }) => workspace !== current.workspace)
      .map((each) => ({
        id: each.workspace,
        icon: Folder,
        label: t('palette.switchTo', { name: nameOf(each) }),
        run: () => openWorkspace(each.workspace),
      })),
  ];
}

function chatEntry(chat: Omit<SearchHit, 'snippet'> & { snippet?: string }): Entry {
  return {
    id: chat.sessionId,
    icon: MessageSquare,
    label: chat.title,
    description: chat.snippet === chat.title ? undefined : chat.snippet,
    hint: formatTime(chat.updatedAt),
    run: () => openChat(chat, chat.itemId).catch(toastError),
  };
}

export default function Palette({ chatsOnly }: { chatsOnly: boolean }): ReactNode {
  const { t } = useTranslation('app');
  const { workspace } = useWorkspace();
  const [typed, setTyped] = useState('');
  const [query, setQuery] = useState('');
  const [selected, setSelected] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const recent = useQuery('chat.list', { workspace, limit: MAX_CHATS });
  const found = useQuery('chat.search', query ? { workspace, query } : undefined);
  const source = typed.trim() ? found : recent;
  const loading = source.loading || query !== typed.trim();
  const commands = useCommandEntries().filter(({ label }) => !chatsOnly && matchesWords(label, typed));
  const chats = (source.data ?? []).slice(0, MAX_CHATS).map(chatEntry);
  const ids = [...commands, ...chats].map(({ id }) => id);
  const title = t(chatsOnly ? 'searchChats' : 'palette.title');
  return (
    <Dialog title={title} headless flush onClose={closeDialog}>
      <Command
        className={styles.palette}
        label={title}
        shouldFilter={false}
        vimBindings={false}
        loop
        value={ids.includes(selected) ? selected : (ids[0] ?? '')}
        onValueChange={setSelected}
      >
        <div className={styles.search}>
          <Search />
          <Command.Input
            value={typed}
            maxLength={MAX_QUERY_LENGTH}
            onValueChange={setTyped}
            placeholder={t(chatsOnly ? 'palette.searchPlaceholder' : 'palette.placeholder')}
          />
        </div>
        <Command.List className={styles.list} label={title} hidden={ids.length === 0}>
          <Group heading={t('palette.commands')} entries={commands} />
          <Group heading={t('chats')} entries={chats} />
        </Command.List>
        <FailureNotice failure={source.failure} />
        {ids.length === 0 &&
          (loading ? (
            <Loading />
          ) : (
            <p className={styles.nothing}>{t(query ? 'palette.nothing' : 'noChats')}</p>
          ))}
      </Command>
    </Dialog>
  );
}

function Group({ heading, entries }: { heading: string; entries: Entry[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <Command.Group heading={<div className={overlay.menuLabel}>{heading}</div>}>
      {entries.map(({ id, label, run, ...content }) => (
        <Command.Item
          key={id}
          value={id}
          className={overlay.item}
          onSelect={() => {
            closeDialog();
            run();
          }}
        >
          <ItemContent {...content}>{label}</ItemContent>
        </Command.Item>
      ))}
    </Command.Group>
  );
}
