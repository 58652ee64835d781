import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { UserItem } from '../../../src/contract/chat-items.ts';
import { useAction } from '../../app/host-hooks.ts';
import { useSession } from '../../app/navigation.ts';
import { host } from '../../bridge/index.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Textarea } from '../../ui/Field.tsx';
import { formatBytes, formatTime } from '../../ui/format.ts';
import { Row, Spacer, Stack } from '../../ui/Layout.tsx';
import { FailureNotice } from '../../ui/Notice.tsx';
import { focusComposer } from '../composer/focus.ts';
import { FileChip } from '../FileChip.tsx';
import { StoredPicture } from '../Picture.tsx';
import styles from './Transcript.module.css';

/** A message this long, such as a pasted log, scrolls inside its bubble. */
const LONG_MESSAGE = 1500;

export interface Edit {
  id: string;
  text: string;
}

export interface EditProps {
  /** Set while this message is being edited. */
  edit?: Edit;
  onEdit: (edit: Edit | undefined) => void;
}

export function UserMessage({
  item,
  editable,
  edit,
  onEdit,
}: { item: UserItem; editable: boolean } & EditProps): ReactNode {
  const { t } = useTranslation('chat');
  return (
    <article className={styles.user} aria-label={t('you')}>
      {item.attachments.length > 0 && (
        <div className={styles.attachments}>
          {item.attachments.map((file, index) =>
            file.mimeType.startsWith('image/') ? (
              <StoredPicture key={index} {...file} />
            ) : (
              <FileChip
                key={index}
                name={file.name}
                isPath={!file.source}
                detail={file.source ?? formatBytes(file.bytes)}
              />
            ),
          )}
        </div>
      )}
      {edit ? (
        <Editor edit={edit} onEdit={onEdit} />
      ) : (
        <>
          {item.text && (
            <p
              className={styles.bubble}
              dir="auto"
              tabIndex={item.text.length > LONG_MESSAGE ? 0 : undefined}
            >
              {item.text}
            </p>
          )}
          <div className={styles.actions}>
            <small>{formatTime(item.at)}</small>
            {item.text && <CopyButton text={item.text} />}
            <IconButton
              size="sm"
              icon={Pencil}
              label={t('message.edit')}
              disabled={!editable}
              onClick={() => onEdit({ id: item.id, text: item.text })}
            />
          </div>
        </>
      )}
    </article>
  );
}

function Editor({ edit, onEdit }: Required<EditProps>): ReactNode {
  const { t } = useTranslation(['chat', 'common']);
  const session = useSession();
  function close(): void {
    onEdit(undefined);
    focusComposer();
  }
  const resend = useAction(() =>
    host.request('chat.send', { ...session, text: edit.text, replaces: edit.id }).then(close),
  );
  return (
    <Stack gap={2} className={styles.editor}>
      <Textarea
        aria-label={t('message.editLabel')}
        autoFocus
        value={edit.text}
        onFocus={({ target }) => target.setSelectionRange(edit.text.length, edit.text.length)}
        onChange={(event) => onEdit({ ...edit, text: event.target.value })}
        onKeyDown={(event) => {
          if (event.key === 'Escape') close();
          if (event.key !== 'Enter' || event.shiftKey) return;
          event.preventDefault();
          if (!resend.busy) void resend.run();
        }}
      />
      <FailureNotice failure={resend.failure} />
      <Row>
        <small className="muted">{t('message.editNote')}</small>
        <Spacer />
        <Button size="sm" onClick={close}>
          {t('common:cancel')}
        </Button>
        <Button size="sm" variant="primary" busy={resend.busy} onClick={() => resend.run()}>
          {t('message.resend')}
        </Button>
      </Row>
    </Stack>
  );
}
