import { type ReactNode, useState } from 'react';
import type { SessionRef } from '../../src/contract/common.ts';
import type { EntryRef } from '../../src/contract/drafts.ts';
import type { SourceRow } from '../../src/contract/status.ts';
import { desktop, host } from '../bridge/index.ts';
import { onDemand } from '../ui/on-demand.tsx';
import { toastError } from '../ui/Toast.tsx';
import { ConnectDialog } from './ConnectDialog.tsx';
import { isConnectable, type LoadedRow } from './rows.ts';

const CredentialsDialog = onDemand(() => import('./CredentialsDialog.tsx'));
const DeleteDialog = onDemand(() => import('../manage/DeleteDialog.tsx'));

export interface RowActions {
  connect: (row: LoadedRow) => void;
  connectAll: (rows: SourceRow[]) => void;
  disconnect: (row: LoadedRow) => void;
  signIn: (row: LoadedRow) => void;
  pickTwin: (entry: EntryRef) => void;
  /** Absent where the files are on another machine. */
  showFile?: (row: SourceRow) => void;
  remove: (entry: EntryRef, onDeleted?: () => void) => void;
  /** Belongs outside the list, since a row may leave the screen while its dialog is open. */
  dialog: ReactNode;
}

export function useRowActions(session: SessionRef): RowActions {
  const [dialog, setDialog] = useState<ReactNode>();
  const close = (): void => setDialog(undefined);
  const { workspace } = session;
  const { revealFile } = desktop;
  return {
    connect({ name, trusted }) {
      if (trusted) host.request('sources.connect', { ...session, source: name }).catch(toastError);
      else setDialog(<ConnectDialog session={session} sources={[name]} onClose={close} />);
    },
    connectAll(rows) {
      const untrusted = rows.filter(isConnectable).flatMap((row) => (row.trusted ? [] : [row.name]));
      if (untrusted.length === 0) host.request('sources.connectAll', session).catch(toastError);
      else setDialog(<ConnectDialog all session={session} sources={untrusted} onClose={close} />);
    },
    disconnect: ({ name }) =>
      void host.request('sources.disconnect', { ...session, source: name }).catch(toastError),
    signIn: ({ name }) =>
      setDialog(<CredentialsDialog workspace={workspace} source={name} onClose={close} />),
    pickTwin: ({ name, file }) =>
      void host.request('sources.pickTwin', { workspace, source: name, file }).catch(toastError),
    showFile: revealFile && (({ file }) => void revealFile(`${workspace}/${file}`).catch(toastError)),
    remove: (entry, onDeleted) =>
      setDialog(<DeleteDialog workspace={workspace} entry={entry} onDeleted={onDeleted} onClose={close} />),
    dialog,
  };
}
