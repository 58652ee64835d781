import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostClient } from '../../src/contract/index.ts';
import { startHost } from '../support/host.ts';
import { turnOf } from '../support/model-chat.ts';
import { interleave, ratio, timed, type Benchmark, type Finding } from './harness.ts';
import { CHATS, openChat } from './interfaces/chat.ts';
import { openGateway } from './interfaces/gateway.ts';
import { epoch, lightServers, openScene, type Scene } from './interfaces/scene.ts';

const HANGING = 'everything0';
const MESSAGES_A_ROUND = 16;
const TYPING_MS = 30;

/** Starts the source that hangs. A command would start it only to call it. */
async function startHanging({ request }: Pick<HostClient, 'request'>, { home, sources }: Scene) {
  const session = { workspace: home.workspace, sessionId: randomUUID() };
  await request('status.open', { ...session, isNew: true });
  if (sources > 0) await request('sources.connect', { ...session, source: HANGING });
}

/** Gives a function that sends the first message of a new chat, and times it until the model has the request. */
async function sender(stack: AsyncDisposableStack, through: 'host' | (typeof CHATS)[number], scene: Scene) {
  if (through !== 'host') {
    const chat = stack.use(await openChat(through, scene));
    if (chat.page) await startHanging(chat.page, scene);
    return () => chat.say().then(({ sentAt, requests }) => epoch(requests[0].at) - sentAt);
  }
  const host = stack.use(startHost(scene.home));
  await startHanging(host, scene);
  return async () => {
    const session = host.newSession();
    await host.request('status.open', { ...session, isNew: true });
    await sleep(TYPING_MS);
    const [sentAt, earlier] = [performance.now(), scene.model.requests.length];
    await turnOf(host, session, () => host.request('chat.send', { ...session, text: 'Go on' }));
    await host.request('status.close', session);
    return scene.model.requests[earlier].at - sentAt;
  };
}

/** A gateway sends nothing to a model, but its client may wait for a list before it does. */
async function listsOf({ home }: Scene, rounds: number): Promise<Finding> {
  await using calm = await openGateway(home);
  await using troubled = await openGateway(home);
  troubled.call(`${HANGING}__echo`).catch(() => undefined);
  const contenders = {
    'one hanging': () => timed(() => troubled.list()),
    'none hanging': () => timed(() => calm.list()),
  };
  await interleave(3, contenders);
  const figures = await interleave(rounds, contenders, 3);
  const what = 'A list with one hanging, against none hanging';
  return { through: 'gateway', what, atMost: 1.2, ...ratio(figures, 'one hanging', 'none hanging') };
}

export default (async ({ scale, rounds }) => {
  await using bare = await openScene({});
  await using crowded = await openScene(lightServers(20 * scale));
  crowded.home.write({ hang: '' });
  const findings: Finding[] = [];
  for (const through of ['host', ...CHATS] as const) {
    await using stack = new AsyncDisposableStack();
    const contenders = {
      'with sources': await sender(stack, through, crowded),
      'with none': await sender(stack, through, bare),
    };
    await interleave(1, contenders);
    const figures = await interleave(rounds * MESSAGES_A_ROUND, contenders, 20);
    const what = 'Known sources with one hanging, against none';
    findings.push({ through, what, atMost: 1.2, ...ratio(figures, 'with sources', 'with none') });
  }
  return [...findings, await listsOf(crowded, rounds * MESSAGES_A_ROUND)];
}) satisfies Benchmark;
