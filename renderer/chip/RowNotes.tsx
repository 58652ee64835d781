import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { toneOf } from '../../src/contract/row-tone.ts';
import { nameOfNeed } from '../../src/contract/needs.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import { useCause } from '../i18n/use-cause.ts';
import { Button } from '../ui/Button.tsx';
import { isLoaded } from './rows.ts';
import styles from './SourceRow.module.css';
import type { RowActions } from './use-row-actions.tsx';

function repeatsState({ state, error }: SourceRow): boolean {
  if (error?.code === 'AUTH_REQUIRED') return state === 'needs_auth' && error.details?.routine === true;
  // An untrusted row has an error only when it is held.
  return error?.code === 'NOT_TRUSTED' && state !== 'unauthorized';
}

/** Why a row is as it is. A healthy row has nothing here. */
export function RowNotes({ row, actions }: { row: SourceRow; actions: RowActions }): ReactNode {
  const { t, i18n } = useTranslation(['chip', 'errors']);
  const causeOf = useCause();
  const { error, needs, unsupported } = row;
  const missing = row.state === 'needs_auth' && needs.length > 0;
  const cause = !missing && !repeatsState(row) && error;
  const notes = [
    missing && t('needs', { names: needs.map(nameOfNeed).join(', ') }),
    row.approvalVoid && !row.trusted && t('approvalVoid'),
    unsupported.length > 0 && t('unsupported', { names: unsupported.join(', ') }),
    row.outdated && !row.approvalVoid && t('outdated'),
  ].filter((note) => typeof note === 'string');
  const reason = cause && causeOf(cause.message);
  const canRetry = isLoaded(row) && row.state === 'reconnecting';
  if (!cause && !canRetry && notes.length === 0) return null;

  return (
    <div className={styles.notes} data-tone={isLoaded(row) && toneOf(row) !== 'red' ? 'amber' : toneOf(row)}>
      <div>
        {cause && (
          <p className={styles.cause} title={reason || undefined}>
            {/* Words that have no translation get a heading that does. */}
            {i18n.language !== 'en' && reason === cause.message && (
              <strong>{t(`errors:${cause.code}.title`)} </strong>
            )}
            {reason}
          </p>
        )}
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
      {canRetry && (
        <Button size="sm" onClick={() => actions.connect(row)}>
          {t('retryNow')}
        </Button>
      )}
    </div>
  );
}
