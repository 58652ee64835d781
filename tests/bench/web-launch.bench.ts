import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback } from '../support/mcp-servers.ts';
import { startServe } from '../support/serve.ts';
import { race, ratio, type Benchmark } from './harness.ts';
import { startBrowser } from './interfaces/page.ts';
import { lightServers, openScene, processesUnder } from './interfaces/scene.ts';
import { sum } from './peers/contender.ts';

const IDLE_MS = 1000;

export default (async ({ scale, rounds }) => {
  await using scene = await openScene(lightServers(12 * scale));
  await using served = await startServe(scene.home);
  await using empty = await listenOnLoopback((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<!doctype html><textarea autofocus></textarea>'),
  );
  const load =
    (url: string, ...host: number[]) =>
    async () => {
      await using browser = await startBrowser(scene.home, url);
      const { origin, composer } = await browser.step('ready', 0);
      await sleep(IDLE_MS);
      const megabytes = sum([browser.pid, ...host].flatMap(processesUnder).map(({ megabytes }) => megabytes));
      return { launch: origin + composer - browser.startedAt, load: composer, megabytes };
    };
  const contenders = { Sourcebay: load(served.printed, served.pid), 'empty page': load(empty.origin) };
  await race(1, contenders);
  const figures = await race(rounds, contenders, 22);
  const against = (measure: keyof typeof figures, unit?: string) =>
    ({
      topic: 'launch',
      through: 'web',
      ...ratio(figures[measure], 'Sourcebay', 'empty page', unit),
    }) as const;
  return [
    { what: 'Browser start to composer, against an empty page', atMost: 1.3, ...against('launch') },
    { what: 'The load alone, against an empty page', ...against('load') },
    { what: 'Idle memory with the host, against an empty page', atMost: 1.5, ...against('megabytes', 'MB') },
  ];
}) satisfies Benchmark;
