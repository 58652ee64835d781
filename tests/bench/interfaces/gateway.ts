import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Message } from '../../fixtures/servers/script.ts';
import { cliPath, type Sandbox } from '../../support/sandbox.ts';

/** A client that costs next to nothing. The SDK's compiles each schema that it lists, and refuses over 10 MB. */
export async function openPipe({ env, workspace }: Sandbox, args: string[]) {
  const child = spawn(process.execPath, args, { env, cwd: workspace, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const heard = new EventEmitter();
  createInterface(child.stdout).on('line', (line) => {
    const message = JSON.parse(line);
    heard.emit(message.method ?? String(message.id), message);
  });
  const send = (message: Message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let lastId = 0;
  async function request(method: string, params = {}): Promise<Message> {
    send({ id: ++lastId, method, params });
    const [{ result, error }] = await once(heard, String(lastId));
    if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
    return result;
  }
  const clientInfo = { name: 'bench', version: '1' };
  await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  return {
    hostPid: child.pid as number,
    /** Lists again after each change, as a client would, until there are this many tools. */
    async list(expected = 0): Promise<Message[]> {
      for (;;) {
        const changed = new Promise((resolve) => heard.once('notifications/tools/list_changed', resolve));
        const { tools } = await request('tools/list');
        if (tools.length < expected) await changed;
        heard.removeAllListeners('notifications/tools/list_changed');
        if (tools.length >= expected) return tools;
      }
    },
    call: async (name: string, input: object = {}): Promise<string> =>
      (await request('tools/call', { name, arguments: input })).content[0].text,
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await exited;
    },
  };
}

/** `sourcebay gateway` in the sandbox's workspace. Use it with `await using`. */
export const openGateway = (sandbox: Sandbox, ...flags: string[]) =>
  openPipe(sandbox, [cliPath, 'gateway', ...flags]);

/** The time from the start of a gateway until it has listed this many tools. */
export async function startAndList(sandbox: Sandbox, expected: number) {
  const start = performance.now();
  await using gateway = await openGateway(sandbox);
  await gateway.list(expected);
  return performance.now() - start;
}
