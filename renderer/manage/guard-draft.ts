import type { DraftQuestion } from '../../src/contract/desktop.ts';
import { desktop } from '../bridge/index.ts';
import { toastError } from '../ui/Toast.tsx';

const drafts = new Map<string, DraftQuestion>();

const holdPage = (event: Event): void => event.preventDefault();

/** While any screen has a draft, closing the window asks first. No question says that this screen has none. */
export function guardDraft(screen: string, question?: DraftQuestion): void {
  if (drafts.has(screen) === Boolean(question)) return;
  if (question) drafts.set(screen, question);
  else drafts.delete(screen);

  const [first] = drafts.values();
  if (desktop.guardDraft) desktop.guardDraft(first).catch(toastError);
  else if (first) window.addEventListener('beforeunload', holdPage);
  else window.removeEventListener('beforeunload', holdPage);
}
