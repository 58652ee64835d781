import { httpServer } from '../support/mcp-servers.ts';
import { forEach, interleave, ratio, type Benchmark } from './harness.ts';
import type { Setup } from './peers/contender.ts';
import { arena, enter, PEERS, referenceServers } from './peers/field.ts';
import type { EntrantName } from './peers/runner.ts';

const LATENCY_MS = 150;
const KNOWN = 'Sourcebay, generation known';
const [ALL, ALL_KNOWN] = ['every request, bare', 'every request, bare, generation known'] as const;

/** From nothing to every tool, in a home that has never seen these servers unless `seen` says so. */
const firstConnect =
  (servers: Setup['servers'], seen = false, conforming?: Setup['conforming']) =>
  (name: EntrantName) =>
  async () => {
    await using home = await arena(servers);
    for (let run = seen ? 0 : 1; ; run++) {
      await using contender = await enter(name, home, { preload: true, connect: seen, conforming });
      const { ms, tools } = await contender.order('openSession');
      const complete = tools >= 9 * Object.keys(servers).length;
      if (!complete && name === 'Sourcebay') throw new Error(`${name} found only ${tools} tools`);
      if (run === 1) return complete ? ms : Infinity;
    }
  };

export default (async ({ scale, rounds }) => {
  await using stack = new AsyncDisposableStack();
  const stdio = referenceServers(12 * scale);
  const http: Setup['servers'] = {};
  for (let index = 0; index < 20 * scale; index++) {
    http[`remote${index}`] = { url: stack.use(await httpServer({ json: true, delayMs: LATENCY_MS })).url };
  }
  const remote = await interleave(
    rounds,
    {
      ...forEach(['Sourcebay', 'floor', ...PEERS] as const, firstConnect(http)),
      [KNOWN]: firstConnect(http, true)('Sourcebay'),
      [ALL]: firstConnect(http, false, 'unknown')('floor'),
      [ALL_KNOWN]: firstConnect(http, false, 'known')('floor'),
    },
    60,
  );
  // The gap to the floor is small beside the noise, so those two get most of the rounds.
  const local = {
    ...(await interleave(1, forEach(PEERS, firstConnect(stdio)))),
    ...(await interleave(2 * rounds, forEach(['Sourcebay', 'floor'] as const, firstConnect(stdio)), 100)),
  };
  return [
    { what: 'Stdio servers, against the floor', atMost: 1.05, ...ratio(local, 'Sourcebay', 'floor') },
    { what: 'HTTP servers, against the floor', atMost: 1.6, ...ratio(remote, 'Sourcebay', 'floor') },
    { what: 'The same, their generation known', atMost: 1.2, ...ratio(remote, KNOWN, 'floor') },
    { what: 'Every request made bare, against the floor', ...ratio(remote, ALL, 'floor') },
    { what: 'The same requests, their generation known', ...ratio(remote, ALL_KNOWN, 'floor') },
  ];
}) satisfies Benchmark;
