import path from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { app, dialog, ipcMain, Menu } from 'electron';
import { findDataFolder } from '../base/data-folder.ts';
import { messageOf } from '../contract/errors.ts';
import { CHANNELS, type Reply } from '../contract/link.ts';
import { AppWindow } from './app-window.ts';
import { argumentsFor, readLaunchArguments, type LaunchRequest } from './launch-arguments.ts';
import { prepareChromium, servePage } from './page.ts';
import { handleQuitting } from './quitting.ts';
import { openWindowState } from './window-state.ts';

const LONGEST_WAIT_FOR_PAGE_MS = 1000;

const dataFolder = findDataFolder(process.env);
const launch = readLaunchArguments(process.argv, process.cwd(), app.isPackaged);

/** Gives the function that takes a later folder or link. */
async function start(): Promise<(request: LaunchRequest) => Promise<void>> {
  await app.whenReady();
  const served = new Promise<void>((resolve) => servePage(resolve));
  const saved = openWindowState(dataFolder);
  const window = new AppWindow(saved);
  window.show();

  // Loading the host holds this thread, which the page's process needs in order to start. So the page gets
  // what its first screen shows from here, and the host loads while that is drawn.
  let firstScreen = saved.read().attachedTo
    ? undefined
    : served
        .then(() => import('./first-screen.ts'))
        .then(({ readFirstScreen }) => readFirstScreen(dataFolder, launch.folder));
  const drawing = Promise.withResolvers<undefined>();
  const services = Promise.race([drawing.promise, sleep(LONGEST_WAIT_FOR_PAGE_MS)])
    .then(() => nextTurn())
    .then(() => import('./services.ts'))
    .then(({ startServices }) => startServices(window, saved, launch));

  async function answer(name: string, input: unknown): Promise<Reply> {
    if (name !== 'desktop.firstScreen') return (await services).answer(name, input);
    const output = await firstScreen;
    firstScreen = undefined;
    drawing.resolve(undefined);
    return { output };
  }
  ipcMain.handle(CHANNELS.request, async (event, name: unknown, input: unknown) => {
    if (!window.isOwnPage(event.senderFrame)) throw new Error('Only the Sourcebay page may ask.');
    return JSON.stringify(await answer(String(name), input));
  });

  const quitting = handleQuitting(window, async () => (await services).dispose());
  app.on('activate', () => quitting.begun || window.show());
  // `npm run dev` starts the app with a channel for this.
  process.on('message', (message) => (message === 'reload' ? window.reload() : quitting.now()));

  const { follow } = await services;
  let relaunching = false;
  return async (request) => {
    if (!quitting.begun) return follow(request);
    // Started again while its servers still stop: the new process has handed over and gone.
    if (!relaunching) app.relaunch({ args: argumentsFor(process.argv, app.isPackaged, request.folder) });
    relaunching = true;
  };
}

// Chromium's files, and the lock that keeps to one instance, belong to the data folder.
app.setPath('userData', path.join(dataFolder, 'chromium'));
if (app.requestSingleInstanceLock(launch)) {
  prepareChromium();
  // Windows shows notifications only for the id that the installer registered.
  if (process.platform === 'win32') app.setAppUserModelId('app.sourcebay.desktop');
  Menu.setApplicationMenu(null);
  const started = start();
  const follow = (request: LaunchRequest): void => void started.then((take) => take(request));
  app.on('second-instance', (_event, _argv, _cwd, request) => follow(request as LaunchRequest));
  app.on('open-url', (_event, deepLink) => follow({ deepLink }));
  app.on('open-file', (_event, folder) => follow({ folder }));
  started.catch((error) => {
    dialog.showErrorBox('Sourcebay could not start', messageOf(error));
    app.exit(1);
  });
} else {
  app.exit();
}
