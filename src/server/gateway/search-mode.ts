import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { ProxyTool } from '../../agent/toolbox.ts';
import { indexOfTools } from '../../agent/tools/tool-index.ts';
import { plainObject, type CallOptions, type RawResult } from '../../pool/types.ts';
import { parseArguments } from '../../results/own-tool.ts';
import { gatewayName, type GatewayTools } from './gateway-tools.ts';

const FOUND_BY_QUERY = 5;

const searchInput = z.object({
  query: z.string().max(2000).optional(),
  names: z.array(z.string()).max(100).default([]),
});
const callInput = z.object({ name: z.string(), arguments: plainObject.default({}) });

/** Two fixed tools stand for all the others, so this also works in a client that ignores list changes. */
export function searchModeTools(tools: ProxyTool[]): Tool[] {
  const index = indexOfTools(tools).replace(/^mcp__/gm, '');
  return [
    {
      name: 'search_tools',
      description: `Gives the definitions of tools, by full name (prefix and name) or by need. Run them with call_tool.\n\n${index}`,
      inputSchema: {
        type: 'object',
        properties: {
          query: { type: 'string', description: 'What you want to do' },
          names: { type: 'array', items: { type: 'string' } },
        },
      },
      annotations: { readOnlyHint: true },
    },
    {
      name: 'call_tool',
      description: 'Runs a tool that search_tools gave, with arguments that follow its inputSchema.',
      inputSchema: {
        type: 'object',
        properties: { name: { type: 'string' }, arguments: { type: 'object', additionalProperties: true } },
        required: ['name'],
      },
    },
  ];
}

export async function callInSearchMode(
  gateway: GatewayTools,
  name: string,
  input: Record<string, unknown>,
  options: CallOptions,
): Promise<RawResult> {
  if (name === 'call_tool') {
    const call = parseArguments(callInput, input);
    return gateway.call(call.name, call.arguments, options);
  }
  if (name !== 'search_tools') return gateway.call(name, input, options);
  const { query, names } = parseArguments(searchInput, input);
  const [tools, { rankTools }] = await Promise.all([gateway.list(), import('../../agent/tool-ranking.ts')]);
  const named = tools.filter((tool) =>
    [query, ...names].some((each) => each === gatewayName(tool) || each === tool.tool),
  );
  const ranked = query ? rankTools(tools, query).slice(0, FOUND_BY_QUERY) : [];
  const found = gateway.definitionsOf([...new Set([...named, ...ranked])]);
  const text =
    found.length > 0
      ? JSON.stringify(found)
      : ['No tool matches. Try other words.', ...gateway.outages()].join('\n');
  return { content: [{ type: 'text', text }] };
}
