import { PlugZap, Play, RotateCw } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { AssistantItem, ChatItem } from '../../../src/contract/chat-items.ts';
import type { ChatState } from '../../../src/contract/chat.ts';
import type { Failure } from '../../../src/contract/errors.ts';
import { openSettings, useSession } from '../../app/navigation.ts';
import { host } from '../../bridge/index.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Disclosure } from '../../ui/Disclosure.tsx';
import { FailureNotice } from '../../ui/Notice.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { toastError } from '../../ui/Toast.tsx';
import { focusComposer } from '../composer/focus.ts';
import { UsageSummary } from '../Usage.tsx';
import { Markdown } from './Markdown.tsx';
import { ToolCard } from './ToolCard.tsx';
import styles from './Transcript.module.css';
import { type EditProps, UserMessage } from './UserMessage.tsx';

const FIXED_IN_SETTINGS: Failure['code'][] = [
  'MODEL_MISSING',
  'MODEL_KEY_REJECTED',
  'MODEL_UNREACHABLE',
  'MODEL_ERROR',
];

interface Place {
  idle: boolean;
  last: boolean;
  endsTurn: boolean;
}

function useRetry(): () => void {
  const session = useSession();
  return () => {
    focusComposer();
    host.request('chat.retry', session).catch(toastError);
  };
}

export const Item = memo(function Item({
  item,
  edit,
  onEdit,
  ...place
}: { item: ChatItem } & Place & EditProps): ReactNode {
  const { t } = useTranslation('chat');
  switch (item.kind) {
    case 'user':
      return <UserMessage item={item} editable={place.idle} edit={edit} onEdit={onEdit} />;
    case 'assistant':
      return <AssistantMessage item={item} {...place} />;
    case 'tool':
      return <ToolCard item={item} />;
    case 'failure':
      return <TurnFailure failure={item.failure} current={place.last && place.idle} />;
    case 'compaction':
      return (
        <Disclosure className={styles.compaction} label={t('message.compacted')}>
          <div className={styles.aside}>
            <Markdown text={item.summary} />
          </div>
        </Disclosure>
      );
    case 'source_activated':
      return (
        <p className={styles.status}>
          <PlugZap />
          {t('message.activated', { source: item.source })}
        </p>
      );
  }
});

function AssistantMessage({ item, last, endsTurn }: { item: AssistantItem } & Place): ReactNode {
  const { t } = useTranslation(['chat', 'common']);
  const retry = useRetry();
  const { text, thinking, state, usage } = item;
  if (!text && !thinking && !endsTurn) return null;
  return (
    <article className={styles.assistant} aria-label={t('assistant')} aria-busy={state === 'streaming'}>
      {thinking && (
        <Disclosure label={t(state === 'streaming' && !text ? 'message.thinking' : 'message.thought')}>
          <div className={styles.aside}>
            <Markdown text={thinking} />
          </div>
        </Disclosure>
      )}
      {text && <Markdown text={text} streaming={state === 'streaming'} />}
      {endsTurn && !text.trim() && state === 'done' && <p className="muted">{t('message.empty')}</p>}
      {endsTurn && (
        <div className={styles.footer}>
          {state !== 'done' && state !== 'streaming' && <Badge tone="amber">{t(`message.${state}`)}</Badge>}
          <div className={styles.actions} data-shown={last || undefined}>
            {text && <CopyButton text={text} />}
            {last && <IconButton size="sm" icon={RotateCw} label={t('common:retry')} onClick={retry} />}
            <small className="truncate">
              {item.model}
              {usage && (
                <>
                  {' '}
                  · <UsageSummary usage={usage} />
                </>
              )}
            </small>
          </div>
        </div>
      )}
    </article>
  );
}

function TurnFailure({ failure, current }: { failure: Failure; current: boolean }): ReactNode {
  const { t } = useTranslation(['chat', 'common']);
  const retry = useRetry();
  const paused = failure.code === 'STEP_LIMIT';
  const actions = (
    <>
      {FIXED_IN_SETTINGS.includes(failure.code) && (
        <Button size="sm" onClick={() => openSettings('models')}>
          {t('model.settings')}
        </Button>
      )}
      <Button size="sm" onClick={retry}>
        {t(paused ? 'message.continue' : 'common:retry')}
      </Button>
    </>
  );
  return (
    <div className={styles.assistant}>
      <FailureNotice
        failure={failure}
        tone={!current ? 'grey' : paused ? 'amber' : 'red'}
        actions={current && actions}
      />
    </div>
  );
}

/** Under the last message: what the turn is doing, or a way to go on from one that was cut short. */
export function TurnStatus({
  activity,
  items,
}: {
  activity: ChatState['activity'];
  items: ChatItem[];
}): ReactNode {
  const { t } = useTranslation('chat');
  const retry = useRetry();
  const last = items.findLast(({ kind }) => kind !== 'compaction' && kind !== 'source_activated');
  const cutShort = last?.kind === 'user' || last?.kind === 'tool';
  return (
    <div className={styles.status}>
      {activity === 'idle'
        ? cutShort && (
            <Button size="sm" icon={Play} onClick={retry}>
              {t('message.continue')}
            </Button>
          )
        : activity !== 'tools' && (
            <>
              <Spinner />
              {t(`activity.${activity}`)}
            </>
          )}
    </div>
  );
}
