import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { sum, type Entrant, type Setup } from './contender.ts';
import { startMcpHub } from './mcp-hub.ts';

/** Imports a package as a program installed beside it would. */
function importPeer({ modules }: Setup, name: string) {
  const file = path.join(modules.libraries, `../${name.replace(/\W/g, '')}.mjs`);
  writeFileSync(file, `export * from '${name}';`);
  return createRequire(file)(file);
}

const mapServers = ({ servers }: Setup, change: (entry: Setup['servers'][string]) => object) =>
  Object.fromEntries(Object.entries(servers).map(([name, entry]) => [name, change(entry)]));

/** The SDK's client as it comes, on the first server. */
export const bareClient: Entrant = async ({ servers }) => {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  const client = new Client({ name: 'bare', version: '1' });
  return {
    async openSession() {
      const [entry] = Object.values(servers);
      await client.connect(
        'url' in entry
          ? new StreamableHTTPClientTransport(new URL(entry.url))
          : new StdioClientTransport({ ...entry, stderr: 'ignore' }),
      );
      return (await client.listTools()).tools.length;
    },
    call: (_server, name, input) => client.callTool({ name, arguments: input }),
    close: () => client.close(),
  };
};

/** Through its REST interface, which is quicker than its gateway. The first session includes its own start. */
export const mcpHub: Entrant = async (setup) => {
  let hub: Awaited<ReturnType<typeof startMcpHub>>;
  async function ask(route: string, body?: object) {
    const init = body && {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${hub.origin}/api/${route}`, init);
    if (!response.ok) throw new Error(await response.text());
    return response.json() as Promise<{ servers: { capabilities: { tools: unknown[] } }[] }>;
  }
  return {
    async openSession() {
      hub ??= await startMcpHub(setup, setup.servers, setup.modules.hub);
      return sum((await ask('servers')).servers.map(({ capabilities }) => capabilities.tools.length));
    },
    call: (server_name, tool, input) => ask('servers/tools', { server_name, tool, arguments: input }),
    close: async () => hub?.[Symbol.asyncDispose](),
  };
};

/** With `saved`, the application keeps the tool definitions in a file and hands them back, as its manual shows. */
const mastraWith =
  (saved: boolean): Entrant =>
  async (setup) => {
    const { MCPClient } = importPeer(setup, '@mastra/mcp');
    const servers = mapServers(setup, (entry) =>
      'url' in entry ? { url: new URL(entry.url) } : { ...entry, stderr: 'ignore' },
    );
    const client = new MCPClient({ servers });
    const file = path.join(setup.home, 'mastra-tools.json');
    let tools: Record<string, { execute(input: object, context: object): Promise<unknown> }>;
    return {
      async openSession() {
        if (saved && !existsSync(file))
          writeFileSync(file, JSON.stringify(await client.listToolDefinitions()));
        tools = await (saved
          ? client.toolsFromDefinitions({ definitions: JSON.parse(readFileSync(file, 'utf8')) })
          : client.listTools());
        return Object.keys(tools).length;
      },
      call: (server, tool, input) => tools[`${server}_${tool}`].execute(input, {}),
      close: () => client.disconnect(),
    };
  };
export const mastra = mastraWith(false);
export const mastraSaved = mastraWith(true);

export const langchain: Entrant = async (setup) => {
  const { MCPAdapter } = importPeer(setup, '@langchain/mcp-adapters');
  const adapter = new MCPAdapter({
    servers: mapServers(setup, (entry) => ('url' in entry ? entry : { ...entry, stderr: 'ignore' })),
  });
  let toolsets: Record<string, { name: string; invoke(input: object): Promise<unknown> }[]>;
  return {
    async openSession() {
      toolsets = await adapter.listToolsets();
      return Object.values(toolsets).flat().length;
    },
    call: async (server, tool, input) =>
      toolsets[server].find(({ name }) => name.endsWith(tool))?.invoke(input),
    close: () => adapter.close(),
  };
};
