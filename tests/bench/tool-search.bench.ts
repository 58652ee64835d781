import path from 'node:path';
import { rankTools } from '../../src/agent/tool-ranking.ts';
import type { ProxyTool } from '../../src/agent/toolbox.ts';
import { extraPackages } from '../support/extra-packages.ts';
import { otherTools } from '../support/other-tools.ts';
import { realTools } from '../support/real-tools.ts';
import { placesOf, readRequests, type RequestSet } from '../support/search-requests.ts';
import { type Benchmark, type Finding, repeat, rounded, timed } from './harness.ts';

async function githubOperations(): Promise<ProxyTool[]> {
  const { loadTools } = await import('./openapi.bench.ts');
  const modules = await extraPackages('@octokit/openapi@24.0.0');
  const { tools } = await loadTools(path.join(modules, '@octokit/openapi/generated/api.github.com.json'));
  return tools.map((tool) => ({ ...tool, source: 'github-api' }));
}

function topFive(what: string, tools: ProxyTool[], set: RequestSet, atLeast?: number): Finding {
  const places = placesOf(tools, set);
  const within = (last: number) => places.filter((place) => place <= last).length;
  // A search loads five tools and names ten more.
  const others = `first for ${within(1)}, among the 15 named for ${within(15)}`;
  return {
    what,
    value: (100 * within(5)) / places.length,
    unit: '%',
    atLeast,
    detail: `${within(5)} of ${places.length} requests over ${rounded(tools.length)} tools; ${others}`,
  };
}

async function speed(tools: ProxyTool[], rounds: number): Promise<Finding[]> {
  const requests = readRequests('tuning').slice(0, 50);
  const { first, later } = await repeat(rounds, async () => {
    const unindexed = [...tools];
    const search = ({ request }: (typeof requests)[number]) => rankTools(unindexed, request);
    return {
      first: await timed(() => search(requests[0])),
      later: (await timed(() => requests.map(search))) / requests.length,
    };
  });
  const detail = `${rounded(tools.length)} tools, in a process that has searched before`;
  return [
    { what: 'First search of a list, with its indexing', value: first, unit: 'ms', detail },
    { what: 'A later search', value: later, unit: 'ms', detail },
  ];
}

export default (async ({ scale, rounds }) => {
  const isLarge = scale > 1;
  const tools = [...(await realTools()), ...(isLarge ? await githubOperations() : [])];
  const prefix = isLarge ? 'large-' : '';
  return [
    topFive('Top five, held-out requests', tools, `${prefix}report`, 95),
    topFive('Top five, requests tuned to', tools, `${prefix}tuning`),
    ...(isLarge
      ? []
      : [topFive('Top five, held out, ten other servers', await otherTools(), 'others-report')]),
    ...(await speed(tools, rounds)),
  ];
}) satisfies Benchmark;
