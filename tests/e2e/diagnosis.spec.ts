import { expect, test } from '@playwright/test';
import { httpServer, stdioServer } from '../support/mcp-servers.ts';
import { realServer } from '../support/sandbox.ts';
import { button, oneWindow } from './support/source-screens.ts';

const open = oneWindow();
const everything = { command: process.execPath, args: [realServer('everything')] };

test('Test on an unsaved form names the failing step and gives a hint', async () => {
  await using legacy = await httpServer({ sse: true });
  const { sandbox, modal, panel, openPanel, field, inspect } = await open({
    'crash.js': 'console.error("no database"); process.exit(3);',
  });
  const result = modal.getByRole('region', { name: 'Test result' });
  async function run(values: Record<string, string>, expected: RegExp) {
    for (const [label, value] of Object.entries(values)) await field(label).fill(value);
    await button(modal, 'Test').click();
    await expect(result).toContainText(expected);
  }
  await openPanel();
  await button(panel, 'New').click();

  await run({ Name: 'trial', Command: './bin/uvx' }, /Failed at: Spawn.*uvx is not installed/);
  // The loader splits most command lines by itself, but this one could also be a path with a space.
  await run({ Command: './crash.js serve', Arguments: '--stdio' }, /whole command line is in Command/);
  await run(
    { Command: process.execPath, Arguments: 'crash.js' },
    /Failed at: Handshake.*crash\.js.*Exit code3.*no database/,
  );
  await inspect('test-failed');
  await run({ Arguments: stdioServer(sandbox).entry.args.join('\n') }, /Passed: \d+ tools.*scripted 1\.0/);
  await inspect('test-passed');
  await modal.getByRole('radio', { name: 'HTTP' }).click();
  await run({ URL: legacy.url }, /Change Transport to SSE/);
  await expect(modal.getByRole('navigation')).not.toContainText('trial');
});

test('a source has a live log and a report, both with secrets masked', async () => {
  const talker = `for (let step = 0; step < 300; step++) console.error('step', step); console.error('using ' + process.env.API_TOKEN); await import(${JSON.stringify(`file://${realServer('memory')}`)});`;
  const { app, page, modal, edit, dialog, inspect } = await open({
    'talker.mjs': talker,
    '.mcp.json': {
      mcpServers: {
        talker: { command: process.execPath, args: ['talker.mjs'], env: { API_TOKEN: 'very-secret-token' } },
      },
    },
  });
  await edit('talker', 'Diagnose');
  await expect(modal).toContainText('Lines appear once the source starts');
  await button(modal, 'Connect').click();
  await button(dialog('Connect talker?'), 'Connect').click();
  await expect(modal.getByRole('list', { name: 'Live log' })).toContainText(
    'Knowledge Graph MCP Server running',
  );
  await button(modal, 'Test').click();
  await button(dialog('Test talker?'), 'Test').click();
  await expect(modal).toContainText(/Passed: \d+ tools/);
  await expect(modal.getByText('Connected over MCP')).toBeInViewport();
  await inspect('diagnosis');

  await button(modal, 'Copy report').click();
  const copied = () => app.electron.evaluate(({ clipboard }) => clipboard.readText());
  await expect.poll(copied).toContain('using ');
  expect((await copied()) + (await page.content())).not.toContain('very-secret-token');
});

test('the console calls a tool with no model, and the Sources page accounts for it', async () => {
  const { page, modal, edit, field, dialog, tab, tabTo, row, inspect } = await open(
    {
      '.mcp.json': { mcpServers: { everything } },
      'sources/notes/config.json': { name: 'notes', slug: 'notes', type: 'local', local: { path: '.' } },
      'sources/notes/guide.md': '# Notes\nOne file a day.',
      'sources/weather/config.json': {
        name: 'weather',
        slug: 'weather',
        type: 'api',
        api: { baseUrl: 'https://weather.example', authType: 'bearer' },
      },
    },
    { trusted: true },
  );
  await edit('notes');
  await field('Folder path').fill('sources');
  await button(modal, 'Save').click();
  await button(dialog('Review the change'), 'Save').click();
  await expect(modal).toContainText('Saved');
  await button(modal, /^everything/).click();
  await tab('Tools');
  await expect(modal.getByRole('switch', { name: 'On: echo' })).toBeChecked();
  await inspect('tools-tab');
  await tab('Console');
  await modal.getByRole('searchbox', { name: 'Filter tools' }).fill('sum');
  await tabTo(button(modal, 'get-sum'));
  await page.keyboard.press('Enter');
  await tabTo(modal.getByLabel('a', { exact: true }));
  for (const key of ['1', '9', 'Tab', '2', '3', 'Enter']) await page.keyboard.press(key);
  await expect(modal.getByRole('region', { name: 'Result' })).toContainText('42');
  await inspect('console');
  await page.keyboard.press('Escape');

  await button(page.locator('body'), /^Settings/).click();
  await page.getByRole('navigation').getByText('Sources', { exact: true }).click();
  await expect(row('everything')).toContainText(/Connected.*K tokens.*\d+ tools.*stdio/);
  const activity = page.getByRole('region', { name: 'Activity' });
  await expect(activity).toContainText(/Called.*everything.*get-sum/);
  await expect(activity).toContainText(/Granted.*This workspace/);
  await expect(activity).toContainText(/Edited.*sources\/notes\/config\.json/);
  await inspect('sources-page');

  await button(row('notes'), 'Details').click();
  await tab('Guide');
  await expect(row('notes')).toContainText('One file a day.');
  await button(row('weather'), 'Details').click();
  await tab('Credentials');
  await expect(row('weather').getByLabel('Token')).toBeVisible();
  await inspect('sources-page-credentials');

  await page.getByRole('switch', { name: 'Allow local servers' }).click();
  await expect(row('everything')).toContainText('Local servers are switched off');
  await activity.getByRole('radio', { name: 'Calls' }).click();
  await expect(activity.getByRole('listitem')).toHaveCount(1);
  await inspect('sources-page-activity');
});

test('a call in the console shows its progress and can be cancelled, and the server is told', async () => {
  const { sandbox, write, page, app, workspace, modal, edit, tab, tabTo, row, openPanel, inspect } =
    await open({}, { trusted: true });
  const server = stdioServer(sandbox);
  write({ '.mcp.json': { mcpServers: { slow: server.entry } } });
  await openPanel();
  await button(row('slow'), 'Connect').click();
  await edit('slow');
  await tab('Console');
  await button(modal, 'hold').click();
  await button(modal, 'Run').click();
  await expect.poll(() => server.received('tools/call')).toHaveLength(1);
  const nudge = {
    workspace,
    sessionId: crypto.randomUUID(),
    name: 'mcp__slow__progress',
    arguments: {},
  };
  expect(await app.request('tools.call', nudge)).toMatchObject({ isError: false });
  await expect(modal.getByText('working')).toBeVisible();
  await inspect('console-progress');
  await tabTo(button(modal, 'Cancel'));
  await page.keyboard.press('Enter');
  await expect(modal).toContainText('Cancelled.');
  await expect(modal.getByText('working')).toBeHidden();
  await expect(button(modal, 'Run')).toBeFocused();
  await expect.poll(() => server.received('notifications/cancelled')).toHaveLength(1);
  await inspect('console-cancelled');
});
