import { Image as ImageIcon } from 'lucide-react';
import { type ComponentProps, memo, type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import { useAction } from '../../app/host-hooks.ts';
import { desktop, host } from '../../bridge/index.ts';
import { Button } from '../../ui/Button.tsx';
import { CodeBlock } from '../../ui/CodeBlock.tsx';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { toastError } from '../../ui/Toast.tsx';
import { Picture } from '../Picture.tsx';
import styles from './Markdown.module.css';
import { isTooCostly, splitBlocks } from './markdown-blocks.ts';
import { usePacedText } from './use-paced-text.ts';

// Plain CommonMark misses bold text that ends in Chinese punctuation.
const PLUGINS = [remarkGfm, remarkCjkFriendly];

const SHORT_CELL = 20;

// The way back from a footnote would be a link that leads nowhere.
const FOOTNOTES = { footnoteBackContent: () => [] };

function webUrl(text: unknown): URL | undefined {
  const url = typeof text === 'string' ? URL.parse(text) : null;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

function RemoteImage({ url, alt }: { url: URL; alt?: string }): ReactNode {
  const { t } = useTranslation('chat');
  const [src, setSrc] = useState<string>();
  const load = useAction(() => host.request('images.load', { url: url.href }).then(setSrc, toastError));
  if (src) return <Picture src={src} name={alt || url.host} />;
  return (
    <Button
      size="sm"
      icon={ImageIcon}
      className={styles.remoteImage}
      title={url.href}
      busy={load.busy}
      onClick={() => load.run()}
    >
      <span className="truncate">{t('image.load', { host: url.host })}</span>
    </Button>
  );
}

function TaskBox({ checked }: { checked?: boolean }): ReactNode {
  const { t } = useTranslation('chat');
  return (
    <input
      type="checkbox"
      checked={checked}
      readOnly
      aria-disabled
      tabIndex={-1}
      aria-label={t(checked ? 'task.done' : 'task.open')}
    />
  );
}

function Table({ children }: { children?: ReactNode }): ReactNode {
  return (
    <div className={styles.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}

type Node = NonNullable<ExtraProps['node']>['children'][number];

function textOf(node: Node): string {
  return node.type === 'element'
    ? node.children.map(textOf).join('')
    : node.type === 'text'
      ? node.value
      : '';
}

/** A short cell stays on one line. Otherwise one long note squeezes every other column to its longest word. */
function Cell({ node, ...rest }: ComponentProps<'td'> & ExtraProps): ReactNode {
  const Tag = node?.tagName === 'th' ? 'th' : 'td';
  const width = node ? textOf(node).replace(/\p{Ideographic}/gu, 'xx').length : 0;
  return <Tag className={width > SHORT_CELL ? styles.longCell : undefined} {...rest} />;
}

// Raw HTML needs no rule here: react-markdown shows it as text.
const COMPONENTS: Components = {
  a({ href, children }) {
    const url = webUrl(href)?.href;
    if (!url) return children;
    return (
      <a
        href={url}
        title={url}
        rel="noreferrer"
        onClick={(event) => {
          event.preventDefault();
          // An image inside a link is a button of its own.
          if (!(event.target as Element).closest('button, [role=dialog]'))
            desktop.openExternal(url).catch(toastError);
        }}
      >
        {children}
      </a>
    );
  },
  img({ src, alt }) {
    const url = webUrl(src);
    return url ? <RemoteImage key={url.href} url={url} alt={alt} /> : alt;
  },
  input: TaskBox,
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== 'element') return null;
    const [, language] = /^language-(.+)/.exec(String(code.properties.className)) ?? [];
    return (
      <CodeBlock code={textOf(code).replace(/\n$/, '')} language={language} title={language} wrap={false} />
    );
  },
  table: Table,
  td: Cell,
  th: Cell,
};

// The runs of a long table share one element, so that their columns line up.
const FIRST_RUN: Components = { ...COMPONENTS, table: ({ children }) => children };
const LATER_RUN: Components = { ...FIRST_RUN, thead: () => null };

const Prose = memo(function Prose({
  text,
  components = COMPONENTS,
}: {
  text: string;
  components?: Components;
}): ReactNode {
  const asWritten = <p>{text}</p>;
  if (isTooCostly(text)) return asWritten;
  return (
    <ErrorBoundary fallback={() => asWritten}>
      <ReactMarkdown remarkPlugins={PLUGINS} remarkRehypeOptions={FOOTNOTES} components={components}>
        {text}
      </ReactMarkdown>
    </ErrorBoundary>
  );
});

const Code = memo(CodeBlock);

/** Half a row shows its marks as text, which would change the width of every column and then change it back. */
const UNFINISHED_ROW = /(?<=\n)\|[^\n]*$/;

export function Markdown({ text, streaming }: { text: string; streaming?: boolean }): ReactNode {
  const paced = usePacedText(text);
  const shown = streaming || paced !== text ? paced.replace(UNFINISHED_ROW, '') : text;
  const blocks = useMemo(() => splitBlocks(shown), [shown]);
  return (
    <div className={styles.markdown} dir="auto">
      {blocks.map((block, index) =>
        block.kind === 'prose' ? (
          <Prose key={index} text={block.text} />
        ) : block.kind === 'table' ? (
          <Table key={index}>
            {block.runs.map((run, place) => (
              <Prose key={place} text={run} components={place === 0 ? FIRST_RUN : LATER_RUN} />
            ))}
          </Table>
        ) : (
          <Code
            key={index}
            code={block.text}
            title={block.language}
            language={block.closed ? block.language : undefined}
            wrap={false}
          />
        ),
      )}
    </div>
  );
}
