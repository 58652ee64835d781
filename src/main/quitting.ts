import { app } from 'electron';
import type { AppWindow } from './app-window.ts';

/** With no window left, nobody could see that a quit is stuck. */
const LONGEST_QUIT_MS = 20_000;

export interface Quitting {
  begun: boolean;
  /** Asks about no draft. */
  now(): void;
}

/** However the app is told to quit, `cleanUp` stops its servers and writes its chats first. */
export function handleQuitting(window: AppWindow, cleanUp: () => Promise<void>): Quitting {
  const quitting = { begun: false, now };

  function now(): void {
    if (quitting.begun) return;
    quitting.begun = true;
    setTimeout(() => app.exit(1), LONGEST_QUIT_MS);
    setImmediate(async () => {
      await Promise.allSettled([window.close(), cleanUp()]);
      app.exit();
    });
  }

  app.on('before-quit', (event) => {
    event.preventDefault();
    void window.unlessDraftIsKept(now);
  });
  app.on('window-all-closed', () => process.platform === 'darwin' || now());
  // Nobody may be there to answer a question. Also, Ctrl+C under npm arrives more than once, and Chromium's own
  // handler would let the second one kill the app.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, now);
  return quitting;
}
