import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { HostClient } from '../../src/contract/index.ts';
import { requestOver } from '../../src/contract/link.ts';
import { SocketLink, type SocketLinkOptions } from '../../src/contract/socket-link.ts';
import { tokenInLink } from '../../src/contract/socket.ts';
import { cliPath, type Sandbox } from './sandbox.ts';

export function socketClient(options: SocketLinkOptions) {
  const link = new SocketLink(options);
  const client: HostClient = {
    request: (name, input) => requestOver(link, name, input),
    subscribe: (listener) => link.subscribe((notice) => notice.kind === 'event' && listener(notice.event)),
  };
  return { ...client, link, [Symbol.dispose]: () => link.close() };
}

/** `sourcebay serve` in the sandbox's workspace. Use it with `await using`. */
export async function startServe(
  sandbox: Sandbox,
  { command = [process.execPath, cliPath], env = {} as Record<string, string> } = {},
) {
  const child = spawn(command[0], [...command.slice(1), 'serve', '--port', '0'], {
    cwd: sandbox.workspace,
    env: { ...sandbox.env, ...env },
  });
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const exited = once(child, 'exit');
  const [printed] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(() => Promise.reject(new Error(`serve ended: ${stderr}`))),
  ]);
  const address = new URL(printed).origin;
  const token = tokenInLink(printed) ?? env.SOURCEBAY_TOKEN;
  const client = socketClient({ address, token });
  return {
    pid: child.pid as number,
    printed: printed as string,
    address,
    token,
    client,
    async [Symbol.asyncDispose]() {
      client.link.close();
      child.kill();
      await exited;
    },
  };
}

/** A tunnel to a loopback server, as SSH would make, that a test can cut and mend. */
export async function startTunnel(target: string) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(new URL(target).port), '127.0.0.1');
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one);
      one.on('error', () => undefined).on('close', () => sockets.delete(one) && other.end());
      one.pipe(other);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    mend: () => void (isCut = false),
    [Symbol.dispose]() {
      cut();
      server.close();
    },
  };
}
