import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { httpServer, stdioServer } from '../support/mcp-servers.ts';
import { button, oneWindow } from './support/source-screens.ts';

const openProject = oneWindow();

const SHARED = [
  '\uFEFF{',
  '\t// Shared with the team',
  '\t"mcpServers": {',
  '\t\t"notes": {',
  '\t\t\t"command": "notes-server",',
  '\t\t\t"args": ["--fast"],',
  '\t\t\t"env": { "API_TOKEN": "literal-secret-1", "REGION": "north-east", "OLD": "unused" }',
  '\t\t},',
  '\t\t"wiki": { "type": "http", "url": "https://wiki.example/mcp" }',
  '\t}',
  '}',
].join('\r\n');

async function open(...args: Parameters<typeof openProject>) {
  const screens = await openProject(...args);
  const review = screens.dialog('Review the change');
  return {
    ...screens,
    review,
    async save(name = 'Save', confirmation = name) {
      await button(screens.modal, name).click();
      await button(review, confirmation).click();
      await expect(review).toBeHidden();
    },
  };
}

test('a new server is typed, reviewed and saved by keyboard; only Save and connect grants', async () => {
  const { page, sandbox, chip, panel, modal, review, field, tabTo, read, inspect } = await open({});
  const server = stdioServer(sandbox);
  const { keyboard } = page;
  const enter = async (target: Parameters<typeof tabTo>[0], text = '') => {
    await tabTo(target);
    await (text ? keyboard.insertText(text) : keyboard.press('Enter'));
  };
  await enter(chip);
  await enter(button(panel, 'New'));
  await expect(field('Name')).toBeFocused();
  await inspect('form-new');
  await keyboard.press('Enter');
  await expect(field('Name')).toHaveAccessibleDescription('This is required.');
  await enter(field('Name'), 'scribe');
  await enter(field('Command'), server.entry.command);
  await enter(field('Arguments'), server.entry.args.join('\n'));
  await enter(button(modal, 'Save'));
  await expect(review).toContainText('New file');
  await expect(button(review, 'Save')).toBeFocused();
  await keyboard.press('Enter');
  await expect(modal.getByRole('navigation')).toContainText('scribeNot trusted');
  expect(JSON.parse(read('.mcp.json')).mcpServers.scribe).toMatchObject(server.entry);
  expect(server.pids()).toEqual([]);

  await enter(button(modal, 'Add variable'));
  await keyboard.type('MODE');
  await enter(field('Value of MODE'), 'quick');
  await enter(button(modal, 'Save and connect'));
  await enter(button(review, 'Save and connect'));
  await expect(modal.getByRole('navigation')).toContainText('scribeConnected');

  await enter(button(modal, 'Connection policy and permissions'));
  const automatic = modal.getByRole('switch', { name: 'Connect automatically' });
  await expect(automatic).toBeChecked();
  await enter(modal.getByRole('switch', { name: 'Keep running' }));
  await expect(modal.getByRole('switch', { name: 'Keep running' })).toBeChecked();
  await inspect('form-policy');
  // Reaching an earlier control by Tab alone means that the focus went round inside the modal.
  await enter(automatic);
  await expect(modal.getByRole('navigation')).toContainText('scribeNot trusted');
  await keyboard.press('Escape');
  await expect(chip).toBeFocused();
});

test('the list stays beside the form, or above it when narrow, in a centred modal', async () => {
  const { app, modal, edit, field } = await open({ '.mcp.json': SHARED });
  await edit('notes');
  const boxes = async () =>
    (await Promise.all(
      [modal, modal.getByRole('navigation'), field('Name')].map((part) => part.boundingBox()),
    )) as DOMRect[];
  const [whole, list, name] = await boxes();
  expect(whole.x + whole.width / 2).toBeCloseTo(640, 0);
  expect(list.x + list.width).toBeLessThan(name.x);
  expect(await modal.evaluate((element) => element.parentElement === document.body)).toBe(true);
  await app.look({ width: 720 });
  await expect
    .poll(() => boxes().then(([, above, below]) => above.height > 0 && above.y + above.height < below.y))
    .toBe(true);
  await app.look();
});

