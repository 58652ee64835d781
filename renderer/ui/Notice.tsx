import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Failure } from '../../src/contract/errors.ts';
import { useCause } from '../i18n/use-cause.ts';
import type { Tone } from './Badge.tsx';
import styles from './Feedback.module.css';

const ICONS = { grey: Info, accent: Info, green: CircleCheck, amber: TriangleAlert, red: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'grey', title, actions, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={styles.notice} data-tone={tone} role={tone === 'red' ? 'alert' : 'status'}>
      <Icon />
      <div className={styles.noticeText}>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {actions && <div className={styles.noticeActions}>{actions}</div>}
    </div>
  );
}

/** What went wrong, its cause, and what to do next. Draws nothing without a failure. */
export function FailureNotice({
  failure,
  tone = 'red',
  actions,
}: Pick<NoticeProps, 'tone' | 'actions'> & { failure: Failure | undefined }): ReactNode {
  const { t } = useTranslation('errors');
  const causeOf = useCause();
  if (!failure) return null;
  return (
    <Notice tone={tone} title={t(`${failure.code}.title`)} actions={actions}>
      <p className={styles.cause}>{causeOf(String(failure.details?.withoutAdvice ?? failure.message))}</p>
      <p className="muted">{t(`${failure.code}.next`)}</p>
    </Notice>
  );
}
