import type { DraftQuestion } from '../../src/contract/desktop.ts';
import { desktop } from '../bridge/index.ts';
import { toastError } from '../ui/Toast.tsx';

const drafts = new Map<string, DraftQuestion>();

/** While any screen has a draft, closing the window asks first. No question says that this screen has none. */
export function guardDraft(screen: string, question?: DraftQuestion): void {
  if (drafts.has(screen) === Boolean(question)) return;
  if (question) drafts.set(screen, question);
  else drafts.delete(screen);

  const [first] = drafts.values();
  desktop.guardDraft(first).catch(toastError);
}
