import type { TFunction } from 'i18next';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { toneOf } from '../../src/contract/row-tone.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import { matchesWords } from '../ui/matches-words.ts';
import { isLoaded, lackOf } from './rows.ts';
import styles from './SourceRow.module.css';

function stateName(t: TFunction<'chip'>, row: SourceRow): string {
  if (row.state === 'needs_auth') return t(`lacks.${lackOf(row)}`);
  return row.state === 'off' && row.offReason && !row.error
    ? t(`off.${row.offReason}`)
    : t(`state.${row.shadowed ? 'shadowed' : row.state}`);
}

/** By name, file, transport or state. What is broken comes first, where it cannot be missed, and unused twins last. */
export function useFilteredRows(rows: SourceRow[], filter: string): SourceRow[] {
  const { t } = useTranslation('chip');
  return useMemo(() => {
    const textOf = (row: SourceRow): string =>
      [row.name, row.file, row.transport, stateName(t, row)].join(' ');
    const rank = (row: SourceRow): number => (isLoaded(row) ? 0 : toneOf(row) === 'red' ? -1 : 1);
    return rows
      .filter((row) => !filter || matchesWords(textOf(row), filter))
      .sort((left, right) => rank(left) - rank(right));
  }, [rows, filter, t]);
}

/** Ticks in the page, so that a countdown costs the host nothing. */
function Clocked({ children }: { children: (now: number) => string }): ReactNode {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), 500);
    return () => clearInterval(timer);
  }, []);
  return children(Date.now());
}

/** A row's state in words. */
export function RowState({ row }: { row: SourceRow }): ReactNode {
  const { t } = useTranslation('chip');
  const { attempt = 1, retryAt = 0, unverifiedSince } = row;
  const secondsOf = (ms: number): number => Math.max(0, Math.ceil(ms / 1000));

  function words(): ReactNode {
    if (unverifiedSince !== undefined) {
      return <Clocked>{(now) => t('unverified', { seconds: secondsOf(now - unverifiedSince) })}</Clocked>;
    }
    if (row.state !== 'reconnecting') return stateName(t, row);
    return (
      <Clocked>
        {(now) => t(retryAt > now ? 'retryIn' : 'retrying', { attempt, seconds: secondsOf(retryAt - now) })}
      </Clocked>
    );
  }

  return (
    <span className={styles.state} data-tone={toneOf(row)}>
      {words()}
    </span>
  );
}
