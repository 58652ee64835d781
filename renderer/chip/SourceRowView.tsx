import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { toneOf } from '../../src/contract/row-tone.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import type { ManagerIntent } from '../manage/ManagerHost.tsx';
import { Badge, StatusDot } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { ConnectButton } from './ConnectButton.tsx';
import { RowMenu } from './RowMenu.tsx';
import { RowNotes } from './RowNotes.tsx';
import { isLoaded, originOf, titleOf } from './rows.ts';
import { RowState } from './RowState.tsx';
import styles from './SourceRow.module.css';
import type { RowActions } from './use-row-actions.tsx';

interface SourceRowViewProps {
  row: SourceRow;
  actions: RowActions;
  onManage: (intent: ManagerIntent) => void;
  onToggle: () => void;
  /** Takes the place of *Tools (N)*. */
  toggleLabel?: string;
  facts?: ReactNode;
  /** What the row opens onto, while it is open. */
  children?: ReactNode;
}

/** The dot, the name, and a line of state and origin. `children` adds to that line. */
export function RowHeading({ row, children }: { row: SourceRow; children?: ReactNode }): ReactNode {
  const { t } = useTranslation('chip');
  const line = row.state === 'invalid' ? row.line : undefined;
  const place = row.name
    ? [originOf(row), line].filter(Boolean).join(':')
    : line !== undefined && t('line', { line });
  return (
    <>
      <StatusDot tone={toneOf(row)} />
      <div className={styles.heading}>
        <div className={styles.name}>
          <span className="truncate" title={titleOf(row)}>
            {titleOf(row)}
          </span>
          {row.scope !== 'workspace' && <Badge>{t(`scope.${row.scope}`)}</Badge>}
          {row.required && <Badge>{t('required')}</Badge>}
        </div>
        <div className={styles.facts}>
          <RowState row={row} />
          {Boolean(row.tokens) && <span>{t('tokens', { tokens: formatCount(row.tokens ?? 0) })}</span>}
          {children}
          {place && <span title={place}>{place}</span>}
        </div>
      </div>
    </>
  );
}

export function SourceRowView({
  row,
  actions,
  onManage,
  onToggle,
  facts,
  toggleLabel,
  children,
}: SourceRowViewProps): ReactNode {
  const { t } = useTranslation('chip');
  return (
    <div className={styles.row} role="group" aria-label={titleOf(row)} data-state={row.state}>
      <div className={styles.line}>
        <RowHeading row={row}>{facts}</RowHeading>
        {isLoaded(row) && (
          <Button className={styles.toggle} aria-expanded={Boolean(children)} onClick={onToggle}>
            {toggleLabel ??
              (row.toolCount === undefined ? t('tools') : t('toolsCounted', { total: row.toolCount }))}
            <ChevronDown />
          </Button>
        )}
        <span className={styles.slot}>
          <ConnectButton row={row} actions={actions} onEdit={() => onManage({ kind: 'edit', row })} />
        </span>
        <RowMenu row={row} actions={actions} onManage={onManage} />
      </div>
      <RowNotes row={row} actions={actions} />
      {children && <div className={styles.opened}>{children}</div>}
    </div>
  );
}
