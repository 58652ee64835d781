import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { build } from 'rolldown';
import { nodeBundle } from '../../../scripts/bundles.ts';
import { GuardedGroups } from '../../../src/servers/stdio/reaper.ts';
import { openSettings } from '../../../src/settings/settings.ts';
import { extraPackages } from '../../support/extra-packages.ts';
import { projectRoot, realServer, Sandbox } from '../../support/sandbox.ts';
import type { Setup } from './contender.ts';
import { installMcpHub } from './mcp-hub.ts';
import type { EntrantName, Orders } from './runner.ts';

export const PEERS = ['mcp-hub', 'Mastra', 'LangChain'] as const;
const KINDS = ['everything', 'filesystem', 'memory'] as const;
const outdir = path.join(projectRoot, '.runtime/bench/runner');

const modules = {
  hub: await installMcpHub(),
  libraries: await extraPackages(
    '@mastra/mcp@2.11.0',
    '@mastra/core@1.85.0',
    '@langchain/mcp-adapters@2.0.3',
    '@langchain/core@1.5.7',
    '@langchain/langgraph@1.8.2',
  ),
};
// Bundled as the app is, so that nobody's memory includes a TypeScript loader.
await build({
  ...nodeBundle,
  input: path.join(import.meta.dirname, 'runner.ts'),
  output: { ...nodeBundle.output, dir: outdir, cleanDir: true },
});

/** The three reference servers in turn: `everything0`, `filesystem1`, `memory2`, `everything3`… */
export function referenceServers(count: number): Setup['servers'] {
  const entries = Array.from({ length: count }, (_, index) => {
    const kind = KINDS[index % KINDS.length];
    return [
      `${kind}${index}`,
      { command: process.execPath, args: [realServer(kind), ...(kind === 'filesystem' ? ['.'] : [])] },
    ];
  });
  return Object.fromEntries(entries);
}

/** What memory is weighed after: this many sessions, and these calls to the reference servers. */
export const SESSIONS = 5;
export const USES = [
  ['everything0', 'echo', { message: 'hi' }],
  ['filesystem1', 'list_allowed_directories', {}],
  ['memory2', 'read_graph', {}],
] as const;

/** A trusted workspace that declares `servers`. */
export async function arena(servers: Setup['servers']) {
  const sandbox = new Sandbox({ '.mcp.json': { mcpServers: servers } });
  await openSettings(sandbox.dataFolder).update((draft) => {
    draft.trustedWorkspaces.push(sandbox.workspace);
  });
  return Object.assign(sandbox, { servers });
}

function processTree(root: number) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set(rows.filter(([pid]) => pid === root));
  for (const [pid] of tree) rows.filter(([, parent]) => parent === pid).forEach((row) => tree.add(row));
  return [...tree].map(([pid, , kilobytes]) => ({ pid, megabytes: kilobytes / 1024 }));
}

/** Starts a contender's process, with its code loaded and no server running. Use it with `await using`. */
export async function enter(
  name: EntrantName,
  { home, workspace, env, servers }: Awaited<ReturnType<typeof arena>>,
  options: Pick<Setup, 'connect' | 'preload' | 'conforming'> = {},
) {
  const child = fork(path.join(outdir, 'runner.js'), {
    cwd: workspace,
    env: { ...env, MASTRA_TELEMETRY_DISABLED: '1', LANGSMITH_TRACING: 'false' },
    execArgv: [],
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const pid = child.pid as number;
  const group = new GuardedGroups(pid);
  const exited = once(child, 'exit').then(() => [{ error: 'its process ended' }]);
  async function order<Name extends keyof Orders>(what: Name, ...args: Parameters<Orders[Name]>) {
    child.send([what, ...args]);
    const [{ value, error }] = await Promise.race([once(child, 'message'), exited]);
    if (error) throw new Error(`${name}: ${error}`);
    return value as Awaited<ReturnType<Orders[Name]>>;
  }
  await order('load', name, { home, workspace, env, servers, modules, ...options });
  return {
    order,
    processes: () => processTree(pid),
    async [Symbol.asyncDispose]() {
      await order('close').catch(() => undefined);
      // Its own group, which holds whatever servers a peer has left behind.
      group.signal('SIGKILL');
      group.release();
      await exited;
    },
  };
}
