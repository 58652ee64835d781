import * as z from 'zod';
import { jsonObject, method, noOutput, sessionRef, sessionSourceRef, workspaceRef } from './common.ts';
import { toolProgress, toolResult } from './tool-result.ts';

export const toolView = z.object({
  /** The name that models and the command line use. */
  name: z.string(),
  source: z.string(),
  /** The server's own name for it. */
  tool: z.string(),
  description: z.string(),
  inputSchema: jsonObject,
  readOnly: z.boolean(),
  noApproval: z.boolean(),
  off: z.boolean(),
  disabledByProject: z.boolean(),
  tokens: z.number(),
});
export type ToolView = z.infer<typeof toolView>;

export const activityEntry = z.object({
  at: z.number(),
  kind: z.enum(['call', 'grant', 'revoke', 'write']),
  source: z.string().optional(),
  /** A tool or a file. Arguments and results are never logged. */
  subject: z.string().optional(),
  outcome: z.enum(['ok', 'error', 'denied']).optional(),
  durationMs: z.number().optional(),
});
export type ActivityEntry = z.infer<typeof activityEntry>;

export const toolMethods = {
  /** The source's live or saved tools; starts nothing. */
  'tools.ofSource': method(sessionSourceRef, z.array(toolView)),
  'tools.set': method(
    sessionSourceRef.extend({
      tools: z.array(z.string()),
      noApproval: z.boolean().optional(),
      off: z.boolean().optional(),
    }),
    noOutput,
  ),
  /** A call that the user made, from the console or the command line: making it is the approval. */
  'tools.call': method(
    sessionRef.extend({ name: z.string(), arguments: jsonObject, callId: z.string().optional() }),
    toolResult,
  ),
  /** Makes the `tools.call` that was given this id fail with `CANCELLED`, unless it has ended. */
  'tools.cancel': method(z.object({ callId: z.string() }), noOutput),
  /** Newest first. */
  'activity.list': method(workspaceRef.extend({ source: z.string().optional() }), z.array(activityEntry)),
};

export const toolEvents = {
  /** Of a `tools.call`, by the id that it was given. */
  'tools.progressed': toolProgress.extend({ callId: z.string() }),
};
