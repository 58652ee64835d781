import { Plug, Plus, Settings2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SessionRef } from '../../src/contract/common.ts';
import type { Failure } from '../../src/contract/errors.ts';
import type { SessionStatus, SourceRow } from '../../src/contract/status.ts';
import { desktop } from '../bridge/index.ts';
import type { ManagerIntent } from '../manage/ManagerHost.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { Loading } from '../ui/Spinner.tsx';
import { FILTER_FROM, FilterInput, NoMatch } from './FilterInput.tsx';
import styles from './Panel.module.css';
import { PanelFooter } from './PanelFooter.tsx';
import { isLoaded, keyOfRow } from './rows.ts';
import { useFilteredRows } from './RowState.tsx';
import { SourceRowView } from './SourceRowView.tsx';
import { reopenStatus } from './status-store.ts';
import { ToolList } from './ToolList.tsx';
import { useFocusNearby } from './use-focus-nearby.ts';
import { useRowActions } from './use-row-actions.tsx';
import { VirtualList } from './VirtualList.tsx';

interface PanelProps {
  session: SessionRef;
  status?: SessionStatus;
  /** With no answer from the host, the rows that it sent earlier cannot be believed and are not shown. */
  failure?: Failure;
  onManage: (intent: ManagerIntent) => void;
  onClose: () => void;
}

const NO_ROWS: SourceRow[] = [];

export function Panel({ session, status, failure, onManage, onClose }: PanelProps): ReactNode {
  const { t } = useTranslation(['chip', 'common']);
  const actions = useRowActions(session);
  const focusNearby = useFocusNearby();
  const [filter, setFilter] = useState('');
  const [opened, setOpened] = useState<string>();
  const rows = status?.rows ?? NO_ROWS;
  const shown = useFilteredRows(rows, filter);
  const long = rows.length >= FILTER_FROM || filter !== '';

  return (
    <>
      <div className={styles.header}>
        <div className={styles.heading}>
          <h2>{t('title')}</h2>
          <p className={styles.path} title={session.workspace}>
            <bdi>{session.workspace}</bdi>
          </p>
          {desktop.remoteAddress && <p>{t('runsOnHost', { host: desktop.remoteAddress })}</p>}
        </div>
        <Button size="sm" variant="ghost" icon={Plus} onClick={() => onManage({ kind: 'new' })}>
          {t('new')}
        </Button>
        <Button size="sm" variant="ghost" icon={Settings2} onClick={() => onManage({ kind: 'browse' })}>
          {t('manage')}
        </Button>
      </div>
      {failure && (
        <div className={styles.failure}>
          <FailureNotice
            failure={failure}
            actions={
              <Button size="sm" onClick={() => reopenStatus(session)}>
                {t('common:retry')}
              </Button>
            }
          />
        </div>
      )}
      {!failure && !status && <Loading />}
      {!failure && status && (
        <>
          {long && (
            <div className={styles.filter}>
              <FilterInput label={t('filterSources')} value={filter} onChange={setFilter} />
            </div>
          )}
          {rows.every((row) => row.scope === 'builtin') && (
            <div className={styles.empty}>
              <EmptyState
                icon={Plug}
                title={t('empty.title')}
                actions={<Button onClick={() => onManage({ kind: 'import' })}>{t('empty.import')}</Button>}
              >
                {t('empty.body')}
              </EmptyState>
            </div>
          )}
          <div className={styles.rows} data-long={long} {...focusNearby}>
            <VirtualList label={t('sources')} items={shown} keyOf={keyOfRow} itemHeight={52}>
              {(row) => (
                <SourceRowView
                  row={row}
                  actions={actions}
                  onManage={onManage}
                  onToggle={() => setOpened(opened === row.key ? undefined : row.key)}
                >
                  {opened === row.key && isLoaded(row) && <ToolList session={session} row={row} />}
                </SourceRowView>
              )}
            </VirtualList>
            {filter && shown.length === 0 && <NoMatch filter={filter} />}
          </div>
          <PanelFooter
            focusNearby={focusNearby}
            session={session}
            status={status}
            actions={actions}
            onClose={onClose}
          />
        </>
      )}
      {actions.dialog}
    </>
  );
}
