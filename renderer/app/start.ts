import i18next from 'i18next';
import type { FirstScreen } from '../../src/contract/desktop.ts';
import type { Pending } from '../../src/contract/pending.ts';
import { desktop, onCommand, onReconnect } from '../bridge/index.ts';
import { discardDraft } from '../chat/composer/drafts.ts';
import { setLanguage } from '../i18n/index.ts';
import { dismissToast, toastError } from '../ui/Toast.tsx';
import { runCommand } from './commands.ts';
import { onHostEvent } from './host-hooks.ts';
import { followHostState, useHostState } from './host-state.ts';
import { openChat, openFirstWorkspace, startChat, useNavigation } from './navigation.ts';

/** Names only the source: a notification can show on a locked screen. */
async function notifyUnlessSeen(pending: Pending): Promise<void> {
  const { session, settings } = useNavigation.getState();
  if (document.hasFocus() && !settings && session?.sessionId === pending.sessionId) return;
  const body = i18next.t('app:notification', { source: pending.question.source });
  if (await desktop.notify({ title: 'Sourcebay', body })) await openChat(pending);
}

/** Everything that lasts as long as the page. */
export function start(firstScreen?: FirstScreen): void {
  useHostState.subscribe(({ preferences, pending }, previous) => {
    if (preferences) {
      document.documentElement.dataset.theme = preferences.theme;
      setLanguage(preferences.language);
    }
    const waiting = new Set(previous.pending.map(({ sessionId }) => sessionId));
    for (const each of pending) {
      if (!waiting.has(each.sessionId)) notifyUnlessSeen(each).catch(toastError);
      waiting.add(each.sessionId);
    }
  });
  useNavigation.subscribe(({ workspace }, previous) => {
    if (previous.workspace && workspace?.workspace !== previous.workspace.workspace) dismissToast();
  });
  onHostEvent('chat.deleted', ({ sessionId }) => {
    discardDraft(sessionId);
    if (useNavigation.getState().session?.sessionId === sessionId) startChat();
  });
  if (firstScreen) {
    useHostState.setState({ preferences: firstScreen.preferences });
    startChat(firstScreen.workspace);
  }
  onCommand(runCommand);
  onReconnect(openFirstWorkspace);
  followHostState();
  void openFirstWorkspace();
}
