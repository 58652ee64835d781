/** The sections of the report, in its order. */
export const TOPICS = {
  standby: 'Tools of sources seen before',
  send: 'From Send to the model request',
  connect: 'First connect',
  memory: 'Memory',
  calls: 'A call',
  'large-results': 'Large results',
  'tool-tokens': 'Tokens in the first request',
  'tool-search': 'Tool search',
  launch: 'Launch',
  'long-chat': 'Long chats',
  'sources-list': 'Listing sources',
  openapi: 'A large API description',
};
export type Topic = keyof typeof TOPICS;

export type Interface = 'host' | 'window' | 'web' | 'command' | 'gateway';

/** One line of the report. `value` is held to `atMost` or `atLeast`; with neither it only informs. */
export interface Finding {
  /** By default the name of the benchmark's file. */
  topic?: Topic;
  /** By default the host, called directly. */
  through?: Interface;
  /** A few words, the same at every scale: the report pairs the scales by them. */
  what: string;
  value: number;
  /** `×` for a ratio, else `ms`, `tokens`, `%`, `MB`… */
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** For a ratio, Sourcebay's own figure, such as `4 ms`. */
  own?: string;
  /** The figures behind it, such as `Sourcebay 4 ms, mcp-hub 290 ms, floor 2 ms`. */
  detail?: string;
}

export interface BenchOptions {
  /** 1 for the usual size, 10 for ten times it. */
  scale: number;
  rounds: number;
}

/** The default export of each `*.bench.ts` beside this file. */
export type Benchmark = (options: BenchOptions) => Promise<Finding[]>;

export const isMissed = ({ value, atMost = Infinity, atLeast = -Infinity }: Finding) =>
  !(value <= atMost && value >= atLeast);

export function median(values: number[]) {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const ROUNDS = Symbol('rounds');

/** A figure for each contender and, where they are medians, the number of rounds behind them. */
export type Figures<Name extends string = string> = Record<Name, number> & { [ROUNDS]?: number };

/**
 * Measures each contender once a round, in rotating order so that drift hits all alike, and gives the medians of
 * each measure. It begins no round that would end after `seconds`, but for the first.
 */
export async function race<Name extends string, Measure extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<Record<Measure, number>>>,
  seconds = Infinity,
) {
  const names = Object.keys(contenders) as Name[];
  const samples = names.map((): Record<Measure, number>[] => []);
  const start = performance.now();
  let done = 0;
  do {
    for (let turn = 0; turn < names.length; turn++) {
      const index = (done + turn) % names.length;
      samples[index].push(await contenders[names[index]]());
    }
  } while (++done < rounds && ((performance.now() - start) / done) * (done + 1) < seconds * 1000);
  const mediansOf = (measure: Measure) => ({
    ...Object.fromEntries(names.map((name, at) => [name, median(samples[at].map((each) => each[measure]))])),
    [ROUNDS]: done,
  });
  const measures = Object.keys(samples[0][0]) as Measure[];
  return Object.fromEntries(measures.map((each) => [each, mediansOf(each)])) as Record<
    Measure,
    Figures<Name>
  >;
}

/** A race with one measure. */
export async function interleave<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
  seconds?: number,
): Promise<Figures<Name>> {
  const names = Object.keys(contenders) as Name[];
  const measured = forEach(names, (name) => async () => ({ value: await contenders[name]() }));
  return (await race(rounds, measured, seconds)).value;
}

/** A race with one contender. */
export async function repeat<Measure extends string>(
  rounds: number,
  only: () => Promise<Record<Measure, number>>,
  seconds?: number,
): Promise<Figures<Measure>> {
  const measures = await race(rounds, { only }, seconds);
  const names = Object.keys(measures) as Measure[];
  return { ...forEach(names, (name) => measures[name].only), [ROUNDS]: measures[names[0]][ROUNDS] };
}

export const forEach = <Name extends string, Value>(names: readonly Name[], make: (name: Name) => Value) =>
  Object.fromEntries(names.map((name) => [name, make(name)])) as Record<Name, Value>;

export const rounded = (value: number) =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export const withUnit = (value: number, unit: string) =>
  Number.isFinite(value) ? `${rounded(value)}${/\w/.test(unit) ? ' ' : ''}${unit}` : 'fails';

export function targetOf({ atMost, atLeast, unit }: Finding) {
  if (atMost !== undefined) return `≤ ${withUnit(atMost, unit)}`;
  return atLeast === undefined ? '' : `≥ ${withUnit(atLeast, unit)}`;
}

export function describeFigures(figures: Figures, unit = 'ms') {
  const rounds = figures[ROUNDS];
  const each = Object.entries(figures).map(([name, value]) => `${name} ${withUnit(value, unit)}`);
  return each.join(', ') + (rounds ? ` (${rounds} ${rounds === 1 ? 'round' : 'rounds'})` : '');
}

/** The part of a finding that holds one contender against another. */
export const ratio = <Name extends string>(
  figures: Figures<Name>,
  ours: NoInfer<Name>,
  theirs: NoInfer<Name>,
  unit = 'ms',
) => ({
  value: figures[ours] / figures[theirs],
  unit: '×',
  own: withUnit(figures[ours], unit),
  detail: describeFigures(figures, unit),
});
