import { expect, test } from '@playwright/test';
import { Sandbox } from '../support/sandbox.ts';
import { accessibilityProblems } from './support/accessibility.ts';
import { launch } from './support/app.ts';
import { chatWindow } from './support/chat-window.ts';

test('the preset page', async () => {
  await using sandbox = new Sandbox({
    '.cursor/mcp.json': { mcpServers: { off: { command: 'none', disabled: true } } },
    'config/agents.yaml':
      'tools:\n  mcp:\n    one: { run: none, enabled: false }\n    two: { run: none, enabled: false }\n',
  });
  await using app = await launch(sandbox);
  const { page } = app;
  const { workspace } = sandbox;
  const { button } = chatWindow(page);
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  const session = { workspace, sessionId: crypto.randomUUID() };
  const loaded = async () =>
    (await app.request('status.get', session)).rows.filter(({ file }) => file).map(({ name }) => name);
  async function save() {
    await button('Save').press('Enter');
    await expect(page.getByText('Saved and applied')).toBeVisible();
  }
  await button('Settings').click();
  await button('Workspace MCP').click();

  await test.step('built-in presets are listed in load order, and one can be switched off', async () => {
    const builtIn = card('Built-in presets');
    await expect(builtIn.getByRole('group')).toContainText(['root', 'vscode', 'codex', 'cursor', 'gemini']);
    await expect(builtIn.getByRole('group', { name: 'codex' })).toContainText(
      /\.codex\/config\.toml.*mcp_servers.*TOML.*Codex/,
    );
    await expect(button('Save')).toBeDisabled();
    await builtIn.getByRole('checkbox', { name: 'cursor' }).press('Space');
    await expect(builtIn).toContainText('4 of 5 enabled');
    await expect(page.getByText('Unsaved changes', { exact: true })).toBeVisible();
    expect(await loaded()).toEqual(['off']);
    await save();
    expect(await loaded()).toEqual([]);
  });

  await test.step('a custom YAML preset, made by keyboard and checked by the host, needs no restart', async () => {
    const type = async (tabs: number, text: string) => {
      for (let tab = 0; tab < tabs; tab++) await page.keyboard.press('Tab');
      await page.keyboard.type(text);
    };
    await button('Add preset').press('Enter');
    await type(0, 'agents');
    await expect(page.getByLabel('ID', { exact: true })).toHaveValue('agents');
    await type(2, '../outside.yaml');
    await expect(card('Custom presets').getByRole('alert')).toContainText('inside the workspace');
    await expect(button('Save')).toBeDisabled();
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.keyboard.press('ControlOrMeta+A');
    await type(0, 'config/agents.yaml\n');
    await type(1, 'tools.mcp');
    await button('Map a field').press('Enter');
    await page.getByLabel('Path of command').fill('run');
    await expect(button('Save')).toBeEnabled();
    await save();
    expect(await loaded()).toEqual(['one', 'two']);
  });

  await test.step('a stale revision is refused, and the draft stays until it is discarded', async () => {
    const policy = page.getByLabel('Same name in two files');
    await policy.selectOption('last-wins');
    await app.request('trust.setWorkspace', { workspace, trusted: true });
    await button('General').click();
    await expect(page.getByRole('alertdialog')).toContainText('not saved');
    await button('Keep editing').click();
    const asked = await app.electron.evaluate(
      ({ BrowserWindow, dialog }) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (...args) => (
            resolve(args.at(-1)),
            { response: 0, checkboxChecked: false }
          );
          BrowserWindow.getAllWindows()[0].close();
        }),
    );
    expect(asked).toMatchObject({ detail: expect.stringContaining('not saved') });
    await button('Save').click();
    await expect(page.getByRole('alert')).toContainText('Settings changed elsewhere');
    await expect(policy).toHaveValue('last-wins');
    await button('Reload').click();
    await button('Discard').click();
    await expect(policy).toHaveValue('first-wins');
  });

  await test.step('the trust card lists folders, and marks trusting all as risky', async () => {
    const trust = card('Trust');
    await expect(trust).toContainText('1 trusted folder');
    await button(`Stop trusting ${workspace}`).press('Enter');
    await trust.getByRole('radio', { name: 'All (risky)' }).press('Space');
    await expect(trust.getByRole('alert')).toContainText('can run commands');
    await save();
    expect((await app.request('presets.get', {})).form).toMatchObject({
      trustMode: 'all',
      trustedWorkspaces: [],
    });
    await app.look({ theme: 'dark', language: 'zh', width: 720 });
    expect(await accessibilityProblems(page)).toEqual([]);
  });
  expect(app.errors).toEqual([]);
});
