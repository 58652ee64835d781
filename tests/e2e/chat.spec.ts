import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { seedChat } from '../support/long-chat.ts';
import { accessibilityProblems } from './support/accessibility.ts';
import { chatSuite, PIXEL_PNG } from './support/chat-suite.ts';

const suite = chatSuite();

test('a reply streams in as Markdown, with thinking, code to copy and its usage', async () => {
  const { app, page, chat, model } = suite();
  const end = Promise.withResolvers<undefined>();
  const text =
    '## Plan\n\n**注意：**先构建\n\n| Step | Time |\n| - | - |\n| Build | 2 min |\n\n- [x] Ready\n\n```ts\nconst answer = 42;\n```\n';
  model.reply({ thinking: 'Weighing it up', text, hold: end.promise });
  await chat.send('Plan it');
  await expect(chat.transcript.getByRole('cell', { name: '2 min' })).toBeVisible();
  await expect(chat.transcript.locator('.hljs-keyword')).toHaveText('const');
  await expect(chat.transcript.getByRole('strong')).toHaveText('注意：');
  await expect(chat.button('Stop')).toBeVisible();
  end.resolve(undefined);
  await chat.idle();

  await chat.button('Thinking').click();
  await expect(chat.replies).toContainText('Weighing it up');
  await chat.replies.getByRole('button', { name: 'Copy' }).first().click();
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('const answer = 42;');
  await chat.button(/tokens$/).click();
  await expect(page.getByRole('dialog', { name: 'Usage' })).toContainText('Price not known');
  for (const theme of ['dark', 'light'] as const) {
    await app.look({ theme });
    expect(await accessibilityProblems(page)).toEqual([]);
  }
  await page.keyboard.press('Escape');
});

test('a reply can be stopped and retried, and a message edited and resent', async () => {
  const { page, chat, model } = suite();
  model.reply({ text: 'Half a thought', hold: new Promise(() => {}) }, { text: 'A whole thought' });
  await chat.send('Think');
  await expect(chat.replies).toContainText('Half a thought');
  await chat.composer.press('Escape');
  await expect(chat.replies).toContainText('Stopped');
  await chat.button('Retry').click();
  await expect(chat.replies.last()).toContainText('A whole thought');
  await chat.idle();

  await chat.button('Edit and resend').click();
  await page.keyboard.type(' again');
  await chat.button('Settings').click();
  await chat.button('Back to chat').click();
  await page.getByLabel('Edited message').press('Enter');
  await expect(chat.replies).toHaveText([/You said: Think again/]);
  expect(model.requests.at(-1)?.messages).toHaveLength(1);
  await expect(chat.composer).toBeFocused();
});

test('a provider’s error says what to do, and the message is still there to retry', async () => {
  const { app, page, chat, model } = suite();
  model.reply({ error: { status: 401, message: 'Key revoked' } });
  await chat.send('Are you there?');
  const alert = chat.transcript.getByRole('alert');
  await expect(alert).toContainText('Key revoked');
  await expect(alert).toContainText('Check the key in the model settings.');
  expect(await accessibilityProblems(page)).toEqual([]);
  await app.look({ language: 'zh' });
  await expect(page.getByRole('alert')).toContainText('返回了 401：Key revoked');
  await app.look();
  await alert.getByRole('button', { name: 'Retry' }).click();
  await expect(chat.replies.last()).toContainText('You said: Are you there?');
});

test('what is typed while the first message is being sent stays in that chat', async () => {
  const { chat } = suite();
  await chat.composer.fill('Opening');
  // In one task, so that the host cannot have answered in between.
  await chat.composer.evaluate(async (input) => {
    input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    await Promise.resolve();
    document.execCommand('insertText', false, 'and then');
  });
  await expect(chat.replies).toContainText('You said: Opening');
  await expect(chat.composer).toHaveValue('and then');
  await chat.button('New chat').click();
  await expect(chat.composer).toHaveValue('');
});

