// What the benchmarks of every interface are run on: servers, a model, and a home that knows them.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';
import { startHost } from '../../support/host.ts';
import { startModelEndpoint } from '../../support/model-endpoint.ts';
import { realTools } from '../../support/real-tools.ts';
import { projectRoot, type Files } from '../../support/sandbox.ts';
import type { Setup } from '../peers/contender.ts';
import { arena, referenceServers } from '../peers/field.ts';

type Servers = Setup['servers'];

const REFERENCE = ['everything', 'filesystem', 'memory'];
const folder = path.join(projectRoot, '.runtime/bench/light');
const program = path.join(folder, 'server.cjs');
await build({
  input: path.join(import.meta.dirname, 'light-server.ts'),
  platform: 'node',
  output: { file: program, format: 'cjs' },
});
const lists = Map.groupBy(await realTools(), ({ source }) => source);
for (const [kind, tools] of lists) {
  const listed = tools.map(({ tool, description, inputSchema }) => ({
    name: tool,
    description,
    inputSchema,
  }));
  writeFileSync(path.join(folder, `${kind}.json`), JSON.stringify(listed));
}

/** It has the tools `echo` and `big`. Like every light server, it hangs if the workspace has a file `hang`. */
export const lab = { command: process.execPath, args: [program] };

/** Light servers with the tool lists of published ones, in turn: `everything0`, `filesystem1`… */
export function lightServers(count: number, kinds = REFERENCE): Servers {
  const entries = Array.from({ length: count }, (_, index) => {
    const kind = kinds[index % kinds.length];
    return [`${kind}${index}`, { ...lab, args: [program, path.join(folder, `${kind}.json`)] }];
  });
  return Object.fromEntries(entries);
}

/** The 149 tools of seven published servers, this many times. */
export const publishedServers = (copies: number) => lightServers(lists.size * copies, [...lists.keys()]);

/** Twelve reference servers, and light ones beyond those: 120 real ones take half a minute to start. */
export const usualServers = (scale: number) => ({ ...lightServers(12 * scale), ...referenceServers(12) });

/** A home that has seen these servers, with a scripted model, and no approval needed for `allowed`. */
export async function openScene(
  servers: Servers,
  { allowed = {} as Record<string, string[]>, files = {} as Files, contextWindow = 200_000 } = {},
) {
  await using stack = new AsyncDisposableStack();
  const model = stack.use(await startModelEndpoint({ otherwise: { text: 'Done' } }));
  const home = stack.use(await arena(servers));
  home.write(files);
  await using host = startHost(home, { forCommand: true });
  await host.request('models.save', { ...model.provider(), models: [{ id: 'test-model', contextWindow }] });
  const { tools, unavailable } = await host.core.openToolbox(host.session).list(new AbortController().signal);
  if (unavailable.length > 0) throw new Error(JSON.stringify(unavailable));
  for (const [source, names] of Object.entries(allowed))
    await host.request('tools.set', { ...host.session, source, tools: names, noApproval: true });
  const { declared } = await host.request('status.get', host.session);
  const parts = stack.move();
  return {
    home,
    model,
    sources: declared,
    tools: tools.filter(({ name }) => name.startsWith('mcp__') && !name.startsWith('mcp__workspace__')),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}

export type Scene = Awaited<ReturnType<typeof openScene>>;

/** Comparable between processes. */
export const epoch = (at = performance.now()) => performance.timeOrigin + at;

/** The processes under `root`, itself first. Those of Chromium, which draw the page, are marked. */
export function processesUnder(root: number) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => {
      const [pid, parent, kilobytes] = line.trim().split(/\s+/, 3).map(Number);
      return { pid, parent, megabytes: kilobytes / 1024, draws: line.includes(' --type=') };
    });
  const tree = rows.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...rows.filter(({ parent }) => parent === pid));
  return tree;
}
