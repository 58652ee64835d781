import { ArrowUp, AtSign, Paperclip, Plus, Square, SquareSlash } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { ChatState } from '../../../src/contract/chat.ts';
import { useAction } from '../../app/host-hooks.ts';
import { useHostState } from '../../app/host-state.ts';
import { openDialog, useSession } from '../../app/navigation.ts';
import { host } from '../../bridge/index.ts';
import { McpChip } from '../../chip/McpChip.tsx';
import { IconButton } from '../../ui/Button.tsx';
import { Spacer } from '../../ui/Layout.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { FailureNotice } from '../../ui/Notice.tsx';
import { onDemand } from '../../ui/on-demand.tsx';
import { toastError } from '../../ui/Toast.tsx';
import styles from './Composer.module.css';
import { DraftAttachments } from './DraftAttachments.tsx';
import { addToDraft, attachFiles, discardDraft, updateDraft, useDraft } from './drafts.ts';
import { COMPOSER_ID, focusComposer } from './focus.ts';
import { ModelPicker, ModePicker } from './Pickers.tsx';
import { SuggestionList } from './SuggestionList.tsx';
import { useSuggestions } from './use-suggestions.ts';

const ArgumentsDialog = onDemand(() => import('./ArgumentsDialog.tsx'));

export const Composer = memo(function Composer({
  draftKey,
  state,
}: {
  draftKey: string;
  state?: ChatState;
}): ReactNode {
  const { t } = useTranslation('chat');
  const session = useSession();
  const draft = useDraft(draftKey);
  const needsModel = useHostState(({ models }) => models && !models.defaultModel);
  const input = useRef<HTMLTextAreaElement>(null);
  const suggestions = useSuggestions(draftKey, input);
  const running = state !== undefined && state.activity !== 'idle';
  const empty = !draft.text.trim() && draft.files.length + draft.resources.length === 0;

  const sending = useAction(async () => {
    discardDraft(draftKey);
    try {
      await host.request('chat.send', {
        ...session,
        text: draft.text,
        attachments: draft.files,
        resources: draft.resources,
      });
    } catch (error) {
      addToDraft(draftKey, draft);
      throw error;
    }
  });

  function send(): void {
    focusComposer();
    if (empty || running || sending.busy) return;
    if (needsModel) openDialog('add-model');
    else void sending.run();
  }

  function stop(): void {
    focusComposer();
    host.request('chat.stop', session).catch(toastError);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (suggestions.handleKey(event.key)) return event.preventDefault();
    if (event.key === 'Escape' && running) stop();
    if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      send();
    }
  }

  return (
    <>
      <FailureNotice failure={sending.failure} />
      <div className={styles.composer}>
        <SuggestionList suggestions={suggestions} />
        <DraftAttachments draftKey={draftKey} />
        <textarea
          ref={input}
          id={COMPOSER_ID}
          className={styles.input}
          aria-label={t('composer.label')}
          placeholder={t('composer.placeholder')}
          autoFocus
          value={draft.text}
          onChange={(event) => {
            updateDraft(draftKey, { text: event.target.value });
            suggestions.follow();
            sending.clear();
          }}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            const { files, types } = event.clipboardData;
            // Office apps put a picture of the copied text beside the text itself.
            if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
            event.preventDefault();
            attachFiles(draftKey, [...files]).catch(toastError);
          }}
          {...suggestions.inputProps}
        />
        <div className={styles.controls}>
          <AddMenu draftKey={draftKey} onTrigger={suggestions.begin} />
          <SessionControls state={state} />
          {running ? (
            <IconButton
              size="sm"
              variant="secondary"
              className={styles.stop}
              icon={Square}
              label={t('composer.stop')}
              onClick={stop}
            />
          ) : (
            <IconButton
              size="sm"
              variant="primary"
              icon={ArrowUp}
              label={t('composer.send')}
              busy={sending.busy}
              disabled={empty}
              onClick={send}
            />
          )}
        </div>
      </div>

      {suggestions.asking && (
        <ArgumentsDialog entry={suggestions.asking} draftKey={draftKey} onClose={suggestions.stopAsking} />
      )}
    </>
  );
});

/** Apart from the composer, so that typing does not redraw them. */
const SessionControls = memo(function SessionControls({ state }: { state?: ChatState }): ReactNode {
  const session = useSession();

  return (
    <>
      <ModePicker mode={state?.mode} />
      <McpChip session={session} />
      <Spacer />
      <ModelPicker state={state} />
    </>
  );
});

function AddMenu({
  draftKey,
  onTrigger,
}: {
  draftKey: string;
  onTrigger: (trigger: '@' | '/') => void;
}): ReactNode {
  const { t } = useTranslation('chat');
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Menu
        side="top"
        trigger={<IconButton size="sm" icon={Plus} label={t('composer.add')} />}
        // Picking @ or / has moved the focus to the message already, so that no key is lost.
        onCloseAutoFocus={(event) => document.activeElement?.id === COMPOSER_ID && event.preventDefault()}
      >
        <MenuItem icon={Paperclip} onSelect={() => picker.current?.click()}>
          {t('composer.attach')}
        </MenuItem>
        <MenuItem icon={AtSign} onSelect={() => onTrigger('@')}>
          {t('composer.resource')}
        </MenuItem>
        <MenuItem icon={SquareSlash} onSelect={() => onTrigger('/')}>
          {t('composer.prompt')}
        </MenuItem>
      </Menu>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachFiles(draftKey, [...(target.files ?? [])]).catch(toastError);
          target.value = '';
        }}
      />
    </>
  );
}
