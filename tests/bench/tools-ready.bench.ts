import { interleave, ratio, repeat, timed, type Benchmark, type Finding } from './harness.ts';
import { listTools } from './interfaces/command.ts';
import { startAndList } from './interfaces/gateway.ts';
import { openPage, PAGES, type Page } from './interfaces/page.ts';
import { lightServers, openScene, type Scene } from './interfaces/scene.ts';
import { enter } from './peers/field.ts';

/** The only peer that starts no server, and so the best by far. */
const PEER = 'Mastra with a saved list';

/** A command and a gateway are started for the occasion, so the peer too is timed from the start of its process. */
async function fromProcessStart({ home, tools }: Scene, rounds: number): Promise<Finding[]> {
  async function peer() {
    await using stack = new AsyncDisposableStack();
    return await timed(async () => stack.use(await enter(PEER, home)).order('openSession'));
  }
  const contenders = {
    command: () => listTools(home, tools.length),
    gateway: () => startAndList(home, tools.length),
    [PEER]: peer,
  };
  await interleave(1, contenders);
  // From here on, a server that was started would never answer.
  home.write({ hang: '' });
  const figures = await interleave(rounds, contenders, 12);
  return (['command', 'gateway'] as const).map((through) => ({
    through,
    what: 'Start to every tool, against the best peer',
    atMost: 0.5,
    ...ratio(figures, through, PEER),
  }));
}

/** No peer has a page, and tools are of no use before one can type. */
async function inPage(through: Page, { home, sources }: Scene, rounds: number): Promise<Finding[]> {
  async function load() {
    await using page = await openPage(through, home, sources);
    const { chip, composer } = page.loaded;
    return { 'full chip': chip, composer, 'new chat': await page.step('newChat', sources) };
  }
  await load();
  const figures = await repeat(rounds, load, 8);
  return [
    {
      through,
      what: 'Load to a full chip, against a usable composer',
      ...ratio(figures, 'full chip', 'composer'),
    },
    { through, what: 'New chat to a full chip', value: figures['new chat'], unit: 'ms' },
  ];
}

export default (async ({ scale, rounds }) => {
  await using scene = await openScene(lightServers(12 * scale));
  const findings = await fromProcessStart(scene, rounds);
  for (const through of PAGES) findings.push(...(await inPage(through, scene, rounds)));
  return findings.map((finding) => ({ topic: 'standby', ...finding }));
}) satisfies Benchmark;
