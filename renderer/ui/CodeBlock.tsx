import { clsx } from 'clsx';
import { lazy, type ReactNode, Suspense } from 'react';
import styles from './CodeBlock.module.css';
import { CopyButton } from './CopyButton.tsx';

const Highlighted = lazy(() => import('./Highlighted.tsx'));

/** Colouring more than this would hold up the window. */
const MAX_HIGHLIGHTED_LENGTH = 12_000;

/** Each run is a box of its own, so that code which is still arriving has only its last lines laid out again. */
const RUN_OF_LINES = /(?:[^\n]*\n|[^\n]+$){1,50}/g;

interface CodeBlockProps {
  code: string;
  language?: string;
  /** Shown in a bar above the code. */
  title?: string;
  /** Long lines wrap unless this is false. */
  wrap?: boolean;
  /** In pixels; taller code scrolls. */
  maxHeight?: number;
}

export function CodeBlock({ code, language, title, wrap = true, maxHeight }: CodeBlockProps): ReactNode {
  return (
    <div className={styles.block}>
      {title && <div className={clsx(styles.title, 'truncate')}>{title}</div>}
      <CopyButton className={clsx(styles.copy, maxHeight && styles.besideScrollbar)} text={code} />
      <pre className={clsx(styles.code, wrap && styles.wrap)} style={{ maxHeight }} tabIndex={0}>
        <code>
          {language && code.length <= MAX_HIGHLIGHTED_LENGTH ? (
            <Suspense fallback={code}>
              <Highlighted code={code} language={language} />
            </Suspense>
          ) : (
            code.match(RUN_OF_LINES)?.map((run, index) => (
              <span key={index} className={styles.run}>
                {run}
              </span>
            ))
          )}
        </code>
      </pre>
    </div>
  );
}
