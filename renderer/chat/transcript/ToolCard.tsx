import { clsx } from 'clsx';
import {
  Ban,
  Check,
  ChevronRight,
  CircleAlert,
  CircleHelp,
  Hand,
  type LucideIcon,
  Minus,
} from 'lucide-react';
import { Collapsible } from 'radix-ui';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ToolItem } from '../../../src/contract/chat-items.ts';
import type { Tone } from '../../ui/Badge.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Spinner } from '../../ui/Spinner.tsx';
import { ArgumentList } from '../ArgumentList.tsx';
import { StoredPicture } from '../Picture.tsx';
import { SessionSourceIcon } from '../SessionSourceIcon.tsx';
import { ToolResultView } from '../ToolResultView.tsx';
import { CallProgress } from '../CallProgress.tsx';
import styles from './ToolCard.module.css';

const PREVIEW_LENGTH = 160;
const REASON_LENGTH = 300;

/** A state with no icon is under way. */
const STATES: Record<ToolItem['state'], { tone: Tone; icon?: LucideIcon }> = {
  writing: { tone: 'grey' },
  waiting: { tone: 'amber', icon: Hand },
  running: { tone: 'grey' },
  ok: { tone: 'green', icon: Check },
  error: { tone: 'red', icon: CircleAlert },
  denied: { tone: 'grey', icon: Ban },
  cancelled: { tone: 'grey', icon: Minus },
  unknown: { tone: 'amber', icon: CircleHelp },
};

/** Text speaks for itself; a number or a switch needs its name. */
function previewOf(values: Record<string, unknown>): string {
  return Object.entries(values)
    .filter(([, value]) => typeof value !== 'object')
    .map(([name, value]) => (typeof value === 'string' ? value : `${name}: ${value}`))
    .join(' · ')
    .slice(0, PREVIEW_LENGTH);
}

export function ToolCard({ item }: { item: ToolItem }): ReactNode {
  const { t } = useTranslation('chat');
  const { progress, content, files, durationMs } = item;
  // A call to a tool that was not on offer can only have switched its source on.
  const state = item.state === 'ok' && item.source === undefined ? 'cancelled' : item.state;
  const { tone, icon: Icon } = STATES[state];
  const texts = content.filter((block) => block.type === 'text');
  const images = content.filter((block) => block.type === 'image');
  const hasResult = texts.length + files.length > 0 || (state === 'ok' && images.length === 0);
  return (
    <Collapsible.Root className={styles.card} role="group" aria-label={item.tool}>
      <Collapsible.Trigger className={styles.header}>
        <SessionSourceIcon source={item.source} />
        <span className={clsx(styles.name, 'truncate')}>
          <span className="muted">{item.source}</span> {item.tool}
        </span>
        <span className={clsx(styles.preview, 'truncate')}>{previewOf(item.arguments)}</span>
        <span className={styles.state} data-tone={tone}>
          {state === 'ok' && durationMs !== undefined && (
            <span className="muted">{formatDuration(durationMs)}</span>
          )}
          {Icon ? <Icon /> : <Spinner />}
          <span className={clsx(state === 'ok' && 'visually-hidden')}>{t(`tool.${state}`)}</span>
        </span>
        <ChevronRight className={styles.chevron} />
      </Collapsible.Trigger>
      {state === 'running' && progress && <CallProgress {...progress} className={styles.progress} />}
      {state === 'error' && texts[0] && (
        <p className={clsx(styles.reason, 'truncate')}>{texts[0].text.slice(0, REASON_LENGTH)}</p>
      )}
      <Collapsible.Content>
        <div className={styles.details}>
          <small>{t('tool.arguments')}</small>
          <ArgumentList values={item.arguments} />
          {hasResult && (
            <>
              <small>{t('tool.result')}</small>
              <ToolResultView result={{ content: texts, files }} />
            </>
          )}
        </div>
      </Collapsible.Content>
      {images.length > 0 && (
        <div className={styles.images}>
          {images.map((image, index) => (
            <StoredPicture key={index} {...image} name={t('image.result')} />
          ))}
        </div>
      )}
    </Collapsible.Root>
  );
}
