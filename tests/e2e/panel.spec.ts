import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { editableAllowance, openSettings } from '../../src/settings/settings.ts';
import { toolNamed } from '../fixtures/servers/script.ts';
import { httpServer, isRunning, listenOnLoopback, stdioServer } from '../support/mcp-servers.ts';
import { startModelEndpoint } from '../support/model-endpoint.ts';
import { realServer, Sandbox } from '../support/sandbox.ts';
import { launch } from './support/app.ts';
import { chatWindow } from './support/chat-window.ts';
import { button, oneWindow, sourceScreens } from './support/source-screens.ts';

const open = oneWindow();
const declare = (mcpServers: object) => ({ '.mcp.json': { mcpServers } });

test('with nothing declared the chip is grey, and an outside edit shows by itself', async () => {
  const { chip, panel, openPanel, row, write, workspace, inspect, page } = await open({});
  await expect(chip).toHaveText('MCP');
  await expect(chip).toHaveAttribute('data-tone', 'grey');
  await openPanel();
  await expect(panel).toContainText(workspace);
  await expect(panel).toContainText('No servers here yet');
  await inspect('panel-empty');

  write(declare({ late: { command: 'node', args: ['private-argument'] } }));
  await expect(row('late')).toContainText('Not trusted');
  await expect(chip).toHaveAccessibleName('MCP 0/1, needs attention');
  await expect(panel).not.toContainText('private-argument');
  await page.keyboard.press('Escape');
  await expect(chip).toBeFocused();
});

test('Connect outside policy approves for one chat; inside it, it changes no selection', async () => {
  const { sandbox, write, chip, panel, row, dialog, openPanel, inspect } = await open({});
  const [first, second] = [stdioServer(sandbox), stdioServer(sandbox)];
  write(declare({ first: { ...first.entry, env: { FOLDER: '${HOME}' } }, second: second.entry }));
  await expect(chip).toHaveText('MCP 0/2');
  await openPanel();

  await button(row('first'), 'Connect').click();
  const approval = dialog('Connect first?');
  await expect(approval).toContainText('stdio-server.ts');
  await expect(approval).toContainText('env:HOME');
  await inspect('approval');
  expect(first.pids()).toEqual([]);
  await button(approval, 'Connect').click();
  await expect(row('first')).toContainText('Connected');
  await expect(chip).toHaveAccessibleName('MCP 1/2, needs attention');
  expect(second.pids()).toEqual([]);

  await button(panel, 'Follow policy').click();
  await expect(row('first')).toContainText('Not trusted');
  await expect(button(panel, 'Follow policy')).toBeHidden();

  await button(panel, 'Connect all').click();
  await button(dialog('Connect 2 sources?'), 'Connect').click();
  await expect(chip).toHaveAccessibleName('MCP 2/2, connected');
  await button(panel, 'Disconnect all').click();
  await expect(chip).toHaveText('MCP 0/2');
  await button(panel, 'Follow policy').click();

  const trust = panel.getByRole('switch', { name: 'Always trust this workspace' });
  await trust.click();
  await expect(chip).toHaveText('MCP 2/2');
  await button(row('second'), 'Disconnect').click();
  await expect(row('second')).toContainText('Disconnected');
  write(declare({ first: first.entry, second: { ...second.entry, env: { EDITED: '1' } } }));
  await button(panel, 'Reload').click();
  await expect(row('first')).toContainText('Connected');
  await expect(row('second')).toContainText('Disconnected');
  await button(row('second'), 'Connect').click();
  await expect(row('second')).toContainText('Connected');

  await trust.click();
  await expect(chip).toHaveText('MCP 0/2');
  await expect.poll(() => [...first.pids(), ...second.pids()].filter(isRunning)).toEqual([]);
  await button(panel, 'Close').click();
  await expect(panel).toBeHidden();
});

