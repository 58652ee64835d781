import { forEach, interleave, ratio, type Benchmark } from './harness.ts';
import { openChat } from './interfaces/chat.ts';
import { openGateway } from './interfaces/gateway.ts';
import { PAGES, type Page } from './interfaces/page.ts';
import { openScene, processesUnder, usualServers } from './interfaces/scene.ts';
import { sum } from './peers/contender.ts';
import { enter, SESSIONS, USES } from './peers/field.ts';

/** As they come the peers start every server, and are within a twentieth of each other. */
const PEER = 'mcp-hub';

const total = (processes: { megabytes: number }[]) => sum(processes.map(({ megabytes }) => megabytes));

/** Host and servers. The page, which no peer has, is weighed with the launch. */
const weigh = (hostPid: number) => total(processesUnder(hostPid).filter(({ draws }) => !draws));

export default (async ({ scale, rounds }) => {
  const allowed = Object.fromEntries(USES.map(([source, tool]) => [source, [tool]]));
  await using scene = await openScene(usualServers(scale), { allowed });
  const calls = USES.map(([source, tool, input]) => ({ name: `mcp__${source}__${tool}`, arguments: input }));

  const inPage = (through: Page) => async () => {
    await using chat = await openChat(through, scene);
    for (let session = 0; session < SESSIONS; session++) await chat.say({ calls });
    return weigh(chat.page?.hostPid as number);
  };
  const contenders = {
    ...forEach(PAGES, inPage),
    // A client's sessions share its gateway.
    async gateway() {
      await using gateway = await openGateway(scene.home);
      for (let session = 0; session < SESSIONS; session++) {
        await gateway.list();
        for (const [source, tool, input] of USES) await gateway.call(`${source}__${tool}`, input);
      }
      return weigh(gateway.hostPid);
    },
    async [PEER]() {
      await using peer = await enter(PEER, scene.home);
      for (let session = 0; session < SESSIONS; session++) await peer.order('openSession');
      for (const [source, tool, input] of USES) await peer.order('calls', 1, source, tool, input);
      // The first process only asks the hub, as our client asks the gateway.
      return total(peer.processes().slice(1));
    },
  };
  const figures = await interleave(rounds, contenders, 20);
  return ([...PAGES, 'gateway'] as const).map((through) => ({
    through,
    what: `Five sessions, against ${PEER}`,
    atMost: 0.5,
    ...ratio(figures, through, PEER, 'MB'),
  }));
}) satisfies Benchmark;
