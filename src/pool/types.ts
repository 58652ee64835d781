import * as z from 'zod';
import type { Failure } from '../contract/errors.ts';
import type { ToolProgress } from '../contract/tool-result.ts';
import type { ConnectionPlan } from '../servers/plan.ts';

/** A source that a session has selected and that may run. */
export interface Want {
  name: string;
  plan: ConnectionPlan;
  perSession: boolean;
  keepRunning: boolean;
  /** False for a grant outside policy, whose attempt is single-shot. */
  retries: boolean;
  /** `if-unseen` starts it only where no tool list is saved. None of them skips a backoff or a pause. */
  start: 'now' | 'if-unseen' | 'on-need';
  /** Re-reads declaration and trust just before each start. A failure pauses the source until the next `sync`. */
  revalidate(): Promise<Failure | undefined>;
}

/** Checked without being copied, which keeps a large list cheap and a key named `__proto__` intact. */
export const plainObject = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'Expected an object',
);

/** A tool needs a name, and an input schema that is absent or describes an object. Other flaws cost only their field. */
export const serverTool = z.object({
  name: z.string().min(1),
  description: z.string().catch(''),
  inputSchema: plainObject
    .refine(
      ({ type }) => type === undefined || [type].flat().includes('object'),
      'Expected the type "object"',
    )
    .nullish()
    .transform((schema): Record<string, unknown> => ({ ...schema, type: 'object' })),
  annotations: z.looseObject({ readOnlyHint: z.boolean().optional() }).optional().catch(undefined),
  outputSchema: plainObject.optional().catch(undefined),
});
export type ServerTool = z.infer<typeof serverTool>;

/** What a server offers. It is saved, so that the next run can offer it without starting the server. */
export interface Offer {
  tools: ServerTool[];
  instructions?: string;
  hasResources: boolean;
  hasPrompts: boolean;
}

/** The same object until something in it changes; so is `tools`. */
export interface ConnectionView extends Partial<Offer> {
  /**
   * `standby`: not running, with a tool list. `unloaded`: not running, and never seen.
   * `pending`: starting, and not after a fault. `failed` and `needs_auth` wait for `retry`.
   */
  state: 'unloaded' | 'standby' | 'pending' | 'connected' | 'reconnecting' | 'needs_auth' | 'failed';
  /** Of the plan in use. */
  signature: string;
  error?: Failure;
  attempt?: number;
  /** Absent while the attempt is under way. */
  retryAt?: number;
  /** Set while a connected source is unverified: when it last answered. */
  unverifiedSince?: number;
}

export type Elicitation = (
  { kind: 'form'; schema: Record<string, unknown> } | { kind: 'url'; url: string }
) & {
  message: string;
  /** Another of the session's calls to this server may be the one that asked. */
  shared?: boolean;
};

export interface ElicitationAnswer {
  action: 'accept' | 'decline' | 'cancel';
  content?: Record<string, unknown>;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?(progress: ToolProgress): void;
  /** `signal` fires when the server withdraws the question or no call is left that may have asked it. Absent: questions are declined. */
  onElicit?(question: Elicitation, signal: AbortSignal): Promise<ElicitationAnswer>;
}

/** As the server sent it, for the result guard. */
export type RawResult = Record<string, unknown>;