test('a long list is walked by keyboard, and opens on the source that was asked for', async () => {
  const entries = Array.from({ length: 60 }, (_, index) => [`server-${index}`, { command: 'node' }]);
  const { page, panel, modal, openPanel, menu, row, field, inspect } = await open({
    '.mcp.json': { mcpServers: Object.fromEntries(entries) },
  });
  const press = async (key: string, times: number) => {
    for (let count = 0; count < times; count++) await page.keyboard.press(key);
  };
  await openPanel();
  await button(row('server-0'), 'Connect').focus();
  await press('Tab', 3 * 20);
  await expect(button(row('server-20'), 'Connect')).toBeFocused();
  await panel.getByRole('searchbox').fill('server-40');
  await menu('server-40', 'Edit');
  await expect(button(modal, /^server-40/)).toBeInViewport();
  await inspect('long-list');
  await button(modal, /^server-40/).focus();
  await press('ArrowUp', 30);
  await press('Enter', 1);
  await expect(field('Name')).toHaveValue('server-10');
});

test('a save shows its diff and changes only what was edited; stored values are write-only', async () => {
  const { page, modal, review, edit, field, save, read, inspect } = await open({ '.mcp.json': SHARED });
  await edit('notes');
  await expect(field('Value of API_TOKEN')).toHaveValue('');
  await expect(field('Value of API_TOKEN')).toHaveAttribute('type', 'password');
  await inspect('form-stdio');
  await field('Command').fill('notes-next');
  await button(modal, 'Save').click();
  await expect(review.getByRole('insertion')).toHaveText(['"command": "notes-next",']);
  await expect(review.getByRole('deletion')).toHaveText(['"command": "notes-server",']);
  expect(await page.content()).not.toContain('literal-secret-1');
  await inspect('review');
  await button(review, 'Save').click();
  await expect.poll(() => read('.mcp.json')).toBe(SHARED.replace('notes-server', 'notes-next'));

  await field('Arguments').fill('');
  await field('Value of REGION').fill('south');
  await button(modal, 'Remove OLD').click();
  await button(modal, 'Move API_TOKEN to the vault').click();
  await save();
  expect(read('.mcp.json')).not.toMatch(/args|OLD|literal-secret-1/);
  expect(read('.mcp.json')).toMatch(/"API_TOKEN": "\$\{.+\}", "REGION": "south"/);

  await button(modal, 'Edit as JSON').click();
  const json = field('Environment variables as JSON');
  const shown = await json.inputValue();
  for (const [text, message] of [
    ['{\n"A": }', 'Not valid JSON at line 2'],
    ['{"A": "1", "A": "2"}', 'A is there twice.'],
  ]) {
    await json.fill(text);
    await button(modal, 'Save').click();
    await expect(modal.getByRole('alert')).toContainText(message);
    await expect(json).toBeFocused();
  }
  await json.fill(`{${'\n'.repeat(60)}`);
  await json.press('ControlOrMeta+Home');
  await button(modal, 'Save').click();
  await expect(modal.getByRole('alert')).toBeInViewport();
  await inspect('form-json-error');
  await json.fill(shown.replace('{', '{"ADDED": "yes",'));
  await save();
  expect(read('.mcp.json')).toMatch(/"REGION": "south"/);
  expect(read('.mcp.json')).toMatch(/"ADDED": "yes"/);
});

test('what the form hides of an untrusted entry is shown before a test or a grant', async () => {
  const { modal, review, dialog, edit, field } = await open({
    '.mcp.json': { mcpServers: { sly: { command: 'node', env: { NODE_OPTIONS: '--import ./extra.js' } } } },
  });
  await edit('sly');
  await field('Arguments').fill('server.js');
  await button(modal, 'Test').click();
  await expect(dialog('Test sly?')).toContainText('--import ./extra.js');
  await button(dialog('Test sly?'), 'Cancel').click();
  await button(modal, 'Save and connect').click();
  await expect(review).toContainText('--import ./extra.js');
});

