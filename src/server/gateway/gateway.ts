import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  isInputRequiredResult,
  Server,
  type ClientCapabilities,
  type Implementation,
  type ServerContext,
} from '@modelcontextprotocol/server';
import manifest from '../../../package.json' with { type: 'json' };
import type { Undo } from '../../base/clock.ts';
import { SourcebayError } from '../../contract/errors.ts';
import type { HostCore } from '../../host/core.ts';
import { failedResult } from '../../host/tools/source-call.ts';
import type { RawResult } from '../../pool/types.ts';
import { ForwardedCall, type ParkedCalls } from './forwarded-call.ts';
import type { GatewayTools } from './gateway-tools.ts';
import { outgoingResult } from './outgoing-result.ts';
import { callInSearchMode, searchModeTools } from './search-mode.ts';

/** Sources that come up together make one notice. */
const NOTICE_DELAY_MS = 50;

export interface GatewayOptions {
  search: boolean;
  log(line: string): void;
  called(server: Server): void;
}

/** Calls `announce` when a client should list again. */
function watchList(core: HostCore, tools: GatewayTools, announce: () => void): Undo {
  let cancel: Undo | undefined;
  const stops = [
    // An edit is followed only by a new list, so it cannot be compared beforehand.
    core.sources.workspaceChanged.on(announce),
    core.pool.changed.on(() => {
      cancel ??= core.clock.after(NOTICE_DELAY_MS, () => {
        cancel = undefined;
        try {
          if (tools.changedSinceList()) announce();
        } catch {
          // Settings that cannot be read are reported by the list that follows.
          announce();
        }
      });
    }),
  ];
  return () => [...stops, cancel].forEach((stop) => stop?.());
}

/** The MCP server for one client, of either protocol generation. */
export function createGatewayServer(
  core: HostCore,
  tools: GatewayTools,
  { search, log, called }: GatewayOptions,
): Server {
  const server = new Server(
    { name: manifest.name, version: manifest.version },
    {
      capabilities: { tools: { listChanged: true } },
      instructions: tools.guides().join('\n\n') || undefined,
    },
  );
  const parked: ParkedCalls = new Map();
  let stopWatching: Undo | undefined;
  server.onclose = () => stopWatching?.();

  const stated = <Value>({ mcpReq }: ServerContext, key: string): Value | undefined =>
    (mcpReq.envelope as Record<string, Value> | undefined)?.[key];
  // Other clients declare the gateway in the very files that Sourcebay reads. Asking who calls, rather than
  // reading the command line, also catches it behind npx or a wrapper script.
  const isSourcebay = (context: ServerContext): boolean =>
    (stated<Implementation>(context, CLIENT_INFO_META_KEY) ?? server.getClientVersion())?.name ===
    manifest.name;

  server.setRequestHandler('tools/list', async (_request, context) => {
    if (isSourcebay(context)) return { tools: [] };
    const listed = await tools.list();
    stopWatching ??= watchList(core, tools, () => void server.sendToolListChanged().catch(() => undefined));
    tools.outages().forEach(log);
    return { tools: search ? searchModeTools(listed) : tools.definitionsOf(listed) };
  });

  function forward(
    name: string,
    input: Record<string, unknown>,
    context: ServerContext,
  ): Promise<RawResult> | RawResult {
    const state = context.mcpReq.requestState();
    if (state !== undefined) {
      return (
        parked.get(state)?.(context) ??
        failedResult(new SourcebayError('NOT_FOUND', 'That question is no longer open.'))
      );
    }
    if (isSourcebay(context))
      return failedResult(new SourcebayError('TOOL_UNKNOWN', 'The gateway offers Sourcebay no tools.'));
    const capabilities =
      stated<ClientCapabilities>(context, CLIENT_CAPABILITIES_META_KEY) ?? server.getClientCapabilities();
    return new ForwardedCall(context, parked, core.clock).start(capabilities ?? {}, (options) =>
      (search ? callInSearchMode(tools, name, input, options) : tools.call(name, input, options)).catch(
        failedResult,
      ),
    );
  }

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    called(server);
    const turn = await forward(params.name, params.arguments ?? {}, context);
    return isInputRequiredResult(turn)
      ? turn
      : server.projectCallToolResult(outgoingResult(turn, core.redactor), undefined);
  });
  return server;
}
