import * as z from 'zod';
import { jsonObject, method, noInput, noOutput, sessionRef } from './common.ts';
import { approvalView } from './trust.ts';

const about = z.object({
  source: z.string(),
  /** The call that waits for the answer. Without it, every call that concerns the source does. */
  callId: z.string().optional(),
  /** The server did not say which of several calls it asks for, so `callId` is a guess. */
  shared: z.boolean().optional(),
});

export const question = z.discriminatedUnion('kind', [
  about.extend({
    kind: z.literal('tool'),
    callId: z.string(),
    tool: z.string(),
    description: z.string(),
    arguments: jsonObject,
    /** Set where the call asks every time, so that *Always allow* is not offered. */
    caution: z.enum(['declaration', 'sensitive-file']).optional(),
  }),
  /** A new or changed endpoint that the agent wants to run. */
  about.extend({ kind: z.literal('source'), approval: approvalView, guide: z.string().optional() }),
  /** The card stores the secret through the credential methods, then answers `allow`. */
  about.extend({ kind: z.literal('credential'), hint: z.string().optional() }),
  /** The card runs a sign-in, then answers `allow`. */
  about.extend({ kind: z.literal('sign-in') }),
  about.extend({ kind: z.literal('form'), message: z.string(), schema: jsonObject }),
  about.extend({ kind: z.literal('url'), message: z.string(), url: z.string() }),
]);
export type Question = z.infer<typeof question>;

/** A question that waits in the host until any client answers it. */
export const pending = sessionRef.extend({ id: z.string(), question });
export type Pending = z.infer<typeof pending>;

export const answer = z.object({
  decision: z.enum(['allow', 'always', 'deny']),
  /** The values of a form. */
  content: jsonObject.optional(),
});
export type Answer = z.infer<typeof answer>;

export const pendingMethods = {
  'pending.list': method(noInput, z.array(pending)),
  'pending.answer': method(answer.extend({ id: z.string() }), noOutput),
};

export const pendingEvents = {
  'pending.changed': z.array(pending),
};
