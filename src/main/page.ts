import { app, protocol, session } from 'electron';
import { BUILT_PAGE, pageFile } from '../server/page-files.ts';

export const PAGE_ORIGIN = 'app://sourcebay';

/** Must run before the app is ready. */
export function prepareChromium(): void {
  // The page has no network and the host uses Node's, so a process for Chromium's would only slow the launch.
  const features = [app.commandLine.getSwitchValue('enable-features'), 'NetworkServiceInProcess2'];
  app.commandLine.appendSwitch('enable-features', features.filter(Boolean).join());
  // A scheme of its own keeps the page away from `file:` URLs.
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the page, and takes from it every power that it does not need. */
export function servePage(onServed: () => void): void {
  // Its successor, `protocol.handle`, loads all of Node's fetch machinery first, which delays every launch.
  protocol.registerBufferProtocol('app', ({ url }, respond) => {
    const { status, headers, body } = pageFile(BUILT_PAGE, new URL(url).pathname, "'none'");
    // It would make Chromium start a second process for the page, and here no window can open another.
    delete headers['cross-origin-opener-policy'];
    respond({
      statusCode: status,
      headers,
      mimeType: headers['content-type']?.split(';')[0],
      data: Buffer.from(body),
    });
    onServed();
  });

  const { defaultSession } = session;
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(isAllowed(permission)),
  );
  defaultSession.on('will-download', (event) => event.preventDefault());
  // Outside macOS the spelling checker downloads its dictionaries, unasked.
  if (process.platform !== 'darwin') {
    defaultSession.setSpellCheckerEnabled(false);
    defaultSession.setSpellCheckerLanguages([]);
  }

  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      const isReload = event.isMainFrame && event.url === contents.getURL();
      if (!isReload) event.preventDefault();
    });
  });
}
