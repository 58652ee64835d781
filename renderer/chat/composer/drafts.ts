import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { checkAttachments } from '../../../src/contract/attachments.ts';
import type { OutgoingMessage } from '../../../src/contract/chat.ts';

/** The browser's storage is small, and is written at every key. */
const MAX_STORED_LENGTH = 100_000;

interface DraftFile {
  name: string;
  mimeType: string;
  /** In base64. */
  data: string;
}

export interface Draft {
  text: string;
  files: DraftFile[];
  resources: OutgoingMessage['resources'];
}

const EMPTY: Draft = { text: '', files: [], resources: [] };

/** Unsent messages. All but their files also survives a restart. */
const useDrafts = create<{ drafts: Record<string, Draft> }>()(
  persist(() => ({ drafts: {} }), {
    name: 'drafts',
    version: 1,
    partialize: ({ drafts }) => ({
      drafts: Object.fromEntries(
        Object.entries<Draft>(drafts)
          .filter(
            ([, { text, resources }]) => (text || resources.length > 0) && text.length <= MAX_STORED_LENGTH,
          )
          .map(([key, draft]) => [key, { ...draft, files: [] }]),
      ),
    }),
  }),
);

export const useDraft = (key: string): Draft => useDrafts(({ drafts }) => drafts[key] ?? EMPTY);
const draftAt = (key: string): Draft => useDrafts.getState().drafts[key] ?? EMPTY;

export function updateDraft(key: string, change: Partial<Draft>): void {
  useDrafts.setState(({ drafts }) => ({ drafts: { ...drafts, [key]: { ...draftAt(key), ...change } } }));
}

export function discardDraft(key: string): void {
  updateDraft(key, EMPTY);
}

/** Puts something ahead of whatever the draft holds by now. */
export function addToDraft(key: string, { text = '', files = [], resources = [] }: Partial<Draft>): void {
  const draft = draftAt(key);
  const isNew = ({ source, uri }: Draft['resources'][number]): boolean =>
    !draft.resources.some((held) => held.source === source && held.uri === uri);
  updateDraft(key, {
    text: [text, draft.text].filter(Boolean).join('\n\n'),
    files: [...draft.files, ...files],
    resources: [...draft.resources, ...resources.filter(isNew)],
  });
}

export function moveDraft(from: string, to: string): void {
  addToDraft(to, draftAt(from));
  discardDraft(from);
}

function read(file: File): Promise<DraftFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, mimeType: file.type, data: String(reader.result).split(',')[1] ?? '' });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export async function attachFiles(key: string, added: File[]): Promise<void> {
  const { files, resources } = draftAt(key);
  const sizes = [...files.map(({ data }) => (data.length * 3) / 4), ...added.map(({ size }) => size)];
  checkAttachments(
    sizes.length + resources.length,
    sizes.reduce((sum, size) => sum + size, 0),
  );
  addToDraft(key, { files: await Promise.all(added.map(read)) });
}
