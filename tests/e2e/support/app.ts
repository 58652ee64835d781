import { createRequire } from 'node:module';
import { _electron, type Page } from '@playwright/test';
import { SourcebayError } from '../../../src/contract/errors.ts';
import type { HostClient, HostEvent } from '../../../src/contract/index.ts';
import type { PreloadBridge } from '../../../src/contract/link.ts';
import { projectRoot, type Sandbox } from '../../support/sandbox.ts';

export const QUIET_CHROMIUM = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-gpu',
  '--password-store=basic',
  // Chromium refuses to start its sandbox as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export const electronPath = (): string => createRequire(import.meta.url)('electron');

/** The checkout's build, or the packaged app that SOURCEBAY_TEST_APP names. */
export function appCommand(...args: string[]) {
  const packaged = process.env.SOURCEBAY_TEST_APP;
  return {
    executablePath: packaged ?? electronPath(),
    args: [...QUIET_CHROMIUM, ...(packaged ? [] : [projectRoot]), ...args],
  };
}

export interface LaunchOptions {
  /** False starts as a new user does, in the default workspace. */
  openWorkspace?: boolean;
  env?: Record<string, string>;
}

interface Caught {
  opened: string[];
  revealed: string[];
  notifications: { title: string; body: string }[];
  folder?: string;
  savePath?: string;
}

declare global {
  var caught: Caught;
  var hear: (event: HostEvent) => void;
  var sourcebay: PreloadBridge;
}

/** Stands in for the parts of the operating system that a test cannot click. Runs in the main process. */
function catchSystemCalls({ dialog, shell, Notification }: typeof import('electron')) {
  const caught: Caught = (globalThis.caught = { opened: [], revealed: [], notifications: [] });
  shell.openExternal = async (url) => void caught.opened.push(url);
  shell.showItemInFolder = (file) => void caught.revealed.push(file);
  dialog.showOpenDialog = async () => ({ canceled: !caught.folder, filePaths: [caught.folder ?? ''] });
  dialog.showSaveDialog = async () => ({ canceled: !caught.savePath, filePath: caught.savePath ?? '' });
  // A test may end with a draft still open.
  dialog.showMessageBox = async () => ({ response: 1, checkboxChecked: false });
  Notification.isSupported = () => true;
  Notification.prototype.show = function () {
    caught.notifications.push({ title: this.title, body: this.body });
  };
}

/** Uncaught errors and breaches of the content security policy. */
export function watchForErrors(page: Page) {
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) errors.push(message.text());
  });
  return errors;
}

/** The real app inside a sandbox. Use it with `await using`, after the sandbox. */
export async function launch(sandbox: Sandbox, { openWorkspace = true, env }: LaunchOptions = {}) {
  const electron = await _electron.launch({
    executablePath: process.env.SOURCEBAY_TEST_APP,
    timeout: 120_000,
    args: appCommand(...(openWorkspace ? [sandbox.workspace] : [])).args,
    cwd: sandbox.home,
    env: { ...sandbox.env, ...env },
    colorScheme: null,
  });
  const page = await electron.firstWindow({ timeout: 120_000 });
  const errors = watchForErrors(page);
  page.setDefaultTimeout(30_000);
  await electron.evaluate(catchSystemCalls);
  await page.waitForURL(/^app:/);

  const request: HostClient['request'] = async (name, input) => {
    const reply = await page.evaluate(([name, input]) => sourcebay.request(name, input), [name, input] as [
      string,
      unknown,
    ]);
    const { output, failure } = JSON.parse(reply);
    if (failure) throw SourcebayError.from(failure);
    return output as never;
  };
  const prepare = (next: Partial<Caught>) =>
    electron.evaluate((_electron, next) => void Object.assign(caught, next), next);

  return {
    electron,
    page,
    errors,
    /** Calls the host over the window's own IPC. */
    request,
    /** The host's events, as the page gets them. */
    async onEvent(listener: (event: HostEvent) => void) {
      await page.exposeFunction('hear', listener);
      await page.evaluate(
        () => void sourcebay.subscribe((notice) => notice.kind === 'event' && hear(notice.event)),
      );
    },
    /** What the native folder picker and save dialog answer from now on. */
    willPickFolder: (folder?: string) => prepare({ folder }),
    willSaveAs: (savePath?: string) => prepare({ savePath }),
    /** URLs handed to the browser, files shown in the file manager, and notifications. */
    caught: () => electron.evaluate(() => caught),
    /** Quits, and starts again as a returning user does. */
    async restart() {
      await electron.close();
      return launch(sandbox, { openWorkspace: false, env });
    },
    /** Sets theme, language and size, for a screenshot or an accessibility check. */
    async look({ theme = 'light', language = 'en', width = 1280, height = 800 }: Look = {}) {
      await request('preferences.set', { theme, language });
      await page.setViewportSize({ width, height });
      await page.waitForFunction((start) => document.documentElement.lang.startsWith(start), language);
      await page.evaluate(() => document.fonts.ready);
    },
    [Symbol.asyncDispose]: () => electron.close(),
  };
}

export interface Look {
  theme?: 'light' | 'dark';
  language?: 'en' | 'zh';
  width?: number;
  height?: number;
}

export type App = Awaited<ReturnType<typeof launch>>;
