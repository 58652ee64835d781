import { forEach, median, race, ratio, type Benchmark, type Figures } from './harness.ts';
import { sum } from './peers/contender.ts';
import { arena, enter, PEERS, referenceServers, SESSIONS, USES } from './peers/field.ts';

const SAVED = 'Mastra with a saved list';

const against = (figures: Figures, peers: readonly string[], unit?: string) =>
  ratio(figures, 'Sourcebay', peers.toSorted((left, right) => figures[left] - figures[right])[0], unit);

export default (async ({ scale, rounds }) => {
  const count = 12 * scale;
  await using home = await arena(referenceServers(count));

  const fiveSessions = (name: Parameters<typeof enter>[0]) => async () => {
    await using contender = await enter(name, home);
    const sessions = [];
    while (sessions.length < SESSIONS) sessions.push(await contender.order('openSession'));
    const [first, ...later] = sessions;
    if (first.tools < 9 * count) throw new Error(`${name} found only ${first.tools} tools`);
    const started = contender.processes().length - 1;
    for (const [server, tool, input] of USES) await contender.order('calls', 1, server, tool, input);
    const megabytes = contender.processes().map((each) => each.megabytes);
    return {
      first: first.ms,
      later: median(later.map(({ ms }) => ms)),
      started,
      memory: sum(megabytes),
      servers: sum(megabytes.slice(1)),
    };
  };
  // These two start no server once they have seen it, so they can afford many rounds.
  const quick = forEach(['Sourcebay', SAVED] as const, fiveSessions);
  await race(2, quick);
  const seen = await race(3 * rounds, quick, 30);
  const unsaved = await race(rounds, forEach(PEERS, fiveSessions), 25);
  const all = (measure: keyof typeof seen) => ({ ...unsaved[measure], ...seen[measure] });

  const half = { atMost: 0.5 };
  return [
    { what: 'First session, against the best peer', ...half, ...against(all('first'), [...PEERS, SAVED]) },
    { what: 'Later session, against the best peer', ...half, ...against(all('later'), [...PEERS, SAVED]) },
    {
      what: 'Processes started for five sessions',
      ...against(all('started'), PEERS, ''),
      value: seen.started.Sourcebay,
      own: undefined,
      unit: '',
      atMost: 0,
    },
    {
      topic: 'memory',
      what: 'Five sessions, against the best peer',
      ...half,
      ...against(all('memory'), PEERS, 'MB'),
    },
    {
      topic: 'memory',
      what: 'Against Mastra with a saved list',
      ...against({ ...seen.memory, 'the three servers alone': seen.servers.Sourcebay }, [SAVED], 'MB'),
    },
  ];
}) satisfies Benchmark;
