import * as z from 'zod';
import { MOST_ATTACHMENTS } from './attachments.ts';
import { blobId, chatItem, usage } from './chat-items.ts';
import { method, noInput, noOutput, permissionMode, sessionRef, workspaceRef } from './common.ts';
import { modelRef } from './models.ts';

export const chatSettings = z.object({
  /** Absent: the default model. */
  model: modelRef.optional(),
  mode: permissionMode,
  /** For models that can reason. */
  thinking: z.enum(['off', 'low', 'medium', 'high']),
});
export type ChatSettings = z.infer<typeof chatSettings>;

export const chatSummary = sessionRef.extend({
  title: z.string(),
  updatedAt: z.number(),
  running: z.boolean(),
});
export type ChatSummary = z.infer<typeof chatSummary>;

export const chatState = chatSettings.extend({
  /** Empty until the first message. */
  title: z.string(),
  /** `preparing`: waiting for sources. `retrying`: the provider was busy, and is asked again at `retryAt`. */
  activity: z.enum(['idle', 'preparing', 'replying', 'tools', 'compacting', 'retrying']),
  retryAt: z.number().optional(),
  /** All that the chat has used, replies that were later replaced included. */
  usage,
  /** How full the model's window was at the last reply, in tokens. */
  context: z.object({ used: z.number(), window: z.number() }).optional(),
});
export type ChatState = z.infer<typeof chatState>;

export const chatPage = z.object({
  /** Oldest first. */
  items: z.array(chatItem),
  /** The cursor for `chat.older`; absent at the start of the chat. */
  before: z.number().optional(),
  /** Lines in this stretch of the log that could not be read. */
  damagedLines: z.number(),
});
export type ChatPage = z.infer<typeof chatPage>;

export const chatSnapshot = chatPage.extend({ state: chatState, sequence: z.number() });
export type ChatSnapshot = z.infer<typeof chatSnapshot>;

export const chatChange = z.discriminatedUnion('type', [
  /** Replaces the item with this id, or adds it at the end. */
  z.object({ type: z.literal('put'), item: chatItem }),
  z.object({
    type: z.literal('append'),
    id: z.string(),
    field: z.enum(['text', 'thinking']),
    text: z.string(),
  }),
  /** Removes this item and all after it. If it is not among those loaded, open the chat again. */
  z.object({ type: z.literal('rewind'), id: z.string() }),
  z.object({ type: z.literal('state'), state: chatState }),
]);
export type ChatChange = z.infer<typeof chatChange>;

export const outgoingMessage = z.object({
  text: z.string(),
  /** Images, PDFs and text files, in base64. */
  attachments: z.array(z.object({ name: z.string(), data: z.string() })).default([]),
  /** The host reads them from their sources. For the workspace's own source, `uri` is a path from `chat.findFiles`. */
  resources: z
    .array(z.object({ source: z.string(), uri: z.string(), name: z.string() }))
    .max(MOST_ATTACHMENTS)
    .default([]),
  /** Edit and resend: this user message and all after it give way. Its attachments are kept. */
  replaces: z.string().optional(),
});
export type OutgoingMessage = z.infer<typeof outgoingMessage>;

export const searchHit = chatSummary.extend({ snippet: z.string(), itemId: z.string().optional() });
export type SearchHit = z.infer<typeof searchHit>;

export const chatMethods = {
  /** Newest first. */
  'chat.list': method(workspaceRef.extend({ limit: z.int().min(1).optional() }), z.array(chatSummary)),
  /** In every workspace. */
  'chat.running': method(noInput, z.array(sessionRef)),
  /** Titles and messages; one hit for each chat that has all the words. */
  'chat.search': method(workspaceRef.extend({ query: z.string().max(500) }), z.array(searchHit)),
  /** The newest items, a reply under way included. An id that was never used is an empty chat. */
  'chat.open': method(sessionRef, chatSnapshot),
  'chat.older': method(sessionRef.extend({ before: z.int().min(0) }), chatPage),
  'chat.readBlob': method(sessionRef.extend({ blob: blobId }), z.object({ data: z.string() })),
  /** A mode counts from the next call, a model from the next message. */
  'chat.configure': method(sessionRef.extend(chatSettings.partial().shape), noOutput),
  /** Paths in the workspace that hold the text, best first. Private and git-ignored files are never among them. */
  'chat.findFiles': method(workspaceRef.extend({ query: z.string().max(500) }), z.array(z.string())),
  /** Resolves once the message is saved; the turn arrives as events. After a rejection nothing was saved. */
  'chat.send': method(sessionRef.extend(outgoingMessage.shape), noOutput),
  /** Resolves once the turn has ended. */
  'chat.stop': method(sessionRef, noOutput),
  /** Goes on after a failure or a stop, or replaces the last reply. No tool call is repeated by it. */
  'chat.retry': method(sessionRef, noOutput),
  'chat.compact': method(sessionRef, noOutput),
  'chat.rename': method(sessionRef.extend({ title: z.string().trim().min(1).max(200) }), noOutput),
  'chat.export': method(
    sessionRef.extend({ format: z.enum(['markdown', 'json']) }),
    z.object({ fileName: z.string(), content: z.string() }),
  ),
  'chat.delete': method(sessionRef, noOutput),
};

export const chatEvents = {
  /**
   * Subscribe, then open. Drop events up to the snapshot's `sequence`; each later one is one higher.
   * After a gap or a reconnection, open again.
   */
  'chat.changed': sessionRef.extend({ sequence: z.number(), change: chatChange }),
  /** A chat was made or renamed, or began or ended a turn. */
  'chat.listed': chatSummary,
  'chat.deleted': sessionRef,
};