test('a reply that broke off is marked and can be copied, and an empty one says so', async () => {
  const { chat, model } = suite();
  model.reply({ text: 'So far', cut: 'end' }, { text: '' });
  await chat.converse('Go on', 'Incomplete');
  await expect(chat.replies.getByRole('button', { name: 'Copy' })).toHaveCount(1);
  await chat.button('Retry').click();
  await expect(chat.replies).toHaveText([/replied with nothing/]);
});

test('an input method keeps Enter and Escape to itself', async () => {
  const { page, chat } = suite();
  const devtools = await page.context().newCDPSession(page);
  async function pressWhileComposing(key: 'Enter' | 'Escape') {
    await devtools.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
    await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, code: key });
    await devtools.send('Input.insertText', { text: '你好' });
  }
  await chat.composer.focus();
  await pressWhileComposing('Enter');
  await expect(chat.composer).toHaveValue('你好');
  await page.keyboard.press('Enter');
  await expect(chat.replies).toHaveText([/You said: 你好/]);

  await chat.choose('Chat actions', 'Rename');
  const title = page.getByRole('textbox', { name: 'Title' });
  await title.fill('');
  await pressWhileComposing('Escape');
  await pressWhileComposing('Enter');
  await expect(title).toHaveValue('你好你好');
  await page.keyboard.press('Escape');
  await expect(chat.button('Chat actions')).toBeFocused();
});

test('files are attached by the picker, by pasting and by dropping', async () => {
  const { page, chat, model } = suite();
  const [picker] = await Promise.all([
    page.waitForEvent('filechooser'),
    chat.choose('Add to message', 'Attach files'),
  ]);
  await picker.setFiles({ name: 'dot.png', mimeType: 'image/png', buffer: PIXEL_PNG });
  await chat.composer.evaluate((input) => {
    const carrying = (name: string) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([`Inside ${name} 文`], name));
      return transfer;
    };
    input.dispatchEvent(
      new ClipboardEvent('paste', { bubbles: true, clipboardData: carrying('pasted.txt') }),
    );
    for (const name of ['dropped.txt', 'unwanted.txt'])
      input.dispatchEvent(new DragEvent('drop', { bubbles: true, dataTransfer: carrying(name) }));
  });
  await chat.button('Remove unwanted.txt').click();
  await expect(chat.button(/^Remove /)).toHaveCount(3);
  model.reply({ text: 'Got them' });
  await chat.converse('Look', 'Got them');
  const sent = JSON.stringify(model.requests.at(-1)?.body);
  for (const part of ['Inside pasted.txt 文', 'Inside dropped.txt 文', PIXEL_PNG.toString('base64')])
    expect(sent).toContain(part);
  expect(sent).not.toContain('unwanted');
  await expect(chat.transcript.getByRole('img', { name: 'dot.png' })).toHaveJSProperty('naturalWidth', 1);
});

test('a message that is refused stays in the composer with the reason', async () => {
  const { page, chat } = suite();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'program.bin', mimeType: '', buffer: Buffer.from([0, 255, 254, 0, 1]) });
  await expect(chat.button('Remove program.bin')).toBeVisible();
  await chat.send('Run this');
  await expect(page.getByRole('alert')).toContainText('program.bin');
  await expect(chat.composer).toHaveValue('Run this');
  await chat.button('Remove program.bin').click();

  await page.reload();
  await expect(chat.composer).toHaveValue('Run this');
  await chat.composer.fill('');
});

test('a chat is summarised, renamed, exported and deleted', async () => {
  const { app, page, chat, model, sandbox } = suite();
  await chat.converse('First', 'You said: First');
  await chat.converse('Second', 'You said: Second');
  model.reply({ text: 'They counted to two.' });
  await chat.choose('Chat actions', 'Summarise');
  await chat.button('Earlier messages were summarised').click();
  await expect(chat.transcript).toContainText('They counted to two.');

  await chat.choose('Actions for First', 'Rename');
  await page.keyboard.type('Counting');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Counting');

  const file = path.join(sandbox.home, 'export.md');
  await app.willSaveAs(file);
  await chat.choose('Chat actions', 'Export as Markdown');
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toContain('You said: Second');

  await chat.choose('Chat actions', 'Delete');
  await chat.button('Delete').click();
  await expect(chat.button('Counting')).toBeHidden();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('New chat');
});

