import { Import, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SourceRow } from '../../src/contract/status.ts';
import { useQuery } from '../app/host-hooks.ts';
import { useSession, useWorkspace } from '../app/navigation.ts';
import { AccountLabel } from '../auth/AccountLabel.tsx';
import { host } from '../bridge/index.ts';
import { FILTER_FROM, FilterInput, NoMatch } from '../chip/FilterInput.tsx';
import { isLoaded, keyOfRow } from '../chip/rows.ts';
import { useFilteredRows } from '../chip/RowState.tsx';
import { SourceRowView } from '../chip/SourceRowView.tsx';
import { useSessionStatus } from '../chip/status-store.ts';
import { useRowActions } from '../chip/use-row-actions.tsx';
import { VirtualList } from '../chip/VirtualList.tsx';
import { openManager } from '../manage/ManagerHost.tsx';
import { GatewaySnippets } from '../remote/GatewaySnippets.tsx';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { formatCount } from '../ui/format.ts';
import { FailureNotice } from '../ui/Notice.tsx';
import { SettingsPage } from '../ui/SettingsPage.tsx';
import { toastError } from '../ui/Toast.tsx';
import { Switch } from '../ui/Toggle.tsx';
import { ActivityLog } from './ActivityLog.tsx';
import { SourceDetails } from './SourceDetails.tsx';
import styles from './SourcesPage.module.css';

const NO_ROWS: SourceRow[] = [];

export function SourcesPage(): ReactNode {
  const { t } = useTranslation(['sourcesPage', 'chip', 'manage']);
  const session = useSession();
  const { workspace, name } = useWorkspace();
  const { status, error } = useSessionStatus(session);
  const policy = useQuery('trust.workspacePolicy', { workspace }, ['workspace.changed']);
  const actions = useRowActions(session);
  const [filter, setFilter] = useState('');
  const [opened, setOpened] = useState<string>();
  const rows = status?.rows ?? NO_ROWS;
  const shown = useFilteredRows(rows, filter);
  const sum = (figure: 'toolCount' | 'tokens'): number =>
    rows.reduce((total, row) => total + (row[figure] ?? 0), 0);

  return (
    <SettingsPage
      title={t('title')}
      description={t('description', { name })}
      actions={
        <>
          <Button icon={Import} onClick={() => openManager(session, { kind: 'import' })}>
            {t('manage:import')}
          </Button>
          <Button variant="primary" icon={Plus} onClick={() => openManager(session, { kind: 'new' })}>
            {t('new')}
          </Button>
        </>
      }
    >
      <FailureNotice failure={error} />
      <Card
        rows
        title={t('count', { count: new Set(rows.flatMap((row) => row.name ?? [])).size })}
        description={t('totals', { count: sum('toolCount'), tokens: formatCount(sum('tokens')) })}
        actions={
          (rows.length >= FILTER_FROM || filter) && (
            <FilterInput label={t('chip:filterSources')} value={filter} onChange={setFilter} />
          )
        }
      >
        {filter && shown.length === 0 && <NoMatch filter={filter} />}
        <VirtualList
          label={t('title')}
          className={styles.sources}
          items={shown}
          keyOf={keyOfRow}
          itemHeight={52}
        >
          {(row) => (
            <SourceRowView
              row={row}
              actions={actions}
              toggleLabel={t('details')}
              facts={
                <>
                  {row.toolCount !== undefined && <span>{t('tools', { count: row.toolCount })}</span>}
                  {row.transport && <span>{t(`manage:transport.${row.transport}`)}</span>}
                  {isLoaded(row) && <AccountLabel workspace={workspace} source={row.name} />}
                </>
              }
              onManage={(intent) => openManager(session, intent)}
              onToggle={() => setOpened(opened === row.key ? undefined : row.key)}
            >
              {opened === row.key && isLoaded(row) && <SourceDetails session={session} row={row} />}
            </SourceRowView>
          )}
        </VirtualList>
      </Card>
      <Card>
        <FailureNotice failure={policy.failure} />
        <Switch
          label={t('local.label')}
          description={t('local.description')}
          checked={policy.data?.localMcpEnabled ?? true}
          disabled={!policy.data}
          onChange={(enabled) =>
            host.request('trust.setLocalMcp', { workspace, enabled }).then(policy.reload, toastError)
          }
        />
      </Card>
      <ActivityLog workspace={workspace} />
      <GatewaySnippets workspace={workspace} />
      {actions.dialog}
    </SettingsPage>
  );
}
