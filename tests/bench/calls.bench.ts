import { httpServer } from '../support/mcp-servers.ts';
import {
  describeFigures,
  forEach,
  interleave,
  race,
  ratio,
  type Benchmark,
  type Finding,
} from './harness.ts';
import { lab, lightServers } from './interfaces/scene.ts';
import { largeResults } from './large-results.ts';
import type { Setup } from './peers/contender.ts';
import { arena, enter, PEERS, referenceServers } from './peers/field.ts';

const WITHOUT_PEERS = ['Sourcebay', 'floor', 'bare client'] as const;
const NAMES = [...WITHOUT_PEERS, ...PEERS] as const;
type Name = (typeof NAMES)[number];
type Field = Record<Name, Awaited<ReturnType<typeof enter>>>;

async function connectAll(stack: AsyncDisposableStack, servers: Setup['servers'], names: readonly Name[]) {
  const home = stack.use(await arena(servers));
  const field = {} as Field;
  for (const name of names) {
    field[name] = stack.use(await enter(name, home));
    await field[name].order('openSession');
  }
  return field;
}

const namesIn = (field: Field) => Object.keys(field) as Name[];

async function smallCalls(field: Field, rounds: number, transport: string): Promise<Finding> {
  const echoes = (count: number) =>
    forEach(namesIn(field), (name) => async () => {
      return (await field[name].order('calls', count, 'everything0', 'echo', { message: 'hi' })).ms;
    });
  await interleave(1, echoes(500));
  const figures = await interleave(rounds * 4, echoes(100), 6);
  const what = `Over ${transport}, against the bare client`;
  return { what, atMost: 1.25, ...ratio(figures, 'Sourcebay', 'bare client') };
}

async function largeResult(
  field: Field,
  rounds: number,
  transport: string,
  { name, input }: ReturnType<typeof largeResults>[number],
): Promise<Finding[]> {
  const failure = { ms: Infinity, stallMs: Infinity };
  const failed = new Set<Name>();
  const fetchOne = (name: Name) => async () =>
    failed.has(name)
      ? failure
      : field[name].order('calls', 1, 'everything0', 'big', input).catch(() => (failed.add(name), failure));
  const { ms, stallMs } = await race(rounds, forEach(namesIn(field), fetchOne), 14);
  const topic = 'large-results';
  return [
    {
      topic,
      what: `${name} over ${transport}, against the floor`,
      atMost: 2,
      ...ratio(ms, 'Sourcebay', 'floor'),
    },
    {
      topic,
      what: `${name} over ${transport}, longest stall`,
      value: stallMs.Sourcebay,
      unit: 'ms',
      // Parsing is one task, and grows with the message.
      atMost: input.bytes <= 8e6 ? 50 : undefined,
      detail: describeFigures(stallMs),
    },
  ];
}

async function overStdio(scale: number, rounds: number) {
  await using stack = new AsyncDisposableStack();
  const echoing = await connectAll(stack, { ...lightServers(scale), ...referenceServers(1) }, NAMES);
  const findings = [await smallCalls(echoing, rounds, 'stdio')];
  // The peers refuse a result of that size, or take minutes over it.
  const field = await connectAll(stack, { everything0: lab }, scale === 1 ? NAMES : WITHOUT_PEERS);
  for (const size of largeResults(scale)) findings.push(...(await largeResult(field, rounds, 'stdio', size)));
  return findings;
}

async function overHttp(scale: number, rounds: number) {
  await using server = await httpServer();
  await using stack = new AsyncDisposableStack();
  const field = await connectAll(stack, { everything0: { url: server.url } }, WITHOUT_PEERS);
  const [large] = largeResults(scale);
  return [await smallCalls(field, rounds, 'HTTP'), ...(await largeResult(field, rounds, 'HTTP', large))];
}

export default (async ({ scale, rounds }) => [
  ...(await overStdio(scale, rounds)),
  ...(await overHttp(scale, rounds)),
]) satisfies Benchmark;
