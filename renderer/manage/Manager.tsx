import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SessionRef } from '../../src/contract/common.ts';
import type { EntryRef } from '../../src/contract/drafts.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import { entryOf, isSameEntry } from '../chip/rows.ts';
import { useSessionStatus } from '../chip/status-store.ts';
import { useRowActions } from '../chip/use-row-actions.tsx';
import { confirm } from '../ui/Confirm.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { Editor } from './Editor.tsx';
import { guardDraft } from './guard-draft.ts';
import styles from './Manager.module.css';
import type { ManagerIntent, SourceTab } from './ManagerHost.tsx';
import { SourceHeader } from './SourceHeader.tsx';
import { SourceNav } from './SourceNav.tsx';
import { SourceTabs } from './SourceTabs.tsx';

const ImportDialog = onDemand(() => import('../import/ImportDialog.tsx'));

const NO_ROWS: SourceRow[] = [];

/** What the right side shows. A row without an entry, such as the built-in source, is known by its key. */
interface Target {
  mode: 'new' | 'edit' | 'copy';
  entry?: EntryRef;
  rowKey?: string;
  tab: SourceTab;
  /** A new one starts the form afresh. */
  visit: number;
  /** It was come to in the list, which keeps the focus for the next arrow key. */
  browsing?: boolean;
}

function targetOf(intent: ManagerIntent, rows: SourceRow[], visit: number): Target {
  if (!('row' in intent)) {
    const row = intent.kind === 'new' ? undefined : rows.find(entryOf);
    return row
      ? { ...targetOf({ kind: 'edit', row }, rows, visit), browsing: true }
      : { mode: 'new', tab: 'settings', visit };
  }
  return {
    mode: intent.kind,
    entry: entryOf(intent.row),
    rowKey: intent.row.key,
    tab: intent.tab ?? 'settings',
    visit,
  };
}

export default function Manager({
  session,
  intent,
  onClose,
}: {
  session: SessionRef;
  intent: ManagerIntent;
  onClose: () => void;
}): ReactNode {
  const { t } = useTranslation('manage');
  const rows = useSessionStatus(session).status?.rows ?? NO_ROWS;
  const actions = useRowActions(session);
  const [target, setTarget] = useState(() => targetOf(intent, rows, 0));
  const [importing, setImporting] = useState(intent.kind === 'import');
  const [imported, setImported] = useState<string>();
  const edited = useRef(false);
  const lastFocused = useRef<HTMLElement>(null);

  const { mode, entry, rowKey, tab, visit } = target;
  const origin = rows.find((each) => (entry ? isSameEntry(entryOf(each), entry) : each.key === rowKey));
  const row = mode === 'edit' ? origin : undefined;

  const question = {
    title: t('discard.title'),
    description: t('discard.body'),
    confirmLabel: t('discard.confirm'),
    cancelLabel: t('discard.cancel'),
  };
  function setEdited(now: boolean): void {
    guardDraft('manager', now ? question : undefined);
    edited.current = now;
  }
  async function unlessDraftIsKept(leave: () => void): Promise<void> {
    // A click outside has dropped the focus, which must have somewhere to return to after the question.
    if (document.activeElement === document.body) lastFocused.current?.focus();
    if (!edited.current || (await confirm({ ...question, danger: true }))) leave();
  }
  const show = (next: ManagerIntent): void =>
    setTarget({ ...targetOf(next, rows, visit + 1), browsing: next.kind === 'edit' });
  function go(next: ManagerIntent): void {
    if (next.kind === 'edit' && next.row.key === row?.key)
      setTarget({ ...target, tab: next.tab ?? 'settings' });
    else void unlessDraftIsKept(() => show(next));
  }

  // What was imported is shown once its row has come, unless that would cost a draft.
  const arrived = rows.find(({ key }) => key === imported);
  const showArrived = useEffectEvent(() => {
    if (!arrived) return;
    setImported(undefined);
    if (!edited.current) show({ kind: 'edit', row: arrived });
  });
  useEffect(() => showArrived(), [arrived]);

  return (
    <Dialog flush size="xl" title={t('title')} onClose={() => unlessDraftIsKept(onClose)}>
      <div className={styles.manager} onFocus={(event) => (lastFocused.current = event.target)}>
        <SourceNav rows={rows} current={row?.key} onGo={go} onImport={() => setImporting(true)} />
        <div className={styles.detail}>
          <SourceHeader
            mode={mode}
            name={entry?.name}
            row={row}
            actions={actions}
            onGo={go}
            onDeleted={() => show({ kind: 'new' })}
          />
          <SourceTabs
            session={session}
            row={row}
            tab={tab}
            editable={mode === 'new' || Boolean(entry)}
            onTab={(next) => setTarget({ ...target, tab: next })}
          >
            <Editor
              key={visit}
              session={session}
              mode={mode}
              entry={entry}
              row={origin}
              takesFocus={!target.browsing}
              onEdited={setEdited}
              onReload={() =>
                unlessDraftIsKept(() => setTarget({ ...target, visit: visit + 1, browsing: false }))
              }
              onSaved={({ scope, file, name }) =>
                setTarget({ mode: 'edit', entry: { scope, file, name }, tab: 'settings', visit })
              }
            />
          </SourceTabs>
        </div>
      </div>
      {actions.dialog}
      {importing && (
        <ImportDialog
          workspace={session.workspace}
          onClose={(name) => {
            setImporting(false);
            setImported(name);
          }}
        />
      )}
    </Dialog>
  );
}
