// Calls that other programs make: through the gateway, and with `tools call`.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { cliPath, realServer } from '../support/sandbox.ts';
import { interleave, median, ratio, timed, type Benchmark, type Finding } from './harness.ts';
import { runCommand } from './interfaces/command.ts';
import { openGateway, openPipe } from './interfaces/gateway.ts';
import { lab, lightServers, openScene, type Scene } from './interfaces/scene.ts';
import { largeResults } from './large-results.ts';
import { enter } from './peers/field.ts';
import { startMcpHub } from './peers/mcp-hub.ts';

const CALLS = 300;
const INPUT = { message: 'hello' };
const everything = { command: process.execPath, args: [realServer('everything')] };

/** The floor of a gateway, which has to read each message and write it again. */
const relayTo = (args: string[]) => [
  '-e',
  `const server = child_process.spawn(process.execPath, ${JSON.stringify(args)});
  process.stdin.pipe(server.stdin);
  readline.createInterface(server.stdout).on('line', (line) => console.log(JSON.stringify(JSON.parse(line))));`,
];

/** mcp-hub speaks only SSE, so here every contender has the SDK's client before it. */
async function smallCalls({ home }: Scene, rounds: number): Promise<Finding> {
  await using stack = new AsyncDisposableStack();
  const { workspace: cwd, env } = home;
  const stdio = (args: string[]) =>
    new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: 'ignore' });
  async function echoes(transport: Transport, name: string) {
    const client = stack.adopt(new Client({ name: 'bench', version: '1.0' }), (client) => client.close());
    await client.connect(transport);
    const echo = async () => {
      if ((await client.callTool({ name, arguments: INPUT })).isError) throw new Error(`${name} failed`);
    };
    return async () => {
      const samples: number[] = [];
      while (samples.length < CALLS) samples.push(await timed(echo));
      return median(samples);
    };
  }
  const hub = stack.use(await startMcpHub(home, { everything }));
  const contenders = {
    gateway: await echoes(stdio([cliPath, 'gateway']), 'everything__echo'),
    'mcp-hub': await echoes(new SSEClientTransport(new URL(`${hub.origin}/mcp`)), 'everything__echo'),
    relay: await echoes(stdio(relayTo(everything.args)), 'echo'),
    'no gateway': await echoes(stdio(everything.args), 'echo'),
  };
  await interleave(3, contenders);
  const figures = await interleave(4 * rounds, contenders, 12);
  return {
    topic: 'calls',
    through: 'gateway',
    what: 'Against mcp-hub',
    atMost: 0.5,
    ...ratio(figures, 'gateway', 'mcp-hub'),
  };
}

async function largeCalls({ home }: Scene, scale: number, rounds: number) {
  await using gateway = await openGateway(home);
  await using relay = await openPipe(home, relayTo(lab.args));
  await gateway.call('lab__echo');
  const findings: Finding[] = [];
  for (const { name, input } of largeResults(scale)) {
    const contenders = {
      gateway: () => timed(() => gateway.call('lab__big', input)),
      relay: () => timed(() => relay.call('big', input)),
    };
    const figures = await interleave(rounds, contenders, 8);
    const what = `${name}, against a bare relay`;
    findings.push({
      topic: 'large-results',
      through: 'gateway',
      what,
      atMost: 2,
      ...ratio(figures, 'gateway', 'relay'),
    });
  }
  return findings;
}

/** Each starts as a process, starts the server, makes one call and ends. */
async function singleCall({ home }: Scene, rounds: number): Promise<Finding> {
  const contenders = {
    command: async () =>
      (await runCommand(home, 'tools', 'call', 'mcp__everything__echo', JSON.stringify(INPUT))).ms,
    'bare client': () =>
      timed(async () => {
        await using client = await enter('bare client', home);
        await client.order('openSession');
        await client.order('calls', 1, 'everything', 'echo', INPUT);
      }),
  };
  await interleave(1, contenders);
  const figures = await interleave(rounds, contenders, 8);
  const what = 'Start, call and end, against the bare client';
  return {
    topic: 'calls',
    through: 'command',
    what,
    atMost: 1.25,
    ...ratio(figures, 'command', 'bare client'),
  };
}

export default (async ({ scale, rounds }) => {
  await using scene = await openScene({ everything, lab, ...lightServers(12 * scale - 2) });
  return [
    await smallCalls(scene, rounds),
    await singleCall(scene, rounds),
    ...(await largeCalls(scene, scale, rounds)),
  ];
}) satisfies Benchmark;
