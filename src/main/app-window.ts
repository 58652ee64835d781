import path from 'node:path';
import {
  BrowserWindow,
  dialog,
  nativeTheme,
  screen,
  type ContextMenuParams,
  type WebFrameMain,
} from 'electron';
import { Emitter } from '../base/emitter.ts';
import type { Command } from '../contract/commands.ts';
import type { DraftQuestion } from '../contract/desktop.ts';
import { CHANNELS, type Notice } from '../contract/link.ts';
import { BUILT_PAGE } from '../server/page-files.ts';
import { PAGE_ORIGIN } from './page.ts';
import { fitInto, type WindowStateStore } from './window-state.ts';

/** The app's one window. On macOS it can be closed and opened again while the host runs on. */
export class AppWindow {
  readonly contextMenu = new Emitter<ContextMenuParams>();
  /** The page was closed, or replaced by a new one. */
  readonly pageGone = new Emitter<undefined>();
  readonly #state: WindowStateStore;
  readonly #waiting: Command[] = [];
  #window?: BrowserWindow;
  #listening = false;
  #saving = Promise.resolve();
  #remoteAddress?: string;
  #draftQuestion?: DraftQuestion;

  constructor(state: WindowStateStore) {
    this.#state = state;
    this.#remoteAddress = state.read().attachedTo;
    nativeTheme.themeSource = state.read().theme;
  }

  /** Opens the window, or brings it forward. */
  show(): BrowserWindow {
    if (!this.#window) return this.#open();
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    return this.#window;
  }

  /** Starts the page afresh on another host. */
  switchTo(remoteAddress: string | undefined): void {
    this.#remoteAddress = remoteAddress;
    this.reload();
  }

  reload(): void {
    const query = this.#remoteAddress ? `?${new URLSearchParams({ host: this.#remoteAddress })}` : '';
    this.#listening = false;
    this.#window?.loadURL(`${PAGE_ORIGIN}/${query}`).catch(console.warn);
  }

  isOwnPage(frame: WebFrameMain | null): boolean {
    return frame?.origin === PAGE_ORIGIN && frame === this.#window?.webContents.mainFrame;
  }

  send(notice: Notice): void {
    this.#window?.webContents.send(CHANNELS.notice, notice);
  }

  run(command: Command): void {
    this.show();
    if (this.#listening) this.send({ kind: 'command', command });
    else this.#waiting.push(command);
  }

  pageIsListening(): void {
    this.#listening = true;
    this.#draftQuestion = undefined;
    for (const command of this.#waiting.splice(0)) this.send({ kind: 'command', command });
  }

  guardDraft(question: DraftQuestion | undefined): void {
    this.#draftQuestion = question;
  }

  /** The dialog is the system's, so that a page which hangs cannot keep the app open. */
  async unlessDraftIsKept(leave: () => void): Promise<void> {
    if (this.#window && this.#draftQuestion) {
      const { title, description, cancelLabel, confirmLabel } = this.#draftQuestion;
      const { response } = await dialog.showMessageBox(this.show(), {
        type: 'warning',
        message: title,
        detail: description,
        buttons: [cancelLabel, confirmLabel],
        defaultId: 0,
        cancelId: 0,
      });
      if (response === 0) return;
      this.#draftQuestion = undefined;
    }
    leave();
  }

  /** Resolves once its place is on disk. */
  async close(): Promise<void> {
    this.#rememberPlace();
    this.#window?.destroy();
    await this.#saving;
  }

  #rememberPlace(): void {
    if (!this.#window) return;
    const place = {
      bounds: this.#window.getNormalBounds(),
      maximized: this.#window.isMaximized(),
      theme: nativeTheme.themeSource,
    };
    this.#saving = this.#saving.then(() => this.#state.save(place));
  }

  #open(): BrowserWindow {
    const { bounds, maximized } = this.#state.read();
    const room = screen.getPrimaryDisplay().workAreaSize;
    const window = new BrowserWindow({
      width: Math.min(1200, room.width),
      height: Math.min(800, room.height),
      ...(bounds && fitInto(screen.getDisplayMatching(bounds).workArea, bounds)),
      minWidth: 480,
      minHeight: 480,
      title: 'Sourcebay',
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#18191c' : '#fdfdfc',
      autoHideMenuBar: true,
      ...(process.platform === 'linux' && { icon: path.join(BUILT_PAGE, 'icon.png') }),
      webPreferences: {
        preload: path.join(import.meta.dirname, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: process.platform === 'darwin',
      },
    });
    this.#window = window;
    if (maximized) window.maximize();
    window.on('close', (event) => {
      if (!this.#draftQuestion) return this.#rememberPlace();
      event.preventDefault();
      void this.unlessDraftIsKept(() => this.#window?.close());
    });
    window.on('closed', () => {
      this.#window = undefined;
      this.pageGone.emit(undefined);
    });
    window.webContents.on('did-navigate', () => this.pageGone.emit(undefined));
    window.webContents.on('context-menu', (_event, target) => this.contextMenu.emit(target));
    // Chats and questions live in the host, so a page that crashed loses nothing by loading again.
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (['crashed', 'oom', 'killed'].includes(reason)) setTimeout(() => this.reload(), 500);
    });
    this.reload();
    return window;
  }
}
