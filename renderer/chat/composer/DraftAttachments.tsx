import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { WORKSPACE_FILES } from '../../../src/contract/attachments.ts';
import { IconButton } from '../../ui/Button.tsx';
import { FileChip } from '../FileChip.tsx';
import styles from './Composer.module.css';
import { type Draft, updateDraft, useDraft } from './drafts.ts';

export function DraftAttachments({ draftKey }: { draftKey: string }): ReactNode {
  const { t } = useTranslation('chat');
  const { files, resources } = useDraft(draftKey);
  if (files.length + resources.length === 0) return null;
  const remove = (name: string, change: Partial<Draft>): ReactNode => (
    <IconButton
      size="sm"
      icon={X}
      label={t('composer.remove', { name })}
      onClick={() => updateDraft(draftKey, change)}
    />
  );
  return (
    <div className={styles.attachments} role="group" aria-label={t('composer.attachments')}>
      {files.map((file, index) => (
        <FileChip key={index} name={file.name} image={file.mimeType.startsWith('image/') ? file : undefined}>
          {remove(file.name, { files: files.toSpliced(index, 1) })}
        </FileChip>
      ))}
      {resources.map(({ name, source }, index) => (
        <FileChip
          key={index}
          name={name}
          {...(source === WORKSPACE_FILES ? { isPath: true } : { detail: source })}
        >
          {remove(name, { resources: resources.toSpliced(index, 1) })}
        </FileChip>
      ))}
    </div>
  );
}
