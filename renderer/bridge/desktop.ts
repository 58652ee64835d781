import type {
  DesktopInput,
  DesktopMethodName,
  DesktopOutput,
  DraftQuestion,
  FirstScreen,
} from '../../src/contract/desktop.ts';
import { requestOver, SIGN_IN_PATH, type PreloadBridge } from '../../src/contract/link.ts';
import { openableUrl } from '../../src/contract/openable-url.ts';
import { link, preload } from './link.ts';

/** What surrounds the page: the desktop app or a browser. Optional members exist only where they can work. */
export interface Desktop {
  /** The origin of the headless host in use. Its folders and stdio servers are on that machine. */
  remoteAddress?: string;
  /** Where a sign-in must come back to, when the host's own loopback may be out of the browser's reach. */
  signInReturn?: string;
  /** Rejects with ADDRESS_REFUSED unless the URL is https, or http on loopback. */
  openExternal(url: string): Promise<void>;
  /** False if the user cancelled. */
  saveFile(file: { name: string; content: string }): Promise<boolean>;
  /** Resolves to true if the user clicks it, which also brings the window forward. */
  notify(notification: { title: string; body: string }): Promise<boolean>;
  /** Tells the app that the page is listening. At a launch it answers with what to show until the host is up. */
  start?(): Promise<FirstScreen | undefined>;
  /** Sets what to ask before the window closes; nothing, once no draft is left. A browser has its own words. */
  guardDraft(question?: DraftQuestion): Promise<void>;
  pickFolder?(): Promise<string | undefined>;
  /** The path of a dropped file or folder; empty for one that is not on disk. */
  pathOf?(file: File): string;
  revealFile?(path: string): Promise<void>;
  attach?(target: { address: string; token: string }): Promise<void>;
  detach?(): Promise<void>;
}

const ask = <Name extends DesktopMethodName>(
  name: Name,
  input: DesktopInput<Name>,
): Promise<DesktopOutput<Name>> => requestOver(link, name, input);

const remote = (remoteAddress: string): Partial<Desktop> => ({
  remoteAddress,
  signInReturn: remoteAddress + SIGN_IN_PATH,
});

function inApp(bridge: PreloadBridge): Desktop {
  const remoteAddress = new URLSearchParams(location.search).get('host') ?? undefined;
  return {
    ...(remoteAddress && remote(remoteAddress)),
    async start() {
      const firstScreen = await requestOver<FirstScreen | undefined>(link, 'desktop.firstScreen', {});
      void ask('desktop.ready', {});
      return firstScreen;
    },
    openExternal: (url) => ask('desktop.openExternal', { url }),
    saveFile: (file) => ask('desktop.saveFile', file),
    notify: (notification) => ask('desktop.notify', notification),
    guardDraft: (question) => ask('desktop.guardDraft', { question }),
    attach: (target) => ask('desktop.attach', target),
    detach: () => ask('desktop.detach', {}),
    ...(!remoteAddress && {
      pickFolder: () => ask('desktop.pickFolder', {}),
      pathOf: (file) => bridge.pathOf(file),
      revealFile: (path) => ask('desktop.revealFile', { path }),
    }),
  };
}

function inBrowser(): Desktop {
  return {
    ...remote(location.origin),
    openExternal: async (url) => void window.open(openableUrl(url), '_blank', 'noopener,noreferrer'),
    async guardDraft(question) {
      window.onbeforeunload = question ? (event) => event.preventDefault() : null;
    },
    async saveFile({ name, content }) {
      const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
      Object.assign(document.createElement('a'), { href, download: name }).click();
      URL.revokeObjectURL(href);
      return true;
    },
    async notify({ title, body }) {
      if (!('Notification' in window) || (await Notification.requestPermission()) !== 'granted') return false;
      const shown = new Notification(title, { body });
      return new Promise((resolve) => {
        shown.onclose = () => resolve(false);
        shown.onclick = () => {
          window.focus();
          resolve(true);
        };
      });
    },
  };
}

export const desktop: Desktop = preload ? inApp(preload) : inBrowser();
