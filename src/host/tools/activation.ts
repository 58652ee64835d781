import * as z from 'zod';
import type { HostTool, ToolOutcome } from '../../agent/toolbox.ts';
import { SourcebayError } from '../../contract/errors.ts';
import type { McpClientPool } from '../../pool/pool.ts';
import { ownTool, textResult } from '../../results/own-tool.ts';
import type { SessionSources } from '../sources/session-sources.ts';

type Activate = (name: string, signal: AbortSignal) => Promise<ToolOutcome>;

export function onlyTheUserConnects(name: string): SourcebayError {
  return new SourcebayError('TOOL_DENIED', `Only the user can connect ${name}.`);
}

/** Brings in a trusted source that is off only because it was not picked. */
export async function activateSource(
  pool: McpClientPool,
  session: SessionSources,
  name: string,
  signal: AbortSignal,
): Promise<ToolOutcome> {
  const { admission } = session.entry(name);
  if (admission.verdict === 'run') return textResult(`${name} is already on.`);
  if (admission.verdict !== 'off' || admission.reason !== 'not-picked') {
    throw onlyTheUserConnects(name);
  }
  await session.activate(name);
  await pool.settled(session.ref, name, Infinity, signal);
  return {
    ...textResult(`${name} is now on, and its tools are offered. No call to it has run yet.`),
    activated: name,
  };
}

/** Most providers let a model call only tools that it was given, so it needs one to ask with. */
export const activationTool: (activate: Activate) => HostTool = ownTool({
  name: 'source_activate',
  description: 'Switch on an inactive source, to get its tools.',
  input: z.object({ source: z.string() }),
  run: ({ source }, activate: Activate, signal) => activate(source, signal),
});
