import { RefreshCw, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { SessionRef } from '../../src/contract/common.ts';
import type { SessionStatus } from '../../src/contract/status.ts';
import { useAction } from '../app/host-hooks.ts';
import { host } from '../bridge/index.ts';
import { Button } from '../ui/Button.tsx';
import { Row, Spacer } from '../ui/Layout.tsx';
import { toastError } from '../ui/Toast.tsx';
import { Switch } from '../ui/Toggle.tsx';
import styles from './Panel.module.css';
import { isConnectable, isPicked } from './rows.ts';
import type { RegionProps } from './use-focus-nearby.ts';
import type { RowActions } from './use-row-actions.tsx';

interface PanelFooterProps {
  session: SessionRef;
  status: SessionStatus;
  actions: RowActions;
  focusNearby: RegionProps;
  onClose: () => void;
}

export function PanelFooter({ session, status, actions, focusNearby, onClose }: PanelFooterProps): ReactNode {
  const { t } = useTranslation(['chip', 'common']);
  const reload = useAction(() => host.request('sources.reload', session).catch(toastError));
  const declared = status.rows.filter((row) => row.scope !== 'builtin');
  const trustsAll = status.trustMode === 'all';
  return (
    <div className={styles.footer}>
      <Switch
        label={t('trust.label')}
        description={t(trustsAll ? 'trust.all' : 'trust.description')}
        checked={trustsAll || status.workspaceTrusted}
        disabled={trustsAll}
        onChange={(trusted) =>
          host.request('trust.setWorkspace', { workspace: session.workspace, trusted }).catch(toastError)
        }
      />
      <Row wrap gap={1} className={styles.buttons} {...focusNearby}>
        <Button size="sm" variant="ghost" icon={RefreshCw} busy={reload.busy} onClick={reload.run}>
          {t('common:reload')}
        </Button>
        {status.selection === 'custom' && (
          <Button
            size="sm"
            variant="ghost"
            icon={Undo2}
            title={t('followPolicyHint')}
            onClick={() => host.request('sources.followPolicy', session).catch(toastError)}
          >
            {t('followPolicy')}
          </Button>
        )}
        <Spacer />
        {declared.some(isConnectable) && (
          <Button size="sm" variant="ghost" onClick={() => actions.connectAll(declared)}>
            {t('connectAll')}
          </Button>
        )}
        {declared.some(isPicked) && (
          <Button
            size="sm"
            variant="ghost"
            onClick={() => host.request('sources.disconnectAll', session).catch(toastError)}
          >
            {t('disconnectAll')}
          </Button>
        )}
        <Button size="sm" variant="ghost" onClick={onClose}>
          {t('common:close')}
        </Button>
      </Row>
    </div>
  );
}
