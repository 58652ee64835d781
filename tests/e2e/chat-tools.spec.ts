import { expect, test } from '@playwright/test';
import { listenOnLoopback } from '../support/mcp-servers.ts';
import { realServer } from '../support/sandbox.ts';
import { accessibilityProblems } from './support/accessibility.ts';
import { chatSuite, PIXEL_PNG } from './support/chat-suite.ts';

const suite = chatSuite({
  '.mcp.json': { mcpServers: { demo: { command: process.execPath, args: [realServer('everything')] } } },
  'notes/plan.md': 'Ship on Friday',
  'notes/plan.env': 'KEY=private',
});
const call = (tool: string, input: object = {}) => ({ name: `mcp__demo__${tool}`, arguments: input });

test.beforeEach(() => expect(suite().chat.chip).toHaveText('MCP 1/1'));

test('calls are approved one at a time, by keyboard, and "Always allow" is remembered', async () => {
  const { page, chat, model } = suite();
  model.reply({ calls: [call('get-sum', { a: 2, b: 3 }), call('echo', { message: 'safe\u202egnirts' })] });
  await chat.send('Two things');
  await expect(page.getByText('1 more waiting')).toBeVisible();
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Shift+Tab');
  await expect(chat.button('Always allow')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Run echo from demo?' })).toContainText(
    'safe\\u{202e}gnirts',
  );
  await expect(chat.composer).toBeFocused();
  await chat.button('Deny').click();
  await expect(chat.replies.last()).toContainText('The sum of 2 and 3 is 5');
  await expect(chat.toolCard('echo')).toContainText('Denied');

  model.reply({ calls: [call('get-sum', { a: 4, b: 4 })] });
  await chat.converse('Again', 'is 8');
});

test('a tool card shows progress and images, and a stopped call can be continued from', async () => {
  const { page, chat, model } = suite();
  await chat.choose(/^Permissions/, 'Allow all');
  model.reply({
    calls: [call('get-tiny-image'), call('trigger-long-running-operation', { duration: 600, steps: 3000 })],
  });
  await chat.send('Work');
  await expect(
    chat.toolCard('get-tiny-image').getByRole('img', { name: 'Image from the tool' }),
  ).toBeVisible();
  await expect(chat.toolCard('trigger-long-running-operation').getByRole('progressbar')).toBeVisible();
  await expect(chat.toolCard('trigger-long-running-operation')).toContainText(/duration: \d+/);
  expect(await accessibilityProblems(page)).toEqual([]);
  await chat.button('Stop').click();
  await expect(chat.toolCard('trigger-long-running-operation')).toContainText('Outcome unknown');
  model.reply({ text: 'Picking up' });
  await chat.button('Continue').click();
  await expect(chat.replies.last()).toContainText('Picking up');
});

test('chats run side by side, and one that waits out of sight says so', async () => {
  const { app, chat, model } = suite();
  const gate = Promise.withResolvers<undefined>();
  const earlier = (await app.caught()).notifications.length;
  model.reply({ text: 'One moment', calls: [call('echo', { message: 'from behind' })], hold: gate.promise });
  await chat.send('Slow one');
  await expect(chat.replies).toContainText('One moment');
  await chat.button('New chat').click();
  await expect(chat.button('Slow one Running')).toBeVisible();
  await chat.converse('Quick one', 'You said: Quick one');

  gate.resolve(undefined);
  await expect
    .poll(async () => (await app.caught()).notifications.slice(earlier))
    .toEqual([{ title: 'Sourcebay', body: 'demo is waiting for your answer' }]);
  await expect(chat.button('Allow once')).toBeHidden();
  await chat.button('Slow one Waiting for you').click();
  await chat.button('Allow once').click();
  await expect(chat.replies.last()).toContainText('Echo: from behind');
});

test('a server’s form is checked and answered, and its link opens only on a click', async () => {
  const { app, page, chat, model } = suite();
  await chat.choose(/^Permissions/, 'Allow all');
  model.reply({ calls: [call('trigger-elicitation-request')] });
  await chat.send('Ask me');
  const form = page.getByRole('region', { name: 'demo has a question' });
  await expect(form).toBeVisible();
  await expect(chat.toolCard('trigger-elicitation-request')).toContainText('Waiting');
  await chat.button('Submit').click();
  await expect(form.getByRole('alert')).toHaveText('This is required.');
  await expect(form.getByLabel('String', { exact: true })).toBeFocused();
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.type('Ada');
  await form.getByLabel('String with email format').fill('ada');
  await chat.button('Settings').click();
  await chat.button('Back to chat').click();
  await chat.button('Submit').click();
  await expect(form.getByRole('alert')).toHaveText('Enter an email address.');
  await form.getByLabel('String with email format').fill('ada@example.com');
  await form.getByLabel('Titled Single Select Enum', { exact: true }).selectOption('Wonder Woman');
  await chat.button('Submit').click();
  await expect(chat.replies.last()).toContainText(/Ada[^]*hero-3|hero-3[^]*Ada/);

  const url = 'https://example.com/confirm';
  model.reply({ calls: [call('trigger-url-elicitation', { url })] });
  await chat.send('Send me there');
  await expect(page.getByRole('region', { name: 'demo asks you to open a page' })).toContainText(url);
  expect((await app.caught()).opened).not.toContain(url);
  await chat.button('Open example.com').click();
  await expect.poll(async () => (await app.caught()).opened).toContain(url);
  await chat.idle();
});

