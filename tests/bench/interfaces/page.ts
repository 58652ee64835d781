// The window and the web client, over a bare DevTools line: Playwright's own traffic would slow the page.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { chromium } from '@playwright/test';
import type { HostClient } from '../../../src/contract/index.ts';
import { appCommand, QUIET_CHROMIUM } from '../../e2e/support/app.ts';
import { chromiumOnPath } from '../../e2e/support/browser.ts';
import { connectToDevTools } from '../../e2e/support/devtools.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { startServe } from '../../support/serve.ts';
import { pageSteps } from './page-steps.ts';
import { epoch } from './scene.ts';

type Steps = ReturnType<typeof pageSteps>;

export const PAGES = ['window', 'web'] as const;
export type Page = (typeof PAGES)[number];

async function startChromium({ env }: Sandbox, program: string, args: string[]) {
  const startedAt = epoch();
  const flags = ['--remote-debugging-port=0', '--disable-backgrounding-occluded-windows'];
  const child = spawn(program, [...flags, ...args], { env });
  const exited = once(child, 'exit');
  const devTools = await connectToDevTools(child);
  async function evaluate(promise: string) {
    const { value, error } = await devTools.evaluate(
      `${promise}.then((value) => ({ value }), (error) => ({ error: error.message }))`,
    );
    if (error) throw new Error(error);
    return value;
  }
  return {
    startedAt,
    pid: child.pid as number,
    evaluate,
    step: <Name extends keyof Steps>(name: Name, ...input: Parameters<Steps[Name]>) =>
      evaluate(`(${pageSteps})().${name}(...${JSON.stringify(input)})`) as ReturnType<Steps[Name]>,
    async [Symbol.asyncDispose]() {
      devTools[Symbol.dispose]();
      child.kill();
      await exited;
    },
  };
}

export const startBrowser = (sandbox: Sandbox, url: string) =>
  startChromium(sandbox, chromiumOnPath() ?? chromium.executablePath(), [
    ...QUIET_CHROMIUM,
    '--no-first-run',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--window-size=1200,800',
    `--user-data-dir=${path.join(sandbox.home, 'browser')}`,
    `--app=${url}`,
  ]);

async function openWindow(sandbox: Sandbox) {
  const { executablePath, args } = appCommand(sandbox.workspace);
  const app = await startChromium(sandbox, executablePath, args);
  const request: HostClient['request'] = async (...call) => {
    const { output, failure } = JSON.parse(
      await app.evaluate(`sourcebay.request(...${JSON.stringify(call)})`),
    );
    if (failure) throw new Error(failure.message);
    return output;
  };
  return { ...app, request, hostPid: app.pid };
}

async function openWebClient(sandbox: Sandbox) {
  await using stack = new AsyncDisposableStack();
  const served = stack.use(await startServe(sandbox));
  const browser = stack.use(await startBrowser(sandbox, served.printed));
  const parts = stack.move();
  return {
    ...browser,
    request: served.client.request,
    hostPid: served.pid,
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}

/** Starts host and page, and waits until the chip counts this many usable sources. Use it with `await using`. */
export async function openPage(through: Page, sandbox: Sandbox, sources = 0) {
  const page = await (through === 'window' ? openWindow : openWebClient)(sandbox);
  try {
    return { ...page, loaded: await page.step('ready', sources) };
  } catch (error) {
    await page[Symbol.asyncDispose]();
    throw error;
  }
}
