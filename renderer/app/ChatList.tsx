import { Hand } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ChatSummary } from '../../src/contract/chat.ts';
import { FailureNotice } from '../ui/Notice.tsx';
import { Spinner } from '../ui/Spinner.tsx';
import { toastError } from '../ui/Toast.tsx';
import { ChatMenu } from './ChatMenu.tsx';
import { useQuery } from './host-hooks.ts';
import { useHostState } from './host-state.ts';
import { openChat, useNavigation } from './navigation.ts';
import styles from './Sidebar.module.css';

const PAGE_SIZE = 40;
const DAY_MS = 86_400_000;

function periodOf({ updatedAt }: ChatSummary): 'today' | 'yesterday' | 'thisWeek' | 'earlier' {
  const daysAgo = Math.ceil((new Date().setHours(0, 0, 0, 0) - updatedAt) / DAY_MS);
  return daysAgo <= 0 ? 'today' : daysAgo === 1 ? 'yesterday' : daysAgo <= 7 ? 'thisWeek' : 'earlier';
}

export function ChatList({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation('app');
  const [limit, setLimit] = useState(PAGE_SIZE);
  // One more than is shown tells whether there are more.
  const { data, failure } = useQuery('chat.list', { workspace, limit: limit + 1 }, [
    'chat.listed',
    'chat.deleted',
  ]);
  // The list keeps its place while a longer one is fetched.
  const [chats, setChats] = useState(data);
  if (data && data !== chats) setChats(data);
  const pending = useHostState((state) => state.pending);
  const elsewhere = new Map(
    pending.filter((each) => each.workspace !== workspace).map((each) => [each.sessionId, each]),
  );
  return (
    <div className={styles.chats}>
      {[...elsewhere.values()].map((each) => (
        <button
          key={each.sessionId}
          type="button"
          className={styles.row}
          onClick={() => openChat(each).catch(toastError)}
        >
          <Hand className={styles.waiting} />
          <span className="truncate">{t('waitingIn', { name: each.workspace.split(/[\\/]/).at(-1) })}</span>
        </button>
      ))}
      <FailureNotice failure={failure} />
      {chats?.length === 0 && <p className={styles.note}>{t('noChats')}</p>}
      {[...Map.groupBy(chats?.slice(0, limit) ?? [], periodOf)].map(([period, group]) => (
        <div key={period}>
          <p className={styles.heading}>{t(period)}</p>
          <ul aria-label={t(period)}>
            {group.map(({ sessionId, title, running }) => (
              <ChatRow key={sessionId} {...{ workspace, sessionId, title, running }} />
            ))}
          </ul>
        </div>
      ))}
      {chats && (chats.length > limit || !data) && (
        <button type="button" className={styles.row} onClick={() => setLimit(limit + PAGE_SIZE)}>
          <span className="muted">{t('showMore')}</span>
        </button>
      )}
    </div>
  );
}

const ChatRow = memo(function ChatRow({
  title,
  running,
  ...session
}: Omit<ChatSummary, 'updatedAt'>): ReactNode {
  const { t } = useTranslation('app');
  const current = useNavigation((state) => state.session?.sessionId === session.sessionId);
  const waiting = useHostState((state) =>
    state.pending.some(({ sessionId }) => sessionId === session.sessionId),
  );
  return (
    <li className={styles.chat}>
      <button
        type="button"
        className={styles.row}
        aria-current={current && 'page'}
        onClick={() => openChat(session).catch(toastError)}
      >
        <span className="truncate" title={title}>
          {title}
        </span>
        {waiting ? (
          <Hand className={styles.waiting} role="img" aria-label={t('waiting')} />
        ) : (
          running && <Spinner label={t('running')} />
        )}
      </button>
      <ChatMenu
        session={session}
        title={title}
        label={t('menu.labelFor', { title })}
        className={styles.chatMenu}
      />
    </li>
  );
});
