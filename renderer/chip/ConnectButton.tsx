import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { SourceRow } from '../../src/contract/status.ts';
import { Button } from '../ui/Button.tsx';
import { entryOf, isConnectable, isLoaded, isPicked, lackOf } from './rows.ts';
import styles from './SourceRow.module.css';
import type { RowActions } from './use-row-actions.tsx';

type Step =
  | 'connect'
  | 'disconnect'
  | 'stop'
  | 'retryNow'
  | 'signIn'
  | 'enterValue'
  | 'enterKey'
  | 'useTwin'
  | 'showFile'
  | 'repair';

const SUPPLYING = { value: 'enterValue', key: 'enterKey', signIn: 'signIn' } as const;

interface ConnectButtonProps {
  row: SourceRow;
  actions: RowActions;
  /** Absent where the form is already on show. */
  onEdit?: () => void;
}

function nextStep({ row, actions, onEdit }: ConnectButtonProps): [Step, () => void] | undefined {
  const entry = entryOf(row);
  if (row.shadowed && entry) return ['useTwin', () => actions.pickTwin(entry)];
  const { showFile } = actions;
  const isFile = !row.name && row.scope === 'workspace' && row.error?.code !== 'NOT_FOUND';
  if (showFile && isFile) return ['showFile', () => showFile(row)];
  if (!isLoaded(row)) return entry && onEdit && ['repair', onEdit];
  if (row.state === 'needs_auth') return [SUPPLYING[lackOf(row)], () => actions.signIn(row)];
  if (row.state === 'failed') return ['retryNow', () => actions.connect(row)];
  if (row.state === 'pending' || row.state === 'reconnecting') return ['stop', () => actions.disconnect(row)];
  if (isPicked(row)) return ['disconnect', () => actions.disconnect(row)];
  return isConnectable(row) ? ['connect', () => actions.connect(row)] : undefined;
}

/** The one thing to do next with a row. It stays the same element as the state changes, and so keeps the focus. */
export function ConnectButton(props: ConnectButtonProps): ReactNode {
  const { t } = useTranslation('chip');
  const next = nextStep(props);
  if (!next) return null;
  const [step, run] = next;
  return (
    <Button
      variant="ghost"
      className={styles.connect}
      data-quiet={step === 'disconnect' || step === 'stop'}
      disabled={step === 'retryNow' && props.row.error?.code === 'CLOSE_UNCONFIRMED'}
      onClick={run}
    >
      {t(step)}
    </Button>
  );
}
