// The search as each interface offers it. tool-search.bench.ts scores the ranking alone.
import { readRequests } from '../support/search-requests.ts';
import { interleave, median, ratio, timed, withUnit, type Benchmark, type Finding } from './harness.ts';
import { CHATS, openChat } from './interfaces/chat.ts';
import { runCommand } from './interfaces/command.ts';
import { openGateway } from './interfaces/gateway.ts';
import { gitHubSource } from './interfaces/github.ts';
import { openScene, publishedServers, type Scene } from './interfaces/scene.ts';

type Requests = ReturnType<typeof readRequests>;

/** The names of the first five tools for each request. */
type Found = string[][];

async function foundInChat(
  through: (typeof CHATS)[number],
  scene: Scene,
  requests: Requests,
): Promise<Found> {
  await using chat = await openChat(through, scene);
  const calls = requests.map(({ request }) => ({ name: 'tool_search', arguments: { query: request } }));
  const [, { results }] = (await chat.say({ calls })).requests;
  return results.map((text) => [...text.matchAll(/^Loaded (\S+):/gm)].map(([, name]) => name));
}

async function throughGateway({ home }: Scene, requests: Requests) {
  await using gateway = await openGateway(home, '--search');
  const [found, times]: [Found, number[]] = [[], []];
  for (const { request: query } of requests) {
    let text = '';
    times.push(await timed(async () => (text = await gateway.call('search_tools', { query }))));
    found.push(
      text.startsWith('[') ? JSON.parse(text).map(({ name }: { name: string }) => `mcp__${name}`) : [],
    );
  }
  return { found, ms: median(times) };
}

export default (async ({ scale, rounds }) => {
  // Copies of a tool would fill the top five, so the larger set is GitHub's API instead.
  const requests = readRequests(scale > 1 ? 'large-report' : 'report');
  await using scene = await openScene(publishedServers(1), { files: scale > 1 ? gitHubSource() : {} });
  const toolOf = new Map(scene.tools.map(({ name, tool }) => [name, tool]));
  function scored(through: Finding['through'], found: Found): Finding {
    const hits = requests.filter(({ right }, at) =>
      found[at].some((name) => right.includes(toolOf.get(name) ?? '')),
    );
    return {
      through,
      what: 'Top five, held-out requests',
      value: (100 * hits.length) / requests.length,
      unit: '%',
      atLeast: 95,
      detail: `${hits.length} of ${requests.length} requests, over ${withUnit(scene.tools.length, 'tools')}`,
    };
  }
  const findings: Finding[] = [];
  for (const through of CHATS) findings.push(scored(through, await foundInChat(through, scene, requests)));
  const { found, ms } = await throughGateway(scene, requests);
  const run =
    (...args: string[]) =>
    async () =>
      (await runCommand(scene.home, 'tools', ...args)).ms;
  const figures = await interleave(rounds, { search: run('search', 'rename a file'), list: run('list') }, 5);
  findings.push(
    scored('gateway', found),
    { through: 'gateway', what: 'A search', value: ms, unit: 'ms' },
    { through: 'command', what: 'A search, against a list', ...ratio(figures, 'search', 'list') },
  );
  return findings.map((finding) => ({ topic: 'tool-search', ...finding }));
}) satisfies Benchmark;