test('an edit voids a lasting approval, and the difference is shown', async () => {
  await using server = await httpServer();
  const { write, panel, row, dialog, openPanel, inspect } = await open(
    declare({ docs: { type: 'http', url: server.url } }),
  );
  await openPanel();
  await button(row('docs'), 'Connect').click();
  const approval = dialog('Connect docs?');
  await approval.getByRole('checkbox', { name: 'Connect automatically from now on' }).click();
  await button(approval, 'Connect').click();
  await expect(row('docs')).toContainText('Connected');
  await expect(button(panel, 'Follow policy')).toBeHidden();

  write(declare({ docs: { type: 'http', url: `${server.url}?team=other` } }));
  await expect(row('docs')).toContainText('changed since you approved it');
  await button(row('docs'), 'Connect').click();
  await expect(approval.getByRole('deletion')).toHaveText(`http: ${server.url}`);
  await expect(approval.getByRole('insertion')).toHaveText(`http: ${server.url}?team=other`);
  await inspect('approval-changed');

  write(declare({ docs: { type: 'http', url: `${server.url}?team=third` } }));
  await button(approval, 'Connect').click();
  await expect(approval.getByRole('alert')).toContainText('The declaration changed');
  await expect(approval.getByRole('insertion')).toContainText('team=third');
});

test('a killed server counts down, can be stopped or retried, and its neighbour is left alone', async () => {
  const { sandbox, workspace, write, chip, panel, row, openPanel, inspect } = await open(
    {},
    { trusted: true },
  );
  const failWhile = path.join(workspace, 'broken');
  const [frail, steady] = [stdioServer(sandbox, { failWhile }), stdioServer(sandbox)];
  write(declare({ frail: frail.entry, steady: steady.entry }));
  await openPanel();
  await button(panel, 'Reload').click();
  await expect(chip).toHaveAccessibleName('MCP 2/2, connected');

  writeFileSync(failWhile, '');
  frail
    .pids()
    .filter(isRunning)
    .forEach((pid) => process.kill(pid, 'SIGKILL'));
  await expect(chip).toHaveAccessibleName('MCP 1/2, needs attention');
  await expect(row('frail')).toContainText(/Reconnecting in \d+ s, attempt [2-9]/);
  await inspect('panel-reconnecting');
  rmSync(failWhile);
  await button(row('frail'), 'Retry now').click();
  await expect(row('frail')).toContainText('Connected');
  await expect(button(panel, 'Follow policy')).toBeHidden();
  expect(steady.pids().map(isRunning)).toEqual([true]);

  writeFileSync(failWhile, '');
  frail
    .pids()
    .filter(isRunning)
    .forEach((pid) => process.kill(pid, 'SIGKILL'));
  await button(row('frail'), 'Stop').click();
  await expect(row('frail')).toContainText('Disconnected');
});

