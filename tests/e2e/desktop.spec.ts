import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { startOAuthServer } from '../support/auth/oauth-server.ts';
import { isRunning, listenOnLoopback, stdioServer } from '../support/mcp-servers.ts';
import { Sandbox } from '../support/sandbox.ts';
import { appCommand, launch, type App } from './support/app.ts';

const askDesktop = (app: App, name: string, input: object) =>
  app.request(`desktop.${name}` as never, input as never);
const menuLabel = (app: App, id: string) =>
  app.electron.evaluate(({ Menu }, id) => Menu.getApplicationMenu()?.getMenuItemById(id)?.label, id);

test('the page has no power of its own', async () => {
  await using sandbox = new Sandbox();
  const asked: unknown[] = [];
  await using site = await listenOnLoopback((request, response) => {
    asked.push(request.url);
    response
      .writeHead(200, { 'content-type': request.url === '/dot.png' ? 'image/png' : 'text/html' })
      .end('dot');
  });
  await using app = await launch(sandbox);
  const { page } = app;
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeVisible();

  await test.step('it reaches no Node, network, file or device, and runs no injected script', async () => {
    const found = await page.evaluate(async (origin) => {
      const outcome = (work: Promise<unknown>) =>
        work.then(
          () => 'allowed',
          () => 'refused',
        );
      const image = (src: string) => outcome(Object.assign(new Image(), { src }).decode());
      document.body.append(
        Object.assign(document.createElement('script'), { text: 'window.injected = true' }),
      );
      return {
        globals: ['require', 'process', 'injected'].filter((name) => name in window),
        bridge: Object.keys(sourcebay),
        fetch: await outcome(fetch(origin)),
        file: await outcome(fetch('file:///')),
        image: await image(`${origin}/dot.png`),
        notifications: await Notification.requestPermission(),
        clipboard: await outcome(navigator.clipboard.readText()),
        popup: window.open(origin),
      };
    }, site.origin);
    expect(found).toEqual({
      globals: [],
      bridge: ['request', 'subscribe', 'pathOf'],
      fetch: 'refused',
      file: 'refused',
      image: 'refused',
      notifications: 'denied',
      clipboard: 'refused',
      popup: null,
    });
    expect(asked).toEqual([]);
  });

  await test.step('the host loads an image on request, and nothing but an image', async () => {
    expect(await app.request('images.load', { url: `${site.origin}/dot.png` })).toBe(
      'data:image/png;base64,ZG90',
    );
    await expect(app.request('images.load', { url: site.origin })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
    await expect(app.request('images.load', { url: 'file:///dot.png' })).rejects.toMatchObject({
      code: 'ADDRESS_REFUSED',
    });
  });

  await test.step('only https and loopback http reach the system', async () => {
    for (const url of [
      'file:///',
      'javascript:1',
      'smb://example.com/a',
      'http://example.com',
      'https://a:b@example.com',
      '--help',
    ]) {
      await expect(askDesktop(app, 'openExternal', { url }), url).rejects.toMatchObject({
        code: 'ADDRESS_REFUSED',
      });
    }
    await askDesktop(app, 'openExternal', { url: 'https://example.com/a b' });
    expect((await app.caught()).opened).toEqual(['https://example.com/a%20b']);
  });

  await test.step('another window with the same preload script is not answered', async () => {
    const answer = await app.electron.evaluate(async ({ app, BrowserWindow }) => {
      const other = new BrowserWindow({
        show: false,
        webPreferences: { preload: `${app.getAppPath()}/dist/node/preload.cjs` },
      });
      await other.loadURL('app://sourcebay/missing').catch(() => undefined);
      const text = await other.webContents.executeJavaScript(
        "sourcebay.request('preferences.get', {}).catch(String)",
      );
      other.destroy();
      return text;
    });
    expect(answer).toContain('Only the Sourcebay page may ask');
  });

  await test.step('it cannot navigate', async () => {
    const prevented = await app.electron.evaluate(({ BrowserWindow }, origin) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(`${origin}/away`)}`);
      return new Promise((resolve) =>
        webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
      );
    }, site.origin);
    expect(prevented).toBe(true);
    expect(asked).not.toContain('/away');
  });
});

test('the app keeps the habits of a desktop', async () => {
  await using sandbox = new Sandbox({ '../R&D/notes.md': '' });
  const server = stdioServer(sandbox, { child: 'attached' });
  sandbox.write({ '.mcp.json': { mcpServers: { lab: server.entry } } });
  await using app = await launch(sandbox);
  const { page, electron } = app;
  const workspaceButton = (name: string) => page.getByRole('button', { name: `Workspace: ${name}` });
  const startAgain = async (argument: string) => {
    const { executablePath, args } = appCommand(argument);
    return (
      await once(
        spawn(executablePath, args, { cwd: sandbox.home, env: sandbox.env, stdio: 'ignore' }),
        'exit',
      )
    )[0];
  };
  await expect(workspaceButton('workspace')).toBeVisible();

  await test.step('the menu and the keyboard run the same commands', async () => {
    await expect.poll(() => menuLabel(app, 'new-chat')).toBe('New Chat');
    const palette = page.getByRole('dialog', { name: 'Command palette' });
    await electron.evaluate(({ Menu }) =>
      Menu.getApplicationMenu()?.getMenuItemById('command-palette')?.click(),
    );
    await expect(palette).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(palette).toBeHidden();
    await page.keyboard.press('ControlOrMeta+k');
    await expect(palette).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(palette).toBeHidden();
    await page.dispatchEvent('body', 'keydown', { key: 'л', code: 'KeyK', ctrlKey: true, metaKey: true });
    await expect(palette).toBeVisible();
    await page.keyboard.press('Escape');
  });

  await test.step('waking from sleep checks a running server', async () => {
    await app.request('trust.setWorkspace', { workspace: sandbox.workspace, trusted: true });
    await expect(page.getByRole('button', { name: /MCP.*1\/1|1 of 1/ })).toBeVisible();
    await electron.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'));
    await expect.poll(() => server.received('ping')).toHaveLength(1);
  });

  await test.step('a second start hands its folder to the first, which then lists it as recent', async () => {
    expect(await startAgain('R&D')).toBe(0);
    await expect(workspaceButton('R&D')).toBeVisible();
    const recent = () =>
      electron.evaluate(({ Menu }) =>
        Menu.getApplicationMenu()
          ?.getMenuItemById('recent')
          ?.submenu?.items.map(({ label }) => label),
      );
    await expect.poll(recent).toEqual([path.join(sandbox.home, 'R&&D'), sandbox.workspace]);
  });

  await test.step('a sourcebay:// link finishes a sign-in', async () => {
    await using provider = await startOAuthServer();
    sandbox.write({ '.cursor/mcp.json': { mcpServers: { tracker: { url: provider.url } } } });
    const tracker = { workspace: sandbox.workspace, source: 'tracker' };
    const state = await app.request('signIn.begin', { ...tracker, returnTo: 'sourcebay://oauth/callback' });
    const answer = await fetch((state as { url: string }).url, { redirect: 'manual' });
    expect(await startAgain(answer.headers.get('location') ?? '')).toBe(0);
    await expect
      .poll(() => app.request('credentials.status', tracker))
      .toMatchObject({ signIn: { step: 'done' } });
    expect(electron.windows()).toHaveLength(1);
  });

  await test.step('a file is saved where the user says, or not at all', async () => {
    const file = { name: 'a/b.md', content: '你好' };
    expect(await askDesktop(app, 'saveFile', file)).toBe(false);
    await app.willSaveAs(path.join(sandbox.workspace, 'saved.md'));
    expect(await askDesktop(app, 'saveFile', file)).toBe(true);
    expect(sandbox.read('saved.md')).toBe('你好');
  });

  await app.request('preferences.set', { language: 'zh', theme: 'dark' });
  await expect.poll(() => menuLabel(app, 'new-chat')).toBe('新建对话');
  const bounds = { x: 30, y: 40, width: 600, height: 480 };
  await electron.evaluate(
    ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0].setBounds(bounds),
    bounds,
  );
  await expect.poll(() => page.evaluate(() => outerWidth)).toBe(600);
  expect(app.errors).toEqual([]);

  await using again = await app.restart();
  expect(server.pids()).toHaveLength(2);
  expect(server.pids().filter(isRunning)).toEqual([]);
  expect(
    await again.electron.evaluate(({ BrowserWindow, nativeTheme }) => [
      BrowserWindow.getAllWindows()[0].getBounds(),
      nativeTheme.themeSource,
    ]),
  ).toEqual([bounds, 'dark']);
});
