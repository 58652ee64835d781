import { execFileSync } from 'node:child_process';
import { cliPath, Sandbox } from '../support/sandbox.ts';
import { type Benchmark, interleave, ratio, timed } from './harness.ts';

const benchmark: Benchmark = async ({ scale, rounds }) => {
  const names = (prefix: string) => Array.from({ length: 4 * scale }, (_, index) => prefix + index);
  const table = (prefix: string) =>
    Object.fromEntries(
      names(prefix).map((name) => [name, { command: 'npx', args: ['-y', name], env: { TOKEN: '${TOKEN}' } }]),
    );
  await using sandbox = new Sandbox({
    '.mcp.json': { mcpServers: table('root') },
    '.vscode/mcp.json': { servers: table('vscode') },
    '.codex/config.toml': names('codex')
      .map((name) => `[mcp_servers.${name}]\ncommand = "npx"\n`)
      .join('\n'),
  });
  const run = (...args: string[]) =>
    timed(() => execFileSync(process.execPath, args, { cwd: sandbox.workspace, env: sandbox.env }));
  // A user's data folder has settings in it, and the command has been run before.
  await sandbox.cli(['trust']);
  await run(cliPath, 'sources', 'list');
  const figures = await interleave(rounds * 3, {
    'sources list': () => run(cliPath, 'sources', 'list'),
    'node -e 0': () => run('-e', '0'),
  });
  const what = 'Against an empty Node process';
  return [{ through: 'command', what, atMost: 3, ...ratio(figures, 'sources list', 'node -e 0') }];
};

export default benchmark;