test('every state names its cause', async () => {
  await using healthy = await httpServer();
  await using locked = await listenOnLoopback((_request, response) => response.writeHead(401).end());
  const { chip, row, panel, dialog, openPanel, inspect, page } = await open(
    (sandbox) => ({
      ...declare({
        docs: { type: 'http', url: healthy.url },
        missing: { command: 'no-such-program' },
        tracker: { type: 'http', url: locked.origin },
        keyed: { type: 'http', url: healthy.url, headers: { 'X-Key': '${SEARCH_KEY}' } },
      }),
      '.vscode/mcp.json': {
        servers: { boxed: { ...stdioServer(sandbox, { silent: true }).entry, sandboxEnabled: true } },
      },
      '.cursor/mcp.json': { mcpServers: { docs: { url: `${healthy.url}?twin` } } },
      '.codex/config.toml': '[mcp_servers.paused]\ncommand = "node"\nenabled = false\n',
      '.gemini/settings.json': '{\n  "mcpServers": {\n',
    }),
    { trusted: true },
  );
  await expect(chip).toHaveAttribute('data-tone', 'red');
  await openPanel();
  await expect(button(row('tracker'), 'Sign in')).toBeVisible();
  await inspect('panel-states');

  const filter = panel.getByRole('searchbox', { name: 'Filter sources' });
  for (const [name, cause] of Object.entries({
    missing: /Failed.*"no-such-program" was not found/,
    boxed: /Connecting.*not applied by Sourcebay: sandboxEnabled/,
    paused: /Disabled in its file/,
    '.gemini/settings.json': /Invalid.*line \d.*not valid JSON/,
    keyed: /Needs a value for SEARCH_KEY/,
  })) {
    await filter.fill(name);
    await expect(row(name)).toContainText(cause);
  }

  await button(row('keyed'), 'Enter value').click();
  await dialog('Credentials for keyed').getByLabel('SEARCH_KEY').fill('typed-key');
  await inspect('missing-value');
  await page.keyboard.press('Enter');
  await expect(row('keyed')).toContainText('Connected');
  expect(healthy.requests.some(({ headers }) => headers['x-key'] === 'typed-key')).toBe(true);

  await filter.fill('docs');
  await expect(panel.getByText('Shadowed')).toHaveAttribute('data-tone', 'grey');
  await inspect('panel-twin');
  await button(panel, 'Use this one').click();
  await expect(row('docs').filter({ hasText: 'Shadowed' })).toContainText('.mcp.json');
  await filter.fill('nothing like it');
  await expect(panel).toContainText('Nothing matches');
});

test('an open row lists its tools with their switches, all by keyboard', async () => {
  const { page, chip, row, tabTo, inspect } = await open(
    (sandbox) => ({
      '.gemini/settings.json': {
        mcpServers: {
          files: {
            command: process.execPath,
            args: [realServer('filesystem'), sandbox.home],
            excludeTools: ['move_file'],
          },
          resting: {
            ...stdioServer(sandbox, { pages: [[toolNamed('nap')]] }).entry,
            env: { KEY: '$UNSET_KEY' },
          },
        },
      },
    }),
    { trusted: true },
  );
  const press = async (target: Parameters<typeof tabTo>[0]) => {
    await tabTo(target);
    await page.keyboard.press('Space');
  };
  await press(chip);
  const tools = button(row('files'), /^Tools \(\d+\)$/);
  await press(tools);
  expect((await tools.boundingBox())?.height).toBeGreaterThanOrEqual(32);
  await expect(tools).toHaveCSS('border-top-width', '1px');
  await expect(row('files')).toContainText(/[\d.]+K tokens/);

  const toggle = (name: string) => row('files').getByRole('switch', { name, exact: true });
  await press(button(row('files'), 'Allow read-only tools'));
  await expect(toggle('No approval: read_text_file')).toBeChecked();
  await inspect('panel-tools');
  await press(toggle('No approval: write_file'));
  await expect(toggle('No approval: write_file')).toBeChecked();
  const before = await tools.innerText();
  await press(toggle('On: edit_file'));
  await expect(toggle('No approval: edit_file')).toBeDisabled();
  await expect(toggle('No approval: edit_file')).not.toBeChecked();
  await expect(tools).not.toHaveText(before);

  await tabTo(row('files').getByRole('searchbox'));
  await page.keyboard.type('move_file');
  await expect(row('files')).toContainText('Disabled by project');
  await expect(row('files').getByRole('switch')).toHaveCount(0);
  await press(button(row('resting'), 'Tools'));
  await expect(row('resting')).toContainText('Connect to manage tools');
});

test('an HTTP server that stops answering reads as unverified', async () => {
  await using server = await httpServer();
  const { app, page, chip, openPanel } = await open(declare({ docs: { type: 'http', url: server.url } }), {
    trusted: true,
  });
  await expect(chip).toHaveAttribute('data-tone', 'green');
  await openPanel();
  server.script.intercept = () => true;
  // The state lasts only until the second check fails, so every frame is looked at. Waking saves the wait for a probe.
  await Promise.all([
    page.waitForFunction(() => /Unverified, last confirmed \d+ s ago/.test(document.body.innerText)),
    app.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('resume')),
  ]);
  await expect(chip).toHaveAttribute('data-tone', 'amber');
});

