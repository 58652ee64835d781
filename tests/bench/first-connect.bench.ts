import { httpServer } from '../support/mcp-servers.ts';
import { Sandbox } from '../support/sandbox.ts';
import { forEach, interleave, ratio, type Benchmark, type Finding } from './harness.ts';
import { listTools } from './interfaces/command.ts';
import { startAndList } from './interfaces/gateway.ts';
import { openPage, PAGES, type Page } from './interfaces/page.ts';
import { epoch, usualServers } from './interfaces/scene.ts';
import type { Setup } from './peers/contender.ts';
import { arena, enter } from './peers/field.ts';

const LATENCY_MS = 150;
const FROM_START = 'floor from its start';

/** Every contender gets a home that has never seen the servers. */
function contendersFor(servers: Setup['servers']) {
  let tools = 0;
  const floor = (fromStart: boolean) => async () => {
    await using home = await arena(servers);
    const start = performance.now();
    await using contender = await enter('floor', home);
    const session = await contender.order('openSession');
    tools = session.tools;
    return fromStart ? performance.now() - start : session.ms;
  };
  const started = (list: typeof listTools) => async () => {
    await using home = await arena(servers);
    return await list(home, tools);
  };
  /** From trusting the workspace until the chip counts every source. */
  const inPage = (through: Page) => async () => {
    await using home = new Sandbox({ '.mcp.json': { mcpServers: servers } });
    await using page = await openPage(through, home);
    await page.step('settle');
    const start = epoch();
    const [{ origin, chip }] = await Promise.all([
      page.step('ready', Object.keys(servers).length),
      page.request('trust.setWorkspace', { workspace: home.workspace, trusted: true }),
    ]);
    return origin + chip - start;
  };
  return {
    floor: floor(false),
    ...forEach(PAGES, inPage),
    [FROM_START]: floor(true),
    command: started(listTools),
    gateway: started(startAndList),
  };
}

export default (async ({ scale, rounds }) => {
  await using stack = new AsyncDisposableStack();
  const remote: Setup['servers'] = {};
  for (let index = 0; index < 20 * scale; index++)
    remote[`remote${index}`] = { url: stack.use(await httpServer({ json: true, delayMs: LATENCY_MS })).url };

  // A first run leaves compiled code, which is shared between homes.
  await interleave(1, contendersFor({ remote0: remote.remote0 }));

  const findings: Finding[] = [];
  for (const [kind, servers, atMost, seconds] of [
    ['HTTP', remote, 1.6, 50],
    ['Stdio', usualServers(scale), 1.05, 130],
  ] as const) {
    const figures = await interleave(rounds, contendersFor(servers), seconds);
    for (const through of [...PAGES, 'command', 'gateway'] as const) {
      const floor = through === 'window' || through === 'web' ? 'floor' : FROM_START;
      const what = `${kind} servers, against the floor`;
      findings.push({ topic: 'connect', through, what, atMost, ...ratio(figures, through, floor) });
    }
  }
  return findings;
}) satisfies Benchmark;
