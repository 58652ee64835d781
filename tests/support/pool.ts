import { randomUUID } from 'node:crypto';
import type { Clock } from '../../src/base/clock.ts';
import { digest } from '../../src/base/digest.ts';
import { Redactor } from '../../src/base/redaction.ts';
import { createNetwork } from '../../src/net/network.ts';
import { McpClientPool } from '../../src/pool/pool.ts';
import type { CallOptions, RawResult, Want } from '../../src/pool/types.ts';
import type { ConnectionPlan } from '../../src/servers/plan.ts';
import type { Sandbox } from './sandbox.ts';
import { SteppedClock } from './stepped-clock.ts';

export type Entry =
  | { command: string; args: string[]; env?: Record<string, string> }
  | { url: string; transports?: ('http' | 'sse')[]; headers?: Record<string, string> };

const textOf = (result: RawResult) => (result.content as { text: string }[])[0].text;

/** A pool by itself, by default on a clock that the test steps. Use it with `await using`, after the sandbox. */
export function startPool(sandbox: Sandbox, { time }: { time?: Clock } = {}) {
  const clock = new SteppedClock();
  const redactor = new Redactor();
  const network = createNetwork({ env: sandbox.env });
  const pool = new McpClientPool({
    dataFolder: sandbox.dataFolder,
    clock: time ?? clock,
    random: () => 1,
    redactor,
  });
  const newSession = () => ({ workspace: sandbox.workspace, sessionId: randomUUID() as string });
  const session = newSession();

  const launchOf = (entry: Entry): ConnectionPlan['launch'] =>
    'url' in entry
      ? {
          kind: 'remote',
          url: entry.url,
          transports: entry.transports ?? ['http'],
          headers: entry.headers ?? {},
          exchange: network.exchange,
          probe: network.exchange,
        }
      : { kind: 'stdio', env: {}, ...entry, cwd: sandbox.workspace, environment: async () => sandbox.env };

  function want(name: string, entry: Entry, options: Partial<Want> = {}): Want {
    const launch = launchOf(entry);
    const signature = digest(launch);
    const plan = { signature, identity: signature, startupTimeoutMs: 30_000, toolTimeoutMs: 60_000, launch };
    const revalidate = async () => undefined;
    return {
      name,
      plan,
      perSession: false,
      keepRunning: false,
      retries: true,
      start: 'if-unseen',
      revalidate,
      ...options,
    };
  }

  const view = (name: string, of = session) => pool.view(of, name);
  async function settled(name: string, of = session) {
    await pool.settled(of, name, Infinity);
    return view(name, of);
  }

  return {
    pool,
    clock,
    redactor,
    session,
    newSession,
    want,
    view,
    settled,
    /** Makes this the session's one source, and waits for the outcome of its start. */
    connect(name: string, entry: Entry, options?: Partial<Want>) {
      pool.sync(session, [want(name, entry, options)]);
      return settled(name);
    },
    call: async (
      name: string,
      tool: string,
      input = {},
      options: CallOptions & { of?: typeof session } = {},
    ) => textOf(await pool.callTool(options.of ?? session, name, tool, input, options)),
    log: (name: string) => pool.log(sandbox.workspace, name).after(0),
    async [Symbol.asyncDispose]() {
      await pool.dispose();
      await network.dispose();
    },
  };
}

export type TestPool = ReturnType<typeof startPool>;