test('picks among trusted sources survive a restart; grants beyond policy do not', async () => {
  await using server = await httpServer();
  await using model = await startModelEndpoint();
  const names = ['usual', 'optional', 'dropped', 'stranger'];
  await using sandbox = new Sandbox(
    declare(Object.fromEntries(names.map((name) => [name, { type: 'http', url: `${server.url}?${name}` }]))),
  );
  await using app = await launch(sandbox);
  const { workspace } = sandbox;
  await app.request('models.save', model.provider());
  for (const source of names.slice(0, 3)) {
    const { fingerprint } = await app.request('trust.approval', { workspace, source });
    await app.request('trust.grant', { workspace, source, fingerprint });
  }
  await app.request('trust.setSourceOptions', {
    workspace,
    source: 'optional',
    options: { offByDefault: true },
  });

  const before = sourceScreens(app);
  await chatWindow(app.page).converse('Remember this chat', 'You said');
  await before.openPanel();
  await expect(before.row('optional')).toContainText('Off in this chat');
  await button(before.row('optional'), 'Connect').click();
  await button(before.row('dropped'), 'Disconnect').click();
  await button(before.row('stranger'), 'Connect').click();
  await button(before.dialog('Connect stranger?'), 'Connect').click();
  await expect(before.row('stranger')).toContainText('Connected');

  await using again = await app.restart();
  const { row, openPanel, panel } = sourceScreens(again);
  const { sidebar } = chatWindow(again.page);
  await sidebar.getByText('Remember this chat').click();
  await openPanel();
  await expect(row('optional')).toContainText('Standby');
  await expect(row('dropped')).toContainText('Disconnected');
  await expect(row('stranger')).toContainText('Not trusted');

  await button(sidebar, /^New chat/).click();
  await openPanel();
  await expect(row('optional')).toContainText('Off in this chat');
  await expect(row('dropped')).toContainText('Standby');

  const { form, revision } = await again.request('presets.get', {});
  await again.request('presets.save', { form: { ...form, trustMode: 'all' }, revision });
  const trust = panel.getByRole('switch', { name: 'Always trust this workspace' });
  await expect(trust).toBeDisabled();
  await expect(trust).toHaveAccessibleDescription(/Every workspace is trusted/);
});

test('a source that is held in a trusted workspace says why', async () => {
  const { app, sandbox, workspace, row, openPanel, inspect } = await open(
    declare({ held: { command: 'none' } }),
    { trusted: true },
  );
  const { fingerprint } = await app.request('trust.approval', { workspace, source: 'held' });
  const settings = openSettings(sandbox.dataFolder);
  await settings.update((draft) => void editableAllowance(draft, workspace).held.push(fingerprint));
  await openPanel();
  await expect(row('held')).toContainText(/Not trusted.*changed while an agent was working/);
  await inspect('panel-held');
});

test('the keyboard stays in the panel when the button that it pressed goes away', async () => {
  const { page, panel, row, dialog, menu, openPanel, inspect } = await open(
    declare({ first: { command: 'none' }, second: { command: 'none' } }),
  );
  const holdsFocus = () => panel.evaluate((element) => element.contains(document.activeElement));
  await openPanel();
  await button(panel, 'Connect all').press('Enter');
  await expect(dialog('Connect 2 sources?')).toContainText('second');
  await inspect('connect-all');
  await button(dialog('Connect 2 sources?'), 'Connect').press('Enter');
  await expect(row('first')).toContainText('Failed');
  await expect.poll(holdsFocus).toBe(true);
  await page.keyboard.press('Tab');
  await expect(button(panel, 'Reload')).toBeFocused();

  await menu('first', 'Delete');
  await button(page.locator('[data-modal]'), 'Delete').press('Enter');
  await expect(row('first')).toBeHidden();
  await expect.poll(holdsFocus).toBe(true);
});