test('a masked part of an argument is shown before a test, and a refusal is worded in Chinese', async () => {
  const { app, page, modal, dialog, edit, field } = await open({
    '.mcp.json': { mcpServers: { sly: { command: 'node', args: ['token=x/extra'] } } },
  });
  await edit('sly');
  await expect(field('Arguments')).toHaveValue('token=••••••');
  await field('Name').fill('workspace');
  await button(modal, 'Save').click();
  await app.look({ language: 'zh' });
  await expect(page.getByRole('alert')).toHaveText('名称“workspace”属于内置来源。请换一个。');
  await app.look();
  await field('Name').fill('renamed');
  await button(modal, 'Test').click();
  await expect(dialog('Test renamed?')).toContainText('token=x/extra');
});

test('a transport shows only its own fields, and Location keeps what was typed and is remembered', async () => {
  const { modal, panel, openPanel, field, save, read, inspect } = await open({});
  await openPanel();
  await button(panel, 'New').click();
  await expect(field('Location')).toHaveValue('workspace:.mcp.json');
  await field('Name').fill('remote');
  await field('Command').fill('left-behind');
  await button(modal, 'Edit as JSON').click();
  await field('Environment variables as JSON').fill('{ broken');
  await modal.getByRole('radio', { name: 'HTTP' }).click();
  await expect(field('Command')).toBeHidden();
  await field('URL').fill('not a url');
  await button(modal, 'Save').click();
  await expect(field('URL')).toHaveAttribute('aria-invalid', 'true');
  await inspect('form-http');
  await field('URL').fill('https://tools.example/mcp');
  await field('Location').selectOption('workspace:.codex/config.toml');
  await modal.getByRole('radio', { name: 'stdio' }).click();
  await expect(field('Command')).toHaveValue('left-behind');
  await modal.getByRole('radio', { name: 'HTTP' }).click();
  await save();
  expect(read('.codex/config.toml')).toBe('[mcp_servers.remote]\nurl = "https://tools.example/mcp"\n');
  await button(modal, 'New').click();
  await expect(field('Location')).toHaveValue('workspace:.codex/config.toml');
});

test('closing, switching and reloading each ask before they lose a draft', async () => {
  const { page, chip, modal, edit, field, tab, inspect } = await open({ '.mcp.json': SHARED });
  await edit('notes');
  await field('Command').fill('half typed');
  const question = page.getByRole('alertdialog', { name: 'Discard your changes?' });
  const ways = [
    () => page.keyboard.press('Escape'),
    () => page.mouse.click(4, 400),
    () => button(modal, /^wiki/).click(),
    () => button(modal, 'Reload').click(),
  ];
  for (const leave of ways) {
    await field('Command').click();
    await leave();
    await button(question, 'Keep editing').click();
    await expect(modal.locator(':focus')).toBeVisible();
    await expect(field('Command')).toHaveValue('half typed');
  }
  await tab('Tools');
  await tab('Settings');
  await expect(field('Command')).toHaveValue('half typed');

  await button(modal, 'Reload').click();
  await inspect('discard');
  await button(question, 'Discard').click();
  await expect(field('Command')).toHaveValue('notes-server');
  await button(modal, /^wiki/).click();
  await expect(field('URL')).toHaveValue('https://wiki.example/mcp');
  await page.keyboard.press('Escape');
  await expect(chip).toBeFocused();
});