test('a call that makes progress beside one with a question is not shown as waiting', async () => {
  const { page, chat, model } = suite();
  await chat.choose(/^Permissions/, 'Allow all');
  model.reply({
    calls: [
      call('trigger-long-running-operation', { duration: 600, steps: 3000 }),
      call('trigger-elicitation-request'),
    ],
  });
  await chat.send('Both');
  await expect(chat.toolCard('trigger-elicitation-request')).toContainText('Waiting');
  await expect(chat.toolCard('trigger-long-running-operation')).toContainText('Running');
  await chat.button('Stop').click();
  await expect(page.getByRole('region', { name: 'demo has a question' })).toBeHidden();
  await chat.idle();
});

test('a call that only switches its source on is not shown as done', async () => {
  const { app, chat, model, sandbox } = suite();
  const setOff = (offByDefault: boolean) =>
    app.request('trust.setSourceOptions', {
      workspace: sandbox.workspace,
      source: 'demo',
      options: { offByDefault },
    });
  await setOff(true);
  model.reply({ calls: [call('echo', { message: 'early' })] }, { text: 'It is on now' });
  await chat.converse('Echo', 'It is on now');
  await expect(chat.transcript).toContainText('demo was switched on');
  await expect(chat.toolCard('mcp__demo__echo')).toContainText('Not run');
  await setOff(false);
});

test('/ fills the message from a prompt, and @ attaches resources', async () => {
  const { page, chat, model } = suite();
  await chat.choose('Add to message', 'Use a prompt');
  await page.keyboard.type('args');
  await expect(page.getByRole('option')).toHaveText([/Arguments Prompt/]);
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await page.getByLabel('city').fill('Oslo');
  await page.keyboard.press('Enter');
  await expect(chat.composer).toHaveValue(/weather in Oslo/);

  await chat.composer.pressSequentially(' @architecture');
  await page.getByRole('option', { name: /architecture\.md/ }).click();
  await chat.button('Add to message').press('Enter');
  await page.getByRole('menuitem', { name: 'Mention a file or resource' }).press('Enter');
  await page.keyboard.type('dynamic');
  await page.getByRole('option', { name: /Dynamic Text/ }).click();
  await page.getByLabel('resourceId').fill('7');
  await chat.button('Insert').click();
  model.reply({ text: 'Read both' });
  await chat.button('Send').click();
  await expect(chat.replies).toContainText('Read both');
  const sent = JSON.stringify(model.requests.at(-1)?.messages);
  for (const part of ['weather in Oslo', 'Architecture', 'Resource 7']) expect(sent).toContain(part);
});

test('@ attaches a file of the workspace, and its name stays in the sentence', async () => {
  const { page, chat, model } = suite();
  await chat.composer.fill('Read today');
  for (let back = 0; back < ' today'.length; back++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type(' @plan.');
  await expect(page.getByRole('option')).toHaveText(['plan.md notes/']);
  await page.keyboard.press('Enter');
  await page.keyboard.type('for ');
  await expect(chat.composer).toHaveValue('Read @notes/plan.md for today');
  await page.reload();
  await expect(chat.button('Remove notes/plan.md')).toBeVisible();
  await chat.composer.press('Enter');
  await expect(chat.replies).toContainText('Ship on Friday');
  expect(JSON.stringify(model.requests.at(-1)?.body)).not.toContain('KEY=private');
});

test('Markdown, HTML, links and images from a model or a tool run nothing and load nothing unasked', async () => {
  const { app, page, chat, model } = suite();
  const requested: unknown[] = [];
  await using site = await listenOnLoopback((request, response) => {
    requested.push(request.url);
    response.writeHead(200, { 'content-type': 'image/png' }).end(PIXEL_PNG);
  });
  const markup = [
    '<script>window.ran = true</script>',
    `<img src="${site.origin}/tag.png" onerror="window.ran = true">`,
    `<iframe src="${site.origin}/frame"></iframe> <link rel="stylesheet" href="${site.origin}/style">`,
    `<svg onload="window.ran = true"></svg> <meta http-equiv="refresh" content="0;url=${site.origin}/away">`,
    '[script link](javascript:window.ran=true) [file link](file:///notes.txt) [relative link](/index.html)',
    '![inline](data:image/svg+xml,%3Csvg%20onload=%22window.ran=true%22/%3E)',
    `![chart](${site.origin}/chart.png) [web link](https://example.com/page)`,
  ].join('\n\n');
  const address = page.url();
  await chat.choose(/^Permissions/, 'Allow all');
  model.reply({ thinking: markup, calls: [call('echo', { message: markup })] }, { text: markup });
  await chat.converse(markup, '<script>window.ran = true</script>');
  await chat.button('Thinking').click();
  await chat.toolCard('echo').getByRole('button').click();
  await expect(chat.toolCard('echo')).toContainText('Echo: <script>');

  await expect(
    page.locator('#root').locator('script, img, iframe, link, meta, [onload], [onerror]'),
  ).toHaveCount(0);
  await expect(chat.replies.last().getByRole('link')).toHaveText(['web link']);
  await chat.replies.last().getByRole('link').click();
  await expect.poll(async () => (await app.caught()).opened).toContain('https://example.com/page');
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  expect(page.url()).toBe(address);
  expect(requested).toEqual([]);

  await chat.replies
    .last()
    .getByRole('button', { name: /^Load image from 127/ })
    .click();
  await expect(chat.transcript.getByRole('img', { name: 'chart' })).toHaveJSProperty('naturalWidth', 1);
  expect(requested).toEqual(['/chart.png']);
});
