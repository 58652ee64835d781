import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Preview } from '../../src/contract/declarations.ts';
import type { Failure } from '../../src/contract/errors.ts';
import { useAction } from '../app/host-hooks.ts';
import { DiffLines } from '../chip/DiffLines.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Stack } from '../ui/Layout.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { Loading } from '../ui/Spinner.tsx';
import { useFieldNames } from './use-field-names.ts';

interface ReviewDialogProps {
  title: string;
  description: string;
  confirmLabel: string;
  danger?: boolean;
  /** Absent while it is being worked out. */
  preview?: Preview;
  failure?: Failure;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

/** A frame late, since until then the dialog beneath this one takes the focus back. */
const takeFocus = (button: HTMLButtonElement | null): void =>
  void requestAnimationFrame(() => button?.focus());

export const isLossy = (preview: Preview): boolean => preview.dropsComments || preview.unexpressed.length > 0;

/** The exact change to each file, and whatever it would lose, before anything is written. */
export function ReviewDialog({
  title,
  description,
  confirmLabel,
  danger,
  preview,
  failure,
  onConfirm,
  onClose,
  children,
}: ReviewDialogProps): ReactNode {
  const { t } = useTranslation(['manage', 'common']);
  const namesOf = useFieldNames();
  const confirming = useAction(onConfirm);
  const lossy = preview && isLossy(preview);
  const risky = danger || lossy || preview?.replaces;
  return (
    <Dialog
      size="lg"
      title={title}
      description={description}
      onClose={() => confirming.busy || onClose()}
      footer={
        <>
          <Button ref={risky ? takeFocus : undefined} disabled={confirming.busy} onClick={onClose}>
            {t('common:cancel')}
          </Button>
          <Button
            ref={risky ? undefined : takeFocus}
            variant={risky ? 'danger' : 'primary'}
            disabled={!preview}
            busy={confirming.busy}
            onClick={confirming.run}
          >
            {lossy ? t('review.anyway', { action: confirmLabel }) : confirmLabel}
          </Button>
        </>
      }
    >
      <FailureNotice failure={confirming.failure ?? failure} />
      {!preview && !failure && <Loading />}
      {preview && (
        <Stack gap={2} tabIndex={0} role="group" aria-label={t('review.changes')}>
          {preview.replaces && <Notice tone="amber">{t('review.replaces')}</Notice>}
          {preview.dropsComments && <Notice tone="amber">{t('review.dropsComments')}</Notice>}
          {preview.unexpressed.length > 0 && (
            <Notice tone="amber">{t('review.unexpressed', { fields: namesOf(preview.unexpressed) })}</Notice>
          )}
          {preview.vaulted.length > 0 && (
            <Notice tone="accent">{t('review.vaulted', { keys: preview.vaulted.join(', ') })}</Notice>
          )}
          {preview.files.length === 0 && <p className="muted">{t('review.nothing')}</p>}
          {preview.files.map(({ scope, file, change, lines }) => (
            <DiffLines
              key={`${scope}:${file}`}
              lines={lines}
              title={
                <>
                  {file}
                  {change !== 'edit' && (
                    <Badge tone={change === 'create' ? 'green' : 'red'}>{t(`review.${change}`)}</Badge>
                  )}
                </>
              }
            />
          ))}
          {children}
        </Stack>
      )}
    </Dialog>
  );
}
