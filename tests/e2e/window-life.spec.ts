import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { stdioServer } from '../support/mcp-servers.ts';
import { Sandbox } from '../support/sandbox.ts';
import { startServe } from '../support/serve.ts';
import { launch } from './support/app.ts';
import { launchBrowser } from './support/browser.ts';
import { chatWindow } from './support/chat-window.ts';
import { button, sourceScreens } from './support/source-screens.ts';

test('closing the window and quitting ask before they lose a draft', async () => {
  await using sandbox = new Sandbox();
  await using app = await launch(sandbox);
  const { electron } = app;
  const { openPanel, panel, modal, field } = sourceScreens(app);
  const asked: string[] = [];
  electron.on('console', (message) => asked.push(message.text()));
  const willAnswer = (label: string) =>
    electron.evaluate(({ dialog }, label) => {
      dialog.showMessageBox = async (...given: unknown[]) => {
        const { message, buttons = [] } = given[1] as Electron.MessageBoxOptions;
        console.log(message);
        return { response: buttons.indexOf(label), checkboxChecked: false };
      };
    }, label);
  const closeWindow = () =>
    electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
  // As the menu and the dock do.
  const quit = () => electron.evaluate(({ app }) => app.quit());

  await openPanel();
  await button(panel, 'New').click();
  await field('Command').fill('half typed');
  await expect(modal).toContainText('Unsaved changes');
  await app.request('preferences.get', {});
  await willAnswer('Keep editing');
  await closeWindow();
  await quit();
  await expect.poll(() => asked).toEqual(['Discard your changes?', 'Discard your changes?']);
  await expect(field('Command')).toHaveValue('half typed');

  await willAnswer('Discard');
  await Promise.all([app.page.waitForEvent('close'), closeWindow()]);
});

test('a browser tab asks before it loses a draft', async () => {
  await using sandbox = new Sandbox();
  await using served = await startServe(sandbox);
  await using browser = await launchBrowser(sandbox);
  const page = await (await browser.newContext()).newPage();
  const chat = chatWindow(page);
  await page.goto(served.printed);
  await chat.chip.click();
  await chat.button('New').click();
  await page.getByLabel('Command').fill('half typed');
  await expect(page.getByText('Unsaved changes')).toBeVisible();

  const [question] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(question.type()).toBe('beforeunload');
  await question.dismiss();
  await expect(page.getByLabel('Command')).toHaveValue('half typed');
});

test('a signal quits without a question, keeps the unsent message and leaves no temporary file', async () => {
  await using sandbox = new Sandbox({ '../temp/.keep': '' });
  const env = { TMPDIR: path.join(sandbox.home, 'temp') };
  await using app = await launch(sandbox, { env });
  const { openPanel, panel, field } = sourceScreens(app);
  await app.electron.evaluate(({ dialog }) => void (dialog.showMessageBox = () => new Promise(() => {})));
  await chatWindow(app.page).composer.fill('Not sent yet');
  await openPanel();
  await button(panel, 'New').click();
  await field('Command').fill('half typed');

  await app.electron.evaluate(() => void setImmediate(() => process.kill(process.pid, 'SIGTERM')));
  await app.electron.waitForEvent('close');
  expect(readdirSync(env.TMPDIR).filter((name) => !/^(\.keep|sourcebay-code-)/.test(name))).toEqual([]);
  await using again = await launch(sandbox, { env });
  await expect(chatWindow(again.page).composer).toHaveValue('Not sent yet');
});

test('an idle window sends nothing and is sent nothing, and a missing folder is named', async () => {
  await using sandbox = new Sandbox();
  sandbox.write({ '.mcp.json': { mcpServers: { quiet: stdioServer(sandbox).entry } } });
  await using app = await launch(sandbox);
  const { openPanel, panel, row } = sourceScreens(app);
  await app.request('trust.setWorkspace', { workspace: sandbox.workspace, trusted: true });
  await openPanel();
  await expect(row('quiet')).toContainText('Connected');
  const trafficOver = (ms: number) =>
    app.electron.evaluate(async ({ BrowserWindow, ipcMain }, ms) => {
      const seen: unknown[] = [];
      const contents = BrowserWindow.getAllWindows()[0]?.webContents as Electron.WebContents;
      const handlers: Map<string, (...args: unknown[]) => unknown> = Reflect.get(ipcMain, '_invokeHandlers');
      const [send, originals] = [contents.send, [...handlers]];
      contents.send = (...message) => (seen.push(message), send.apply(contents, message));
      for (const [channel, handle] of originals)
        handlers.set(channel, (...args) => (seen.push(args[1]), handle(...args)));
      await new Promise((resolve) => setTimeout(resolve, ms));
      contents.send = send;
      for (const [channel, handle] of originals) handlers.set(channel, handle);
      return seen;
    }, ms);

  const trafficOfReload = async () =>
    (await Promise.all([trafficOver(500), button(panel, 'Reload').click()]))[0];
  await expect.poll(trafficOfReload).not.toEqual([]);
  await expect.poll(() => trafficOver(500)).toEqual([]);
  expect(await trafficOver(3000)).toEqual([]);

  await button(row('quiet'), 'Disconnect').click();
  await expect(button(row('quiet'), 'Connect')).toBeVisible();
  rmSync(sandbox.workspace, { recursive: true, maxRetries: 10 });
  await button(panel, 'Reload').click();
  const missing = row('workspace').filter({ hasText: 'There is no folder' });
  await expect(missing).toBeVisible();
  await expect(missing.getByRole('button')).toHaveCount(0);
});
