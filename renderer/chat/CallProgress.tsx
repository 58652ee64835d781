import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ToolProgress } from '../../src/contract/tool-result.ts';
import styles from './CallProgress.module.css';

export function CallProgress({
  progress,
  total,
  message,
  className,
}: ToolProgress & { className?: string }): ReactNode {
  const { t } = useTranslation('chat');
  return (
    <div className={clsx(styles.progress, className)}>
      {total !== undefined && <progress aria-label={t('tool.progress')} value={progress} max={total} />}
      <span className="truncate">
        {message ?? [progress, total].filter((count) => count !== undefined).join(' / ')}
      </span>
    </div>
  );
}
