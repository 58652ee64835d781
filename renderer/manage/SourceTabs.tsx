import { FileWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { SessionRef } from '../../src/contract/common.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import { SourceCredentials } from '../auth/SourceCredentials.tsx';
import { isLoaded } from '../chip/rows.ts';
import { ToolList } from '../chip/ToolList.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { Loading } from '../ui/Spinner.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import styles from './Manager.module.css';
import type { SourceTab } from './ManagerHost.tsx';

const Diagnosis = onDemand(() => import('../diagnosis/Diagnosis.tsx'));
const ToolConsole = onDemand(() => import('../diagnosis/ToolConsole.tsx'), <Loading />);

const DECLARED_TABS: SourceTab[] = ['settings', 'tools', 'credentials', 'diagnosis', 'console'];
const BUILT_IN_TABS: SourceTab[] = ['tools', 'console'];

interface SourceTabsProps {
  session: SessionRef;
  row?: SourceRow;
  tab: SourceTab;
  /** There is a form to show. */
  editable: boolean;
  onTab: (tab: SourceTab) => void;
  /** The form. It is hidden rather than removed under another tab, so its draft stays. */
  children: ReactNode;
}

export function SourceTabs({
  session,
  row,
  editable,
  onTab,
  children,
  ...props
}: SourceTabsProps): ReactNode {
  const { t } = useTranslation('manage');
  const source = row && isLoaded(row) ? row : undefined;
  if (!editable && !source) {
    return (
      <EmptyState icon={FileWarning} title={t(row ? 'brokenFile.title' : 'brokenFile.fixed')}>
        {row && t('brokenFile.body')}
      </EmptyState>
    );
  }

  const tabs = source ? (editable ? DECLARED_TABS : BUILT_IN_TABS) : DECLARED_TABS.slice(0, 1);
  const tab = tabs.includes(props.tab) ? props.tab : editable ? 'settings' : 'tools';
  return (
    <div className={styles.tabs} data-single={tabs.length === 1}>
      <Tabs
        label={t('tabs.label')}
        value={tab}
        options={tabs.map((value) => ({ value, label: t(`tabs.${value}`) }))}
        onChange={onTab}
      >
        {editable && (
          <div className={styles.editor} hidden={tab !== 'settings'}>
            {children}
          </div>
        )}
        {source && tab !== 'settings' && (
          <div key={source.name} className={styles.pane}>
            {tab === 'tools' && <ToolList fill session={session} row={source} />}
            {tab === 'credentials' && (
              <SourceCredentials workspace={session.workspace} source={source.name} />
            )}
            {tab === 'diagnosis' && <Diagnosis workspace={session.workspace} row={source} />}
            {tab === 'console' && <ToolConsole session={session} row={source} />}
          </div>
        )}
      </Tabs>
    </div>
  );
}
