import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loginEnvironment } from '../../../src/servers/login-environment.ts';
import { startHost, type TestHost } from '../../support/host.ts';
import { isRunning, stdioServer } from '../../support/mcp-servers.ts';
import { Sandbox } from '../../support/sandbox.ts';

const FROM_A_DOCK = { PATH: '/usr/bin:/bin', SHELL: '/bin/bash' };

async function about(host: TestHost, name: string) {
  const { content } = await host.request('tools.call', {
    ...host.session,
    name: `mcp__${name}__about`,
    arguments: {},
  });
  return JSON.parse((content[0] as { text: string }).text);
}

test('from a dock, a command and a variable that only the shell profile provides are found', async () => {
  await using sandbox = new Sandbox({
    '../.bash_profile':
      'echo "Welcome"; export PATH="$HOME/my tools:$PATH" REGION=north UNRELATED_KEY=never-passed-on\n',
    '../my tools/.keep': '',
  });
  symlinkSync(process.execPath, path.join(sandbox.home, 'my tools/own-runtime'));
  const awkward = ['two words', 'a&b', '100%PATH%', 'say "hi"', "it's", 'ends\\', ''];
  const args = [...stdioServer(sandbox).entry.args, ...awkward];
  sandbox.write({
    '.mcp.json': { mcpServers: { a: { command: 'own-runtime', args, env: { WHERE: '${REGION}' } } } },
  });
  await using host = startHost(sandbox, {
    forCommand: true,
    env: { ...FROM_A_DOCK, OTHER_KEY: 'never-passed-on' },
  });
  await host.trust();

  const { env, argv, cwd } = await about(host, 'a');
  expect([env.WHERE, env.HOME, cwd]).toEqual(['north', sandbox.home, sandbox.workspace]);
  expect(argv.slice(3)).toEqual(awkward);
  for (const withheld of ['REGION', 'UNRELATED_KEY', 'OTHER_KEY', 'SOURCEBAY_HOME'])
    expect(env).not.toHaveProperty(withheld);
});

test('a profile that hangs holds up no status, is given up on, and is ended', async () => {
  await using sandbox = new Sandbox({ '../.bash_profile': 'echo $$ > "$HOME/shell"; exec sleep 600\n' });
  sandbox.write({ '.mcp.json': { mcpServers: { a: stdioServer(sandbox).entry } } });
  await using host = startHost(sandbox, { env: FROM_A_DOCK });
  await host.trust();
  await host.request('status.open', { ...host.session, isNew: true });
  expect((await host.row('a'))?.state).toBe('pending');

  expect(await loginEnvironment(host.core.env)).toBe(host.core.env);
  await expect.poll(async () => (await host.row('a'))?.state).toBe('connected');
  expect(isRunning(Number(sandbox.read('../shell')))).toBe(false);
});

test('a personal server runs in its own folder, not in the open project', async () => {
  await using sandbox = new Sandbox();
  const folder = path.join(sandbox.dataFolder, 'sources/mine');
  const mcp = { transport: 'stdio', ...stdioServer(sandbox).entry };
  sandbox.write({
    [path.join(folder, 'config.json')]: { name: 'mine', slug: 'mine', type: 'mcp', enabled: true, mcp },
  });
  await using host = startHost(sandbox, { forCommand: true });
  const ref = { workspace: sandbox.workspace, source: 'mine' };
  await host.request('trust.grant', {
    ...ref,
    fingerprint: (await host.request('trust.approval', ref)).fingerprint,
  });
  expect((await about(host, 'mine')).cwd).toBe(folder);
});

test('listing saved tools loads no MCP client, and a first connect does', async () => {
  await using sandbox = new Sandbox({
    'spy.cjs': `const holdsClient = (file) => require('fs').readFileSync(file, 'utf8').includes('modelcontextprotocol/client' + 'Info');
      process.on('exit', () => Object.keys(require.cache).some(holdsClient) && console.error('client loaded'));`,
  });
  sandbox.write({ '.mcp.json': { mcpServers: { a: stdioServer(sandbox).entry } } });
  await sandbox.cli(['trust']);
  const env = { NODE_OPTIONS: '--require ./spy.cjs' };
  expect((await sandbox.cli(['tools', 'call', 'mcp__a__echo'], { env })).stderr).toContain('client loaded');
  const listed = await sandbox.cli(['tools', 'list'], { env });
  expect(listed).toMatchObject({ stdout: expect.stringContaining('mcp__a__echo'), stderr: '' });
});
