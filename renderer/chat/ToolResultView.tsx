import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { SavedFile, ToolResult } from '../../src/contract/tool-result.ts';
import { desktop } from '../bridge/index.ts';
import { IconButton } from '../ui/Button.tsx';
import { CodeBlock } from '../ui/CodeBlock.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { formatBytes } from '../ui/format.ts';
import { Stack } from '../ui/Layout.tsx';
import { toastError } from '../ui/Toast.tsx';
import { FileChip } from './FileChip.tsx';
import { Picture } from './Picture.tsx';
import styles from './ToolResultView.module.css';

/** A result as the model got it. Its text is never read as Markdown. */
export function ToolResultView({
  result: { content, files },
}: {
  result: Pick<ToolResult, 'content' | 'files'>;
}): ReactNode {
  const { t } = useTranslation('chat');
  return (
    <Stack gap={2}>
      {content.length + files.length === 0 && <p className={styles.note}>{t('tool.empty')}</p>}
      {content.map((block, index) =>
        block.type === 'text' ? (
          <CodeBlock
            key={index}
            code={block.text}
            language={/^(\{|\[\s*[{"])/.test(block.text) ? 'json' : undefined}
            maxHeight={320}
          />
        ) : (
          <Picture key={index} src={`data:${block.mimeType};base64,${block.data}`} name={t('image.result')} />
        ),
      )}
      {files.map((file) => (
        <SavedFileChip key={file.path} file={file} />
      ))}
    </Stack>
  );
}

function SavedFileChip({ file: { path, bytes } }: { file: SavedFile }): ReactNode {
  const { t } = useTranslation('chat');
  return (
    <FileChip name={path} isPath detail={formatBytes(bytes)}>
      {desktop.revealFile ? (
        <IconButton
          size="sm"
          icon={FolderOpen}
          label={t('tool.reveal')}
          onClick={() => desktop.revealFile?.(path).catch(toastError)}
        />
      ) : (
        <CopyButton text={path} label={t('tool.copyPath')} />
      )}
    </FileChip>
  );
}
