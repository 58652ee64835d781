import * as z from 'zod';
import { failure, jsonObject } from './common.ts';
import { savedFile, toolProgress } from './tool-result.ts';

export const usage = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  /** In US dollars; absent where the model's price is not known. */
  cost: z.number().optional(),
});
export type Usage = z.infer<typeof usage>;

/** Content kept beside the chat's log; `chat.readBlob` gives its bytes. */
export const blobId = z.string().regex(/^[0-9a-f]{64}$/);

export const attachment = z.object({
  name: z.string(),
  mimeType: z.string(),
  bytes: z.number(),
  blob: blobId,
  /** Set where it is a source's resource. */
  source: z.string().optional(),
});
export type Attachment = z.infer<typeof attachment>;

export const resultBlock = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), blob: blobId, mimeType: z.string() }),
]);
export type ResultBlock = z.infer<typeof resultBlock>;

const item = z.object({ id: z.string(), at: z.number() });

export const userItem = item.extend({
  kind: z.literal('user'),
  text: z.string(),
  attachments: z.array(attachment),
});
export type UserItem = z.infer<typeof userItem>;

/** One reply of the model. Its tool calls follow it as items of their own; `text` may then be empty. */
export const assistantItem = item.extend({
  kind: z.literal('assistant'),
  model: z.string(),
  text: z.string(),
  thinking: z.string(),
  /** `truncated`: it reached the model's output limit. */
  state: z.enum(['streaming', 'done', 'truncated', 'stopped', 'failed']),
  usage: usage.optional(),
});
export type AssistantItem = z.infer<typeof assistantItem>;

export const toolItem = item.extend({
  kind: z.literal('tool'),
  /** A pending approval carries the same `callId`. */
  callId: z.string(),
  /** The name that the model called. */
  name: z.string(),
  /** `sourcebay` for the host's own tools; absent for a tool that nobody offers. */
  source: z.string().optional(),
  tool: z.string(),
  arguments: jsonObject,
  /**
   * `writing`: the model is writing the arguments, or the gate has yet to decide. `waiting`: for the user's answer.
   * `cancelled`: it never ran. `unknown`: it was stopped, or Sourcebay closed, when it may have run.
   */
  state: z.enum(['writing', 'waiting', 'running', 'ok', 'error', 'denied', 'cancelled', 'unknown']),
  progress: toolProgress.optional(),
  content: z.array(resultBlock),
  files: z.array(savedFile),
  /** Without the time that it waited for the user. */
  durationMs: z.number().optional(),
});
export type ToolItem = z.infer<typeof toolItem>;

/** From here on the model has `summary` in place of the earlier messages. */
export const compactionItem = item.extend({
  kind: z.literal('compaction'),
  summary: z.string(),
  usage: usage.optional(),
});

export const activationItem = item.extend({ kind: z.literal('source_activated'), source: z.string() });

/** What ended a turn. `chat.retry` goes on from it. */
export const failureItem = item.extend({ kind: z.literal('failure'), failure });

export const chatItem = z.discriminatedUnion('kind', [
  userItem,
  assistantItem,
  toolItem,
  compactionItem,
  activationItem,
  failureItem,
]);
export type ChatItem = z.infer<typeof chatItem>;
