import { spawn } from 'node:child_process';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { sum, type Entrant, type ServerEntry, type Setup } from './contender.ts';

type Reply = { result: { tools: unknown[] } };
type Line = {
  send(message: { id?: number; method: string; params?: object }): Promise<Reply | undefined>;
  close?(): void;
};

function pipe({ command, args }: Extract<ServerEntry, { command: string }>, { env, workspace }: Setup): Line {
  const child = spawn(command, args, { env, cwd: workspace, stdio: ['pipe', 'pipe', 'ignore'] });
  const waiting = new Map<number, (reply: Reply) => void>();
  let parts: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => {
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10)) {
      const message = JSON.parse(Buffer.concat([...parts, chunk.subarray(0, end)]).toString());
      [parts, chunk] = [[], chunk.subarray(end + 1)];
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
    }
    parts.push(chunk);
  });
  return {
    send: (message) =>
      new Promise((resolve) => {
        child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
        if (message.id === undefined) resolve(undefined);
        else waiting.set(message.id, resolve);
      }),
    close: () => child.kill(),
  };
}

function http(url: string, listens: boolean): Line {
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  return {
    async send(message) {
      const response = await new Promise<IncomingMessage>((resolve) =>
        httpRequest(url, { method: 'POST', headers }, resolve).end(
          JSON.stringify({ jsonrpc: '2.0', ...message }),
        ),
      );
      if (message.method === 'initialize')
        headers['mcp-session-id'] = String(response.headers['mcp-session-id']);
      if (listens && message.method === 'notifications/initialized')
        setImmediate(() => httpRequest(url, { headers }, (stream) => stream.resume()).end());
      const body = await text(response);
      return body ? JSON.parse(body.startsWith('data: ') ? body.slice(6) : body) : undefined;
    },
  };
}

/** The least that the protocol takes: a bare pipe or bare requests, with nothing checked. */
export const floor: Entrant = async (setup) => {
  const lines = new Map<string, Line>();
  let id = 0;
  async function toolsOf(name: string, entry: ServerEntry) {
    if (!lines.has(name)) {
      const line = 'url' in entry ? http(entry.url, setup.conforming !== undefined) : pipe(entry, setup);
      lines.set(name, line);
      const params = {
        protocolVersion: '2025-11-25',
        capabilities: {},
        clientInfo: { name: 'floor', version: '1' },
      };
      if (setup.conforming === 'unknown') await line.send({ id: id++, method: 'server/discover' });
      await line.send({ id: id++, method: 'initialize', params });
      await line.send({ method: 'notifications/initialized' });
    }
    return (await lines.get(name)?.send({ id: id++, method: 'tools/list' }))?.result.tools.length ?? 0;
  }
  return {
    openSession: async () =>
      sum(await Promise.all(Object.entries(setup.servers).map(([name, entry]) => toolsOf(name, entry)))),
    call: async (server, name, input) =>
      lines.get(server)?.send({ id: id++, method: 'tools/call', params: { name, arguments: input } }),
    close: async () => lines.forEach((line) => line.close?.()),
  };
};
