import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { ClientPipe } from '../server/gateway/client-pipe.ts';
import { GatewayTools } from '../server/gateway/gateway-tools.ts';
import { createGatewayServer, type GatewayOptions } from '../server/gateway/gateway.ts';
import { tell } from './output.ts';
import { withHost } from './with-host.ts';

/** Serves one client, and stops every server when that client goes. */
export async function runGateway(workspace: string, { search = false }: { search?: boolean }): Promise<void> {
  await withHost(
    workspace,
    async ({ core }) => {
      const tools = new GatewayTools(core, workspace);
      const transport = new ClientPipe(process.stdin, process.stdout);
      const options: GatewayOptions = { search, log: tell, called: (server) => (transport.callee = server) };
      serveStdio(() => createGatewayServer(core, tools, options), {
        transport,
        onerror: (error) => tell(core.redactor.mask(error.message)),
      });
      await transport.closed;
    },
    { forCommand: false },
  );
}