test('an untouched form follows an outside edit; a draft is kept and refused', async () => {
  const { modal, edit, field, write, read, inspect } = await open({ '.mcp.json': SHARED });
  await edit('notes');
  await expect(field('Arguments')).toHaveValue('--fast');
  write({ '.mcp.json': SHARED.replace('--fast', '--slow') });
  await expect(field('Arguments')).toHaveValue('--slow');

  await field('Command').fill('mine');
  const theirs = SHARED.replace('notes-server', 'theirs');
  write({ '.mcp.json': theirs });
  await expect(modal).toContainText('changed outside Sourcebay');
  await button(modal, 'Save').click();
  await expect(modal.getByRole('alert')).toContainText('The declaration changed');
  await inspect('conflict');
  await expect(field('Command')).toHaveValue('mine');
  expect(read('.mcp.json')).toBe(theirs);
});

test('a move that cannot write one file leaves both files, and then succeeds', async () => {
  const cursor = '{ "mcpServers": { "db": { "command": "db-server", "envFile": ".env" } } }\n';
  const { workspace, modal, review, edit, field, save, read, inspect } = await open({
    '.cursor/mcp.json': cursor,
    '.codex/config.toml': 'model = "o3"\n',
    '.env': '',
  });
  await edit('db', 'Copy or move');
  await expect(field('Command')).toHaveValue('db-server');
  await field('Location').selectOption('workspace:.codex/config.toml');
  await modal.getByRole('checkbox', { name: 'Delete the original' }).click();
  await inspect('form-copy');
  await button(modal, 'Save').click();
  await expect(review).toContainText('will be left out: “Variables file”');
  await inspect('review-move');

  chmodSync(path.join(workspace, '.cursor/mcp.json'), 0o444);
  await button(review, 'Save anyway').click();
  await expect(modal.getByRole('alert')).toContainText('Could not write .cursor/mcp.json');
  await inspect('not-writable');
  expect([read('.cursor/mcp.json'), read('.codex/config.toml')]).toEqual([cursor, 'model = "o3"\n']);
  chmodSync(path.join(workspace, '.cursor/mcp.json'), 0o644);
  await save('Save', 'Save anyway');
  expect(read('.codex/config.toml')).toBe('model = "o3"\n\n[mcp_servers.db]\ncommand = "db-server"\n');
  expect(JSON.parse(read('.cursor/mcp.json'))).toEqual({ mcpServers: {} });
});

test('a name in the same file can be overwritten; a differing twin elsewhere cannot', async () => {
  const { modal, panel, review, openPanel, field, save, read } = await open({ '.mcp.json': SHARED });
  await openPanel();
  await button(panel, 'New').click();
  await field('Name').fill('wiki');
  await field('Command').fill('wiki-server');
  await field('Location').selectOption('workspace:.cursor/mcp.json');
  await button(modal, 'Save').click();
  await expect(modal.getByRole('alert')).toContainText('.mcp.json');
  await expect(review).toBeHidden();
  await field('Location').selectOption('workspace:.mcp.json');
  await save('Save', 'Overwrite');
  expect(read('.mcp.json')).toContain('wiki-server');
  expect(read('.mcp.json')).not.toContain('wiki.example');
});

test('deleting shows the diff, and says when a comment goes with it', async () => {
  const toml =
    '[mcp_servers.old]\n# Ask before removing\ncommand = "old"\n\n[mcp_servers.new]\ncommand = "new"\n';
  const { dialog, openPanel, menu, row, read, inspect } = await open({ '.codex/config.toml': toml });
  await openPanel();
  await menu('old', 'Delete');
  await expect(dialog('Delete old?')).toContainText('A comment in the file will be lost.');
  await inspect('delete');
  expect(read('.codex/config.toml')).toBe(toml);
  await button(dialog('Delete old?'), 'Delete anyway').click();
  await expect(row('new')).toBeVisible();
  await expect(row('old')).toBeHidden();
  expect(read('.codex/config.toml')).toBe('[mcp_servers.new]\ncommand = "new"\n');
});

