import { ListCollapse } from 'lucide-react';
import { memo, type ReactNode, useLayoutEffect } from 'react';
import { useTranslation } from 'react-i18next';
import type { ChatState } from '../../src/contract/chat.ts';
import { ChatMenu } from '../app/ChatMenu.tsx';
import { useHostState } from '../app/host-state.ts';
import { useNavigation, useSession } from '../app/navigation.ts';
import { ScreenFailure } from '../app/ScreenFailure.tsx';
import { TopBar } from '../app/TopBar.tsx';
import { host } from '../bridge/index.ts';
import { Spacer } from '../ui/Layout.tsx';
import { MenuItem } from '../ui/Menu.tsx';
import { onDemand, preloadOnFirstInput } from '../ui/on-demand.tsx';
import { Loading } from '../ui/Spinner.tsx';
import { toastError } from '../ui/Toast.tsx';
import styles from './ChatView.module.css';
import { Composer } from './composer/Composer.tsx';
import { moveDraft } from './composer/drafts.ts';
import { DropZone } from './composer/DropZone.tsx';
import { UsageButton } from './Usage.tsx';
import { useChat } from './use-chat.ts';
import { Welcome } from './Welcome.tsx';

const Transcript = onDemand(() => import('./transcript/Transcript.tsx'), <Loading />);
const PendingQuestions = onDemand(() => import('./PendingQuestions.tsx'));

preloadOnFirstInput(Transcript);

export function ChatView(): ReactNode {
  const session = useSession();
  const isNew = useNavigation((state) => state.isNew);
  const asked = useHostState((state) =>
    state.pending.some(({ sessionId }) => sessionId === session.sessionId),
  );
  const { chat, failure, feed } = useChat(session);
  const blank = chat ? chat.items.length === 0 && chat.before === undefined : isNew;
  // What is typed before the first message belongs to the workspace, so that the next new chat offers it again.
  const draftKey = isNew ? session.workspace : session.sessionId;
  const begun = isNew && Boolean(chat?.state.title);
  useLayoutEffect(() => {
    if (!begun) return;
    // The user may have typed on while the first message was being sent.
    moveDraft(session.workspace, session.sessionId);
    useNavigation.setState({ isNew: false });
  }, [begun, session]);

  return (
    <DropZone draftKey={draftKey}>
      <ChatHeader state={chat?.state} />

      {failure ? (
        <ScreenFailure failure={failure} onRetry={() => feed.open()} />
      ) : blank ? (
        <Welcome />
      ) : chat ? (
        <Transcript chat={chat} feed={feed} />
      ) : (
        <Loading />
      )}

      <div className={styles.dock}>
        {asked && <PendingQuestions session={session} />}
        <Composer draftKey={draftKey} state={chat?.state} />
      </div>
    </DropZone>
  );
}

const ChatHeader = memo(function ChatHeader({ state }: { state?: ChatState }): ReactNode {
  const { t } = useTranslation(['app', 'chat']);
  const session = useSession();
  return (
    <TopBar>
      <h1 className="truncate">{state && (state.title || t('newChat'))}</h1>
      <Spacer />
      {state?.title && (
        <>
          <span className="visually-hidden" role="status">
            {t(`chat:activity.${state.activity}`)}
          </span>
          <UsageButton state={state} />
          <ChatMenu session={session} title={state.title} label={t('menu.label')}>
            <MenuItem
              icon={ListCollapse}
              disabled={state.activity !== 'idle'}
              onSelect={() => host.request('chat.compact', session).catch(toastError)}
            >
              {t('menu.compact')}
            </MenuItem>
          </ChatMenu>
        </>
      )}
    </TopBar>
  );
});
