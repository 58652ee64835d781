import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { DraftRef } from '../../src/contract/drafts.ts';
import { type Failure, toFailure } from '../../src/contract/errors.ts';
import type { ApprovalView } from '../../src/contract/trust.ts';
import { useAction } from '../app/host-hooks.ts';
import { desktop, host } from '../bridge/index.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Spacer, Stack } from '../ui/Layout.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { Loading } from '../ui/Spinner.tsx';
import { ApprovalDetails } from './ApprovalDetails.tsx';
import styles from './Panel.module.css';

interface ApprovalDialogProps {
  workspace: string;
  sources: string[];
  /** Is shown in place of the saved declaration. */
  draft?: DraftRef;
  title: string;
  description: string;
  confirmLabel: string;
  /** Sits before the buttons. */
  option?: ReactNode;
  onApprove: (shown: ApprovalView[]) => Promise<unknown>;
  onClose: () => void;
}

/** What is shown never changes under the reader: a later edit makes the approval fail, and is then shown. */
export function ApprovalDialog({
  workspace,
  title,
  description,
  confirmLabel,
  option,
  onApprove,
  onClose,
  ...props
}: ApprovalDialogProps): ReactNode {
  const { t } = useTranslation(['common', 'chip']);
  const [{ sources, draft }] = useState(props);
  const [{ shown, failure }, setRead] = useState<{ shown?: ApprovalView[]; failure?: Failure }>({});
  const approve = useAction(onApprove);
  const refused = approve.failure;

  useEffect(() => {
    const reading = draft
      ? host.request('declarations.preview', draft).then(({ approval }) => (approval ? [approval] : []))
      : Promise.all(sources.map((source) => host.request('trust.approval', { workspace, source })));
    reading.then(
      (views) => setRead({ shown: views }),
      (error) => setRead({ failure: toFailure(error) }),
    );
  }, [workspace, sources, draft, refused]);

  return (
    <Dialog
      title={title}
      description={description}
      onClose={onClose}
      footer={
        <>
          {option}
          <Spacer />
          <Button onClick={onClose}>{t('cancel')}</Button>
          <Button
            variant="primary"
            disabled={!shown}
            busy={approve.busy}
            onClick={async () => shown && (await approve.run(shown)) && onClose()}
          >
            {confirmLabel}
          </Button>
        </>
      }
    >
      <FailureNotice failure={failure ?? refused} />
      {!shown && !failure && <Loading />}
      <Stack
        gap={4}
        className={styles.approvals}
        tabIndex={sources.length > 1 ? 0 : undefined}
        role="group"
        aria-label={title}
      >
        {shown?.map((approval) => (
          <Stack key={approval.source} gap={1}>
            {shown.length > 1 && <h3>{approval.source}</h3>}
            <ApprovalDetails approval={approval} />
          </Stack>
        ))}
      </Stack>
      {desktop.remoteAddress && (
        <p className="muted">{t('chip:runsOnHost', { host: desktop.remoteAddress })}</p>
      )}
    </Dialog>
  );
}