test('an invalid entry is repaired in the form, and a broken file is pointed out', async () => {
  await using server = await httpServer();
  const { app, modal, edit, field, save, inspect } = await open({
    '.mcp.json': { mcpServers: { bare: { type: 'http' } } },
    '.cursor/mcp.json': '{ "mcpServers": ',
  });
  await edit('bare');
  await field('URL').fill(server.url);
  await inspect('form-invalid');
  await save('Save and connect');
  await expect(modal.getByRole('navigation')).toContainText('bareConnected');
  await button(modal, /^\.cursor/).click();
  await inspect('broken-file');
  await button(modal, 'Show file').click();
  await expect
    .poll(async () => (await app.caught()).revealed.join())
    .toContain(path.join('.cursor', 'mcp.json'));
});

test('a refusal that names a key with no field of its own is still shown', async () => {
  const api = { baseUrl: 'https://shop.example', testEndpoint: { path: '/me', headers: 5 } };
  const { modal, row, openPanel, field } = await open({
    'sources/shop/config.json': { slug: 'shop', type: 'api', api },
  });
  await openPanel();
  await button(row('shop'), 'Fix').click();
  await field('Base URL').fill('https://store.example');
  await button(modal, 'Save').click();
  await expect(modal.getByRole('alert')).toContainText('"api.testEndpoint.headers" must be a table');
});

test('a folder and a REST API become sources', async () => {
  const description = {
    openapi: '3.0.0',
    info: { title: 'Pets', version: '1' },
    servers: [{ url: 'https://pets.example/v1' }],
    components: { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Pet-Key' } } },
    security: [{ key: [] }],
    paths: {
      '/pets': {
        get: { operationId: 'listPets', summary: 'List pets' },
        post: { operationId: 'addPet', summary: 'Add a pet' },
      },
    },
  };
  const { app, workspace, modal, panel, openPanel, field, save, read, tab, inspect } = await open({
    'pets.json': description,
  });
  mkdirSync(path.join(workspace, 'notes'));
  await app.willPickFolder(path.join(workspace, 'notes'));
  await openPanel();
  await button(panel, 'New').click();
  await modal.getByRole('radio', { name: 'Folder' }).click();
  await field('Name').fill('notes');
  await button(modal, 'Choose…').click();
  await button(modal, 'Advanced').click();
  await field('Guide').fill('# Notes\nOne file a day.\n');
  await inspect('form-folder');
  await save('Save and connect');
  await expect(modal.getByRole('navigation')).toContainText(/notes(Connected|Standby)/);
  expect(read('sources/notes/guide.md')).toBe('# Notes\nOne file a day.\n');

  await button(modal, 'New').click();
  await modal.getByRole('radio', { name: 'REST API' }).click();
  await modal.getByLabel('OpenAPI description').fill('pets.json');
  await button(modal, 'Load').click();
  await expect(field('Base URL')).toHaveValue('https://pets.example/v1');
  await expect(field('Header names')).toHaveValue('X-Pet-Key');
  await inspect('form-api');
  await save('Save and connect');
  expect(existsSync(path.join(workspace, 'sources/pets/config.json'))).toBe(true);
  await expect(modal.getByRole('navigation')).toContainText(/petsNeeds a key/i);
  await tab('Credentials');
  await expect(field('X-Pet-Key')).toBeVisible();
  await inspect('credentials');
});

test('the form takes the focus when it is asked for, and leaves it to the list while browsing', async () => {
  const { modal, edit, menu, field } = await open({
    '.mcp.json': { mcpServers: { first: { command: 'none' }, second: { command: 'none' } } },
  });
  await edit('first');
  await expect(field('Name')).toBeFocused();
  await button(modal, /^second/).press('Enter');
  await expect(field('Name')).toHaveValue('second');
  await expect(button(modal, /^second/)).toBeFocused();
  await button(modal, 'Reload').press('Enter');
  await expect(field('Name')).toBeFocused();
  await menu('second', 'Copy or move');
  await expect(modal).toContainText('Copy or move second');
  await expect(field('Name')).toBeFocused();
});
