import { powerMonitor, session } from 'electron';
import * as z from 'zod';
import { desktopMethods, type DesktopMethodName } from '../contract/desktop.ts';
import { SourcebayError } from '../contract/errors.ts';
import type { MethodName } from '../contract/index.ts';
import { toReply, type Reply } from '../contract/link.ts';
import { createHost } from '../host/create-host.ts';
import type { AppWindow } from './app-window.ts';
import { desktopHandlers } from './desktop-handlers.ts';
import { HostConnection } from './host-connection.ts';
import type { LaunchRequest } from './launch-arguments.ts';
import { nativeLook } from './native-look.ts';
import { proxyUrlOf } from './system-proxy.ts';
import type { WindowStateStore } from './window-state.ts';

export interface Services {
  answer(name: string, input: unknown): Promise<Reply>;
  follow(request: LaunchRequest): Promise<void>;
  dispose(): Promise<void>;
}

/** Everything behind the window. It loads while the page draws its first screen. */
export async function startServices(
  window: AppWindow,
  saved: WindowStateStore,
  launch: LaunchRequest,
): Promise<Services> {
  const host = createHost({
    env: process.env,
    systemProxy: async (url) => proxyUrlOf(await session.defaultSession.resolveProxy(String(url))),
  });
  const connection = new HostConnection(host, saved);
  const handlers = desktopHandlers(window, connection);
  const refreshLook = nativeLook(window, connection.request, host.core.dataFolder);
  connection.notices.on((notice) => {
    window.send(notice);
    const mayChangeLook =
      notice.kind === 'connection' ||
      (notice.kind === 'event' && notice.event.name === 'preferences.changed');
    if (mayChangeLook) void refreshLook();
  });
  window.pageGone.on(() => connection.visit.end());
  powerMonitor.on('resume', () => host.recheck());

  async function answer(name: string, input: unknown): Promise<unknown> {
    if (Object.hasOwn(desktopMethods, name)) {
      const { data, error } = (desktopMethods[name as DesktopMethodName].input as z.ZodType).safeParse(input);
      if (error) throw new SourcebayError('INVALID_INPUT', z.prettifyError(error));
      return handlers[name as DesktopMethodName](data as never);
    }
    const output = await connection.request(name as MethodName, input as never);
    // Every page starts by opening a workspace, which also gives the app its first menu.
    if (name === 'workspaces.open' || name === 'workspaces.forget') setImmediate(refreshLook);
    return output;
  }

  async function follow({ folder, deepLink }: LaunchRequest): Promise<void> {
    window.show();
    if (folder) window.run({ name: 'open-workspace', path: folder });
    // The sign-in's own card shows how it ended.
    if (deepLink) await toReply(() => connection.request('signIn.finish', { url: deepLink }));
  }

  await connection.restore();
  // If the folder cannot be opened, the page tries it too, and says why.
  if (launch.folder)
    await connection.request('workspaces.open', { path: launch.folder }).catch(() => follow(launch));

  return {
    answer: (name, input) => toReply(() => answer(name, input)),
    follow,
    dispose() {
      connection.close();
      return host.dispose();
    },
  };
}