test('a long chat opens at its end, scrolls back, and is found by search', async () => {
  const { app, page, chat, sandbox, model } = suite();
  await seedChat(sandbox, 'Long talk', 400);
  await page.reload();
  await chat.button('Long talk').click();
  await expect(chat.transcript.getByText('Answer 399', { exact: true })).toBeInViewport();
  expect(await chat.transcript.getByRole('article').count()).toBeLessThan(30);

  await page.keyboard.press('ControlOrMeta+Shift+F');
  await page.getByRole('combobox').fill('topic-12-end');
  await expect(page.getByRole('option')).toHaveText([/Long talk.*topic-12-end/]);
  await page.keyboard.press('Enter');
  const sought = chat.transcript.getByText('topic-12-end');
  await expect(sought).toBeInViewport();

  await chat.button('Jump to latest').click();
  await expect(chat.transcript.getByText('Answer 399', { exact: true })).toBeInViewport();

  const end = Promise.withResolvers<undefined>();
  model.reply({ text: `${'A line.\n\n'.repeat(60)}The last line.`, hold: end.promise });
  await chat.send('More');
  await expect(chat.transcript.getByText('The last line.')).toBeInViewport();
  await app.look({ width: 720, height: 600 });
  await expect(chat.transcript.getByText('The last line.')).toBeInViewport();
  await app.look();
  await chat.transcript.hover();
  await page.mouse.wheel(0, -900);
  await expect(chat.button('Jump to latest')).toBeVisible();
  end.resolve(undefined);
  await chat.idle();
  await expect(chat.transcript.getByText('The last line.')).not.toBeInViewport();
});

test('scrolling back through one long turn does not jump to its end', async () => {
  const { page, chat, model } = suite();
  const calls = Array.from({ length: 30 }, () => ({ name: 'no_such_tool' }));
  model.reply({ calls }, { calls }, { text: 'All tried' });
  await chat.converse('Try everything', 'All tried');
  await chat.button('New chat').click();
  await chat.button('Try everything').click();
  await expect(chat.replies.last()).toContainText('All tried');
  await chat.transcript.hover();
  await expect(async () => {
    await page.mouse.wheel(0, -600);
    expect(await chat.transcript.getByText('All tried').count()).toBe(0);
  }).toPass();
  await chat.transcript.evaluate((scroller) => scroller.scrollTo({ top: 0 }));
  await expect.poll(() => chat.transcript.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
  await expect(chat.button('Jump to latest')).toBeVisible();
  await expect(chat.transcript.getByText('All tried')).toBeHidden();
});

test('the palette and the settings work by keyboard, and the language switches live', async () => {
  const { page, chat } = suite();
  await page.keyboard.press('ControlOrMeta+K');
  await expect(page.getByRole('combobox')).toBeFocused();
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.type('general sett');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'General' })).toBeVisible();
  expect(await accessibilityProblems(page)).toEqual([]);

  await page.getByRole('radio', { name: '简体中文' }).press('Space');
  await expect(page.getByRole('heading', { name: '通用' })).toBeVisible();
  await page.getByRole('radio', { name: 'English' }).press('Space');
  await chat.button('Back to chat').press('Enter');
  await expect(chat.composer).toBeFocused();

  await page.keyboard.press('ControlOrMeta+B');
  await expect(chat.sidebar).toBeHidden();
  await page.keyboard.press('ControlOrMeta+B');
});

