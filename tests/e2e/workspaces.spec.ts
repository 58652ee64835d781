import path from 'node:path';
import { expect, test } from '@playwright/test';
import { seedChat } from '../support/long-chat.ts';
import { startModelEndpoint } from '../support/model-endpoint.ts';
import { Sandbox } from '../support/sandbox.ts';
import { startServe } from '../support/serve.ts';
import { accessibilityProblems } from './support/accessibility.ts';
import { launch } from './support/app.ts';
import { launchBrowser } from './support/browser.ts';
import { chatWindow } from './support/chat-window.ts';

test('a dropped folder opens, and a chat that waits in another workspace is one click away', async () => {
  await using model = await startModelEndpoint();
  await using sandbox = new Sandbox({ '.env': 'MODE=test', '../other/readme.txt': '' });
  await using app = await launch(sandbox);
  const { page } = app;
  const chat = chatWindow(page);
  await app.request('models.save', model.provider());
  model.reply({ calls: [{ name: 'mcp__workspace__read', arguments: { path: '.env' } }] });
  await chat.send('Read it');
  await expect(page.getByText('This file may hold secrets')).toBeVisible();
  await expect(chat.button('Always allow')).toBeHidden();

  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path.join(sandbox.home, 'other')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 200, data });
  await expect(chat.button('Workspace: other')).toBeVisible();
  await expect(chat.button(/^Read it/)).toBeHidden();

  await chat.button('Waiting in workspace').click();
  await chat.button('Allow once').click();
  await expect(chat.replies.last()).toContainText('MODE=test');

  await chat.choose('Workspace: workspace', /^other/);
  await chat.choose('Workspace: other', 'Clear recent workspaces');
  await chat.button('Workspace: other').click();
  await expect(page.getByRole('menuitemradio')).toHaveText([/^other/, 'Default workspace']);
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(app.errors).toEqual([]);
});

test('a click on a notification leads to the chat that waits, in whichever workspace', async () => {
  await using model = await startModelEndpoint();
  await using sandbox = new Sandbox({ '.env': 'MODE=test', '../other/readme.txt': '' });
  await using app = await launch(sandbox);
  const chat = chatWindow(app.page);
  await app.request('models.save', model.provider());
  const gate = Promise.withResolvers<undefined>();
  model.reply({ calls: [{ name: 'mcp__workspace__read', arguments: { path: '.env' } }], hold: gate.promise });
  await chat.send('Read it');
  await app.willPickFolder(path.join(sandbox.home, 'missing'));
  await chat.choose(/^Workspace:/, 'Open folder');
  await expect(app.page.getByRole('alert')).toContainText('There is no folder');
  await app.willPickFolder(path.join(sandbox.home, 'other'));
  await chat.choose(/^Workspace:/, 'Open folder');
  await expect(chat.button('Workspace: other')).toBeVisible();
  await expect(app.page.getByRole('alert')).toBeHidden();

  await app.electron.evaluate(({ Notification }) => {
    Notification.prototype.show = function () {
      this.emit('click');
    };
  });
  gate.resolve(undefined);
  await expect(chat.button('Workspace: workspace')).toBeVisible();
  await chat.button('Allow once').click();
  await expect(chat.replies.last()).toContainText('MODE=test');
});

test('the sidebar shows older chats on request, and keeps its place', async () => {
  await using sandbox = new Sandbox();
  for (let index = 0; index < 45; index++) await seedChat(sandbox, `Chat ${index}`, 2);
  await using app = await launch(sandbox);
  const chat = chatWindow(app.page);
  const rows = app.page.getByRole('navigation').getByRole('listitem');
  await expect(rows).toHaveCount(40);
  await chat.button('Show more').click();
  await expect(rows).toHaveCount(45);
  await expect(chat.button('Show more')).toBeHidden();
  await expect(rows.nth(39)).toBeInViewport();
});

test('in a browser, a folder is picked from those on the host', async () => {
  await using sandbox = new Sandbox({ '../projects/atlas/readme.txt': '' });
  await using served = await startServe(sandbox);
  await using browser = await launchBrowser(sandbox);
  const page = await (await browser.newContext()).newPage();
  const chat = chatWindow(page);
  await page.goto(served.printed);
  await chat.choose(/^Workspace:/, 'Open folder');
  await chat.button('projects').click();
  await expect(chat.button('atlas')).toBeVisible();
  expect(await accessibilityProblems(page)).toEqual([]);

  await page.getByLabel('Path').fill(path.join(sandbox.home, 'missing'));
  await chat.button('Open').click();
  await expect(page.getByRole('alert')).toContainText('missing');
  await chat.button('atlas').click();
  await chat.button('Open').click();
  await expect(chat.button('Workspace: atlas')).toBeVisible();
});
