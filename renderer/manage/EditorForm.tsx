import { FlaskConical, RefreshCw, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SessionRef } from '../../src/contract/common.ts';
import type { Location, OpenedDraft } from '../../src/contract/declarations.ts';
import type { EntryRef } from '../../src/contract/drafts.ts';
import { type Failure, toFailure } from '../../src/contract/errors.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import { isLoaded } from '../chip/rows.ts';
import { TestResult } from '../diagnosis/TestResult.tsx';
import { useTest } from '../diagnosis/use-test.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Spacer } from '../ui/Layout.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { DraftFields } from './DraftFields.tsx';
import { FieldContext, revealError, useFieldErrors } from './fields.tsx';
import { hidesValues } from './form-model.ts';
import styles from './Form.module.css';
import { PolicySection } from './PolicySection.tsx';
import { useDraftForm } from './use-draft-form.ts';
import { useSaving } from './use-saving.tsx';

export interface EditorProps {
  session: SessionRef;
  mode: 'new' | 'edit' | 'copy';
  /** The row of the entry that is edited or copied. */
  row?: SourceRow;
  takesFocus: boolean;
  onEdited: (edited: boolean) => void;
  onReload: () => void;
  onSaved: (entry: EntryRef) => void;
}

interface EditorFormProps extends EditorProps {
  locations: Location[];
  /** The entry as its file has it now. */
  onDisk?: OpenedDraft;
}

export function EditorForm({
  session,
  mode,
  row,
  takesFocus,
  locations,
  onDisk,
  onEdited,
  onReload,
  onSaved,
}: EditorFormProps): ReactNode {
  const { t } = useTranslation(['manage', 'common']);
  const { workspace, sessionId } = session;
  const form = useDraftForm(onDisk, locations, mode === 'copy');
  const test = useTest(workspace);
  const element = useRef<HTMLFormElement>(null);
  const [moving, setMoving] = useState(false);
  const [attempts, setAttempts] = useState(0);
  const [saved, setSaved] = useState(false);
  const [overtaken, setOvertaken] = useState(false);
  const [refusal, setRefusal] = useState<Failure>();
  const errors = useFieldErrors(attempts > 0 ? form : { ...form, problems: {} }, refusal);

  const { draft, edited, opened } = form;
  const source = row && isLoaded(row) ? row : undefined;
  const draftRef = {
    workspace,
    draft,
    location: { scope: form.location.scope, file: form.location.file },
    original: opened?.original,
  };

  const report = useEffectEvent(onEdited);
  useEffect(() => {
    report(edited);
    return () => report(false);
  }, [edited]);

  // An untouched form follows its file. A draft is never replaced unasked.
  const follow = useEffectEvent((latest: OpenedDraft) => {
    const differs = latest.original.version !== opened?.original.version;
    setOvertaken(differs && edited);
    if (differs && !edited) form.reset(latest);
  });
  useEffect(() => onDisk && follow(onDisk), [onDisk]);

  useEffect(() => {
    element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
    revealError(element.current);
  }, [attempts, refusal]);

  // A pass says nothing about what is typed after it, whereas a failure helps to put that right.
  const dropPass = useEffectEvent(() => edited && test.report?.ok && test.clear());
  useEffect(() => void dropPass(), [form.values]);

  function isComplete(): boolean {
    setRefusal(undefined);
    setAttempts(attempts + 1);
    return Object.keys(form.problems).length === 0;
  }

  // What the form hides, such as NODE_OPTIONS or a part of an argument, can decide what runs.
  const unseen = hidesValues(draft) && !row?.trusted;
  const saving = useSaving({
    sessionId,
    onRefused: (error) => setRefusal(toFailure(error)),
    onSaved(result) {
      form.reset(result);
      setAttempts(0);
      setSaved(true);
      onSaved(result.original);
    },
  });
  function startReview(connect: boolean): void {
    if (isComplete()) saving.start({ ...draftRef, keepOriginal: mode === 'copy' && !moving }, connect);
  }

  const unchanged = mode === 'edit' && !edited;
  const reload = (
    <Button size="sm" onClick={onReload}>
      {t('common:reload')}
    </Button>
  );
  return (
    <form
      ref={element}
      className={styles.form}
      noValidate
      onInput={() => refusal && errors.placed && setRefusal(undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        if (!unchanged && event.target === event.currentTarget) startReview(false);
      }}
    >
      <div className={styles.fields}>
        <FieldContext value={{ workspace, form, errors: errors.byField }}>
          <DraftFields mode={mode} takesFocus={takesFocus} moving={moving} onMoving={setMoving} />
        </FieldContext>
        <PolicySection workspace={workspace} row={mode === 'edit' ? source : undefined} />
      </div>
      <div className={styles.outcome}>
        {overtaken && !refusal && (
          <Notice tone="amber" actions={reload}>
            {t('overtaken')}
          </Notice>
        )}
        {!errors.placed && (
          <FailureNotice failure={refusal} actions={refusal?.code === 'DECLARATION_CHANGED' && reload} />
        )}
        <TestResult
          test={test}
          action={<IconButton size="sm" icon={X} label={t('common:dismiss')} onClick={test.clear} />}
        />
      </div>
      <div className={styles.bar}>
        <Button
          icon={FlaskConical}
          busy={test.busy}
          onClick={() =>
            unchanged && source ? test.ofSaved(source) : isComplete() && test.ofDraft(draftRef, unseen)
          }
        >
          {t('test')}
        </Button>
        {opened && <IconButton icon={RefreshCw} label={t('common:reload')} onClick={onReload} />}
        <Spacer />
        <span className="muted truncate" role="status">
          {edited ? t('unsaved') : saved && t('common:saved')}
        </span>
        <Button type="submit" aria-disabled={unchanged} className={styles.save}>
          {t('common:save')}
        </Button>
        <Button
          variant="primary"
          aria-disabled={unchanged}
          className={styles.save}
          onClick={() => unchanged || startReview(true)}
        >
          {t('saveAndConnect')}
        </Button>
      </div>
      {test.dialog}
      {saving.dialog}
    </form>
  );
}