test('a wrong key is named by the check, and a model can be typed in, picked and removed', async () => {
  const { page, chat, model } = suite();
  await chat.choose(/^Model:/, 'Model settings');
  await chat.button('Add provider').click();
  await page.getByRole('dialog').getByLabel('Provider').selectOption('openai-compatible');
  await page.getByLabel('Base URL').fill(model.baseUrl());
  await page.getByLabel('API key').fill('wrong');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('The provider rejected the key');
  await page.getByLabel('API key').fill(model.provider().key as string);
  await page.mouse.click(5, 5);
  await page.getByLabel('Filter, or type a model ID').fill('house-model');
  await page.keyboard.press('Enter');
  await chat.button('Advanced').click();
  await page.getByLabel('Name', { exact: true }).fill('House');
  expect(await accessibilityProblems(page)).toEqual([]);
  await chat.button('Save').click();

  await chat.button('Back to chat').click();
  await chat.choose(/^Model:/, 'house-model');
  await chat.converse('Who are you?', 'You said');
  expect(model.requests.at(-1)?.body.model).toBe('house-model');

  await chat.choose(/^Model:/, 'Model settings');
  await expect(chat.button('Remove House')).toBeVisible();
  expect(await accessibilityProblems(page)).toEqual([]);
  await chat.button('Remove House').click();
  await chat.button('Remove').click();
  await expect(chat.button('Remove House')).toBeHidden();
  await chat.button('Back to chat').click();
});

test('a long table and a long list each read as one', async () => {
  const { chat, model } = suite();
  const numbers = Array.from({ length: 40 }, (_, index) => index + 1);
  const rows = numbers.map((number) => `| row ${number} |\n`);
  model.reply({
    text: ['| Name |\n| - |\n', ...rows, '\n', ...numbers.map((number) => `${number}. step\n`), '\nEnd'],
  });
  await chat.converse('Tabulate', 'End');
  await expect(chat.replies.getByRole('table').getByRole('row')).toHaveText([
    'Name',
    ...numbers.map((number) => `row ${number}`),
  ]);
  const shown = await chat.replies
    .locator('ol')
    .evaluateAll((lists) =>
      lists.flatMap((list) => [...list.children].map((_, index) => (list as HTMLOListElement).start + index)),
    );
  expect(shown).toEqual(numbers);
});

test('one long cell does not squeeze the short ones onto two lines', async () => {
  const { chat, model } = suite();
  model.reply({
    text: `| Size | Note |\n| - | - |\n| 1 | x |\n| 1200 kB | y |\n| 2 | ${'and so on '.repeat(40)} |`,
  });
  await chat.converse('Tabulate', 'and so on');
  const heightOf = (name: string) =>
    chat.replies.getByRole('row', { name }).evaluate((row) => row.clientHeight);
  expect(await heightOf('1200 kB y')).toBeCloseTo(await heightOf('1 x'), -1);
});

test('a narrow window keeps the chat uncovered, and the settings keep a way back', async () => {
  const { app, chat } = suite();
  await app.look({ width: 480 });
  await expect(chat.sidebar).toBeHidden();
  await chat.button('Show sidebar').click();
  await expect(chat.sidebar).toBeVisible();
  await app.page.mouse.click(400, 100);
  await expect(chat.sidebar).toBeHidden();

  await chat.button('Show sidebar').click();
  await chat.button('Settings').click();
  await chat.button('Back to chat').click();
  await expect(chat.composer).toBeFocused();
  await app.look();
  await expect(chat.sidebar).toBeVisible();
});

test('a pasted log is sent whole, and leaves room for the reply', async () => {
  const { app, chat, model } = suite();
  const log = `${'a line of the log\n'.repeat(4000)}the end`;
  await expect(chat.composer).toBeFocused();
  await app.electron.evaluate(async ({ clipboard, BrowserWindow }, log) => {
    await clipboard.writeText(log);
    BrowserWindow.getAllWindows()[0].webContents.paste();
  }, log);
  await expect(chat.button('Send')).toBeEnabled();
  model.reply({ text: 'Read it' });
  await chat.composer.press('Enter');
  await expect(chat.replies).toContainText('Read it');
  expect(model.requests.at(-1)?.messages.at(-1)?.text).toContain(log);
  await expect(chat.transcript.getByRole('article', { name: 'You' })).toBeInViewport({ ratio: 0.9 });
});

test('a reply that ends in the middle of a table row shows that row', async () => {
  const { chat, model } = suite();
  model.reply({ text: ['| Name | State |\n| - | - |\n', '| first | open |\n', '| second'], delayMs: 50 });
  await chat.converse('Tabulate', 'second');
  await expect(chat.replies.getByRole('cell')).toHaveText(['first', 'open', 'second', '']);
});
