// Each contender runs in a process of its own, which does what the benchmark's messages say.
import { keepCompiledCode } from '../../../src/base/compile-cache.ts';
import { median, timed } from '../harness.ts';
import type { Contender, Setup } from './contender.ts';

const ENTRANTS = {
  async Sourcebay() {
    keepCompiledCode();
    return (await import('./sourcebay.ts')).sourcebay;
  },
  floor: async () => (await import('./floor.ts')).floor,
  'bare client': async () => (await import('./others.ts')).bareClient,
  'mcp-hub': async () => (await import('./others.ts')).mcpHub,
  Mastra: async () => (await import('./others.ts')).mastra,
  'Mastra with a saved list': async () => (await import('./others.ts')).mastraSaved,
  LangChain: async () => (await import('./others.ts')).langchain,
};
export type EntrantName = keyof typeof ENTRANTS;

let contender: Contender;

const orders = {
  async load(name: EntrantName, setup: Setup) {
    contender = await (await ENTRANTS[name]())(setup);
  },
  async openSession() {
    let tools = 0;
    const ms = await timed(async () => (tools = await contender.openSession()));
    return { ms, tools };
  },
  /** The median time of a call, and the longest that the event loop stood still. */
  async calls(count: number, ...call: Parameters<Contender['call']>) {
    const times = [];
    let [tick, stallMs] = [performance.now(), 0];
    const beat = () => {
      stallMs = Math.max(stallMs, performance.now() - tick);
      tick = performance.now();
    };
    const pulse = setInterval(beat, 1);
    try {
      while (times.length < count) times.push(await timed(() => contender.call(...call)));
    } finally {
      clearInterval(pulse);
    }
    beat();
    return { ms: median(times), stallMs };
  },
  async close() {
    await contender.close();
    process.exit();
  },
};
export type Orders = typeof orders;

process.on('message', ([name, ...args]: [keyof Orders, ...never[]]) => {
  Reflect.apply(orders[name], undefined, args).then(
    (value: unknown) => process.send?.({ value }),
    (error: Error) => process.send?.({ error: error.stack }),
  );
});
