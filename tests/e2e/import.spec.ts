import path from 'node:path';
import { expect, test } from '@playwright/test';
import { Sandbox } from '../support/sandbox.ts';
import { accessibilityProblems } from './support/accessibility.ts';
import { launch } from './support/app.ts';
import { chatWindow } from './support/chat-window.ts';

test('importing sources', async () => {
  await using sandbox = new Sandbox({
    '.mcp.json': { mcpServers: { notes: { command: 'none' } } },
    '../.cursor/mcp.json': { mcpServers: { wiki: { url: 'https://wiki.example/mcp' } } },
    '../craft/sources/papers/config.json': { slug: 'papers', type: 'local', local: { path: '~/papers' } },
  });
  await using app = await launch(sandbox);
  const { page } = app;
  const { button, chip } = chatWindow(page);
  const dialog = page.getByRole('dialog', { name: 'Import sources' });
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).press('Enter');
  const declared = () => JSON.parse(sandbox.read('.mcp.json')).mcpServers;
  await chip.click();
  await button('Manage').click();

  await test.step('bad text is explained beside the field, and stays', async () => {
    await button('Import').press('Enter');
    await dialog.getByLabel('Text to import').fill('{\n"mcpServers": {');
    await press('Review');
    await expect(dialog.getByRole('alert')).toContainText('Line 2: This is not valid JSON');
    await expect(dialog.getByLabel('Text to import')).toHaveValue(/mcpServers/);
    expect(await accessibilityProblems(page)).toEqual([]);
  });

  await test.step('a server that would lose its off switch starts unticked', async () => {
    await dialog.getByLabel('Text to import').fill('[mcp_servers.asleep]\ncommand = "none"\nenabled = false');
    await press('Review');
    await expect(dialog).toContainText('What was switched off would be on');
    await expect(dialog.getByRole('checkbox')).not.toBeChecked();
    await press('Back');
  });

  await test.step('a curl key that the source will not send is named', async () => {
    await dialog
      .getByLabel('Text to import')
      .fill('curl -H "X-Api-Key: one" "https://a.example/x?api_key=two"');
    await press('Review');
    await expect(dialog).toContainText('Left out: ?api_key.');
    await press('Back');
  });

  await test.step('a paste is reviewed first, and its secret moves to the vault', async () => {
    const mcpServers = {
      github: { command: 'none', env: { GITHUB_TOKEN: 'planted-value' } },
      notes: { command: 'other' },
      hollow: {},
    };
    await dialog.getByLabel('Text to import').fill(JSON.stringify({ mcpServers }));
    await press('Review');
    await expect(dialog.getByRole('listitem')).toContainText([
      'To the vault: GITHUB_TOKEN',
      'This name is in use',
      'no "command"',
    ]);
    await expect(dialog.getByRole('listitem', { name: 'github' })).toContainText('env: GITHUB_TOKEN=••••••');
    expect(Object.keys(declared())).toEqual(['notes']);
    expect(await accessibilityProblems(page)).toEqual([]);
    await dialog.getByLabel('Name for notes').fill('notes-2');
    await press('Import 2 sources');
    await expect(dialog).toBeHidden();
    expect(declared()).toMatchObject({
      notes: { command: 'none' },
      github: { env: { GITHUB_TOKEN: '${GITHUB_TOKEN}' } },
      'notes-2': { command: 'other' },
    });
    await expect(button('Import')).toBeFocused();
    const close = await page.getByRole('dialog').getByRole('button', { name: 'Close' }).boundingBox();
    const toast = await page.locator('[data-toast]').boundingBox();
    expect(toast && toast.x + toast.width).toBeLessThan(close?.x ?? 0);
  });

  await test.step("another application's file, into a chosen location", async () => {
    await button('Import').press('Enter');
    await dialog.getByRole('radio', { name: 'Another app' }).press('Space');
    await expect(dialog.getByLabel('App', { exact: true })).toHaveValue('cursor');
    await dialog.getByLabel('Save to').selectOption({ label: '.codex/config.toml' });
    await press('Review');
    await press('Import 1 source');
    await expect(dialog).toBeHidden();
    expect(sandbox.read('.codex/config.toml')).toContain('[mcp_servers.wiki]');
  });

  await test.step('a Craft Agents workspace', async () => {
    await button('Import').press('Enter');
    await dialog.getByRole('radio', { name: 'Craft Agents' }).press('Space');
    await app.willPickFolder(path.join(sandbox.home, 'craft'));
    await press('Browse…');
    await expect(dialog.getByLabel('Workspace folder')).toHaveValue(/craft$/);
    await press('Review');
    await press('Import 1 source');
    await expect(page.getByRole('dialog').getByLabel('Folder path')).toHaveValue('~/papers');
  });
  expect(app.errors).toEqual([]);
});
