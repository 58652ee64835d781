import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import {
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useTranslation } from 'react-i18next';
import type { ChatSnapshot } from '../../../src/contract/chat.ts';
import { useNavigation, useSession } from '../../app/navigation.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastError } from '../../ui/Toast.tsx';
import { useKeptState } from '../../ui/use-kept-state.ts';
import type { ChatFeed } from '../chat-feed.ts';
import { Item, TurnStatus } from './Item.tsx';
import styles from './Transcript.module.css';
import { useFollowEnd } from './use-follow-end.ts';
import type { Edit } from './UserMessage.tsx';

const ESTIMATED_HEIGHT = 120;

/** Older messages are fetched when this few are left above the view. */
const NEAR_START_ITEMS = 4;

/** Draws only the messages in view, so the length of a chat costs nothing. */
export default function Transcript({ chat, feed }: { chat: ChatSnapshot; feed: ChatFeed }): ReactNode {
  const { t } = useTranslation('chat');
  const { items, state, before, damagedLines } = chat;
  const sought = useNavigation(({ soughtItem }) => soughtItem);
  const scroller = useRef<HTMLDivElement>(null);
  const { away, toEnd, letGo, scrollerProps } = useFollowEnd(scroller);
  // Held here, since a message that scrolls out of view is no longer mounted.
  const [edit, setEdit] = useKeptState<Edit | undefined>(`edit ${useSession().sessionId}`, () => undefined);

  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => items[index]?.id ?? index, [items]),
    estimateSize: () => ESTIMATED_HEIGHT,
    initialOffset: () => items.length * ESTIMATED_HEIGHT,
    // Anchoring holds the view still when older messages arrive above it. Following the end is done apart.
    anchorTo: 'end',
    scrollEndThreshold: -1,
    paddingStart: 12,
    overscan: 3,
    useFlushSync: false,
  });
  const rows = list.getVirtualItems();

  // A message that was just sent leads back to the end. One that came with an older page must not.
  const [openedAt] = useState(items.at(-1)?.at ?? 0);
  const lastAsked = items.findLast(({ kind, at }) => kind === 'user' && at >= openedAt)?.id;
  useLayoutEffect(toEnd, [toEnd, lastAsked]);
  const idle = state.activity === 'idle';
  // So does Retry or Continue.
  useLayoutEffect(() => {
    if (!idle) toEnd();
  }, [toEnd, idle]);

  const soughtIndex = sought ? items.findIndex(({ id }) => id === sought) : undefined;
  const wantsOlder = soughtIndex === -1 || (rows[0]?.index ?? items.length) < NEAR_START_ITEMS;
  useEffect(() => {
    if (wantsOlder) feed.loadOlder().catch(toastError);
  }, [feed, wantsOlder, before]);

  const found = soughtIndex !== undefined && soughtIndex >= 0 ? sought : undefined;
  const reveal = useEffectEvent(() => {
    letGo();
    list.scrollToIndex(soughtIndex ?? 0, { align: 'center' });
  });
  useEffect(() => {
    if (found) reveal();
  }, [found]);

  return (
    <div className={styles.transcript}>
      <div
        ref={scroller}
        className={styles.scroller}
        role="region"
        aria-label={t('transcript')}
        tabIndex={0}
        {...scrollerProps}
      >
        <div className={styles.column}>
          <div className={styles.list} style={{ height: list.getTotalSize() }}>
            <div style={{ translate: `0 ${rows[0]?.start ?? 0}px` }}>
              {rows.map(({ key, index }) => {
                const item = items[index];
                const next = items[index + 1];
                return (
                  item && (
                    <div
                      key={key}
                      ref={list.measureElement}
                      className={styles.row}
                      data-index={index}
                      data-sought={item.id === sought || undefined}
                    >
                      <Item
                        item={item}
                        idle={idle}
                        last={!next}
                        endsTurn={next ? next.kind !== 'tool' : idle}
                        edit={edit?.id === item.id ? edit : undefined}
                        onEdit={setEdit}
                      />
                    </div>
                  )
                );
              })}
            </div>
          </div>
          {damagedLines > 0 && <Notice tone="amber">{t('damaged', { count: damagedLines })}</Notice>}
          <TurnStatus activity={state.activity} items={items} />
        </div>
      </div>
      {away && (
        <IconButton
          variant="secondary"
          className={styles.toEnd}
          icon={ArrowDown}
          label={t('toLatest')}
          onClick={toEnd}
        />
      )}
    </div>
  );
}
