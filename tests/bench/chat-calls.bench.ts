// A call as a chat makes it: from one model request to the next, with gate, guard, log and page between them.
import { MODEL_ID, MODEL_KEY } from '../support/model-endpoint.ts';
import { forEach, median, race, ratio, timed, type Benchmark, type Finding } from './harness.ts';
import { CHATS, openChat } from './interfaces/chat.ts';
import { openPipe } from './interfaces/gateway.ts';
import { PAGES } from './interfaces/page.ts';
import { lab, lightServers, openScene, type Scene } from './interfaces/scene.ts';
import { largeResults } from './large-results.ts';

const STEPS = 20;

type Chat = Pick<Awaited<ReturnType<typeof openChat>>, 'say'>;

/** The floor: a loop that asks the model, makes the call over a bare pipe, and keeps nothing. */
async function bareLoop({ home, model }: Scene) {
  const pipe = await openPipe(home, lab.args);
  const ask = () =>
    fetch(`${model.baseUrl()}/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${MODEL_KEY}` },
      body: JSON.stringify({ model: MODEL_ID, stream: true, messages: [{ role: 'user', content: 'Go on' }] }),
    }).then((response) => response.text());
  return {
    ...pipe,
    async steps(count: number, tool: string, input: object) {
      const times = [];
      while (times.length < count) times.push(await timed(() => ask().then(() => pipe.call(tool, input))));
      return { ms: median(times), stallMs: 0 };
    },
  };
}

/** The first step of a turn, in which a command starts its server, is left out. */
async function stepsIn(chat: Chat, count: number, tool: string, input: object) {
  const calling = (name: string, input = {}) => ({
    calls: [{ name: `mcp__lab__${name}`, arguments: input }],
  });
  const { requests, stallMs } = await chat.say(calling('echo'), ...Array(count).fill(calling(tool, input)));
  const [result] = requests[count + 1].results;
  if (result !== 'echo' && !result.includes('Saved to')) throw new Error(result);
  return { ms: median(requests.slice(2).map(({ at }, step) => at - requests[step + 1].at)), stallMs };
}

export default (async ({ scale, rounds }) => {
  await using scene = await openScene(
    { ...lightServers(12 * scale - 1), lab },
    { allowed: { lab: ['echo', 'big'] } },
  );
  await using stack = new AsyncDisposableStack();
  const floor = stack.use(await bareLoop(scene));
  const chats = {} as Record<(typeof CHATS)[number], Chat>;
  for (const through of CHATS) chats[through] = stack.use(await openChat(through, scene));
  const field = (...steps: Parameters<typeof floor.steps>) => ({
    floor: () => floor.steps(...steps),
    ...forEach(CHATS, (through) => () => stepsIn(chats[through], ...steps)),
  });

  await race(1, field(STEPS, 'echo', {}));
  const { ms } = await race(rounds, field(STEPS, 'echo', {}), 10);
  const findings: Finding[] = CHATS.map((through) => ({
    topic: 'calls',
    through,
    what: 'A step of a chat, against a bare loop',
    ...ratio(ms, through, 'floor'),
  }));
  for (const { name, input } of largeResults(scale)) {
    const { ms, stallMs } = await race(rounds, field(1, 'big', input), 24);
    const topic = 'large-results';
    for (const through of CHATS)
      findings.push({
        topic,
        through,
        what: `${name}, against a bare loop`,
        atMost: 2,
        ...ratio(ms, through, 'floor'),
      });
    for (const through of PAGES) {
      const what = `${name}, the page's longest stall`;
      findings.push({ topic, through, what, value: stallMs[through], unit: 'ms', atMost: 50 });
    }
  }
  return findings;
}) satisfies Benchmark;
