import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { developerEnvironment } from '../support/environment.ts';
import { MODEL_ID, MODEL_KEY, startModelEndpoint } from '../support/model-endpoint.ts';
import { projectRoot, realServer, Sandbox } from '../support/sandbox.ts';
import { startServe } from '../support/serve.ts';

const run = promisify(execFile);
const npm = (cwd: string, ...args: string[]) =>
  run('npm', args, { cwd, env: developerEnvironment(), shell: process.platform === 'win32' });

const ORIGINS: Record<string, (folder: string) => Promise<string>> = {
  async 'the file that npm pack makes'(folder) {
    await npm(projectRoot, 'pack', '--pack-destination', folder);
    return path.join(folder, readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? '');
  },
  // This installs the last commit.
  'a git URL': async () => `git+${pathToFileURL(projectRoot)}`,
};

for (const [origin, prepare] of Object.entries(ORIGINS)) {
  test(`installed from ${origin}, the command chats and serves`, async () => {
    const everything = { command: process.execPath, args: [realServer('everything')] };
    await using sandbox = new Sandbox({
      '.mcp.json': { mcpServers: { everything } },
      '../installed/package.json': {},
    });
    await using model = await startModelEndpoint();
    const folder = path.join(sandbox.home, 'installed');
    await npm(folder, 'install', '--no-audit', '--no-fund', await prepare(sandbox.home));
    expect(readdirSync(path.join(folder, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
      '@koromix',
      '@napi-rs',
      'koffi',
      'sourcebay',
    ]);

    const bin =
      process.platform === 'win32'
        ? [process.execPath, path.join(folder, 'node_modules/sourcebay/dist/node/cli.js')]
        : [path.join(folder, 'node_modules/.bin/sourcebay')];
    const sourcebay = (...args: string[]) =>
      run(bin[0], [...bin.slice(1), ...args], {
        cwd: sandbox.workspace,
        env: { ...sandbox.env, SOURCEBAY_API_KEY: MODEL_KEY },
      });
    await sourcebay('trust');
    model.reply({ calls: [{ name: 'mcp__everything__echo', arguments: { message: 'installed' } }] });
    const chat = await sourcebay(
      'chat',
      'Go',
      '--mode',
      'allow-all',
      '--base-url',
      model.baseUrl('openai'),
      '--model',
      MODEL_ID,
    );
    expect(chat.stdout).toContain('Echo: installed');

    await using served = await startServe(sandbox, { command: bin });
    expect(await (await fetch(served.address)).text()).toContain('<title>Sourcebay</title>');
    expect(await served.client.request('workspaces.open', {})).toMatchObject({
      workspace: sandbox.workspace,
    });
  });
}
