import { Import, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { toneOf } from '../../src/contract/row-tone.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import { FilterInput, NoMatch } from '../chip/FilterInput.tsx';
import { keyOfRow, originOf, titleOf } from '../chip/rows.ts';
import { RowState, useFilteredRows } from '../chip/RowState.tsx';
import { VirtualList } from '../chip/VirtualList.tsx';
import { StatusDot } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import styles from './Manager.module.css';
import type { ManagerIntent } from './ManagerHost.tsx';

interface SourceNavProps {
  rows: SourceRow[];
  /** The key of the row on show. */
  current?: string;
  onGo: (intent: ManagerIntent) => void;
  onImport: () => void;
}

export function SourceNav({ rows, current, onGo, onImport }: SourceNavProps): ReactNode {
  const { t } = useTranslation(['chip', 'manage']);
  const [filter, setFilter] = useState('');
  const shown = useFilteredRows(rows, filter);
  return (
    <nav className={styles.nav} aria-label={t('sources')}>
      <div className={styles.navTools}>
        <FilterInput label={t('filterSources')} value={filter} onChange={setFilter} />
        <Button size="sm" icon={Plus} onClick={() => onGo({ kind: 'new' })}>
          {t('new')}
        </Button>
        <Button size="sm" icon={Import} onClick={onImport}>
          {t('manage:import')}
        </Button>
      </div>
      {filter && shown.length === 0 && <NoMatch filter={filter} />}
      <VirtualList
        label={t('sources')}
        className={styles.navList}
        items={shown}
        keyOf={keyOfRow}
        itemHeight={46}
        current={current}
        arrows
      >
        {(row, tabIndex) => (
          <button
            type="button"
            className={styles.navRow}
            tabIndex={tabIndex}
            aria-current={row.key === current}
            onClick={() => onGo({ kind: 'edit', row })}
          >
            <StatusDot tone={toneOf(row)} />
            <span className="truncate">{titleOf(row)}</span>
            <small className="truncate">
              <RowState row={row} />
              {row.name && row.file && ` · ${originOf(row)}`}
            </small>
          </button>
        )}
      </VirtualList>
    </nav>
  );
}
