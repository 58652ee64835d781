import * as z from 'zod';
import { failure, method, noOutput, sessionRef, sessionSourceRef, transport } from './common.ts';

export const rowState = z.enum([
  'connected',
  'standby',
  'pending',
  'unauthorized',
  'unloaded',
  'needs_auth',
  'reconnecting',
  'failed',
  'invalid',
  'off',
]);
export type RowState = z.infer<typeof rowState>;

/** Carries no argument, URL path or variable's value. Times are epoch milliseconds. */
export const sourceRow = z.object({
  /** Unique among the rows; for a source it is the name. */
  key: z.string(),
  /** Absent where a whole file is invalid. */
  name: z.string().optional(),
  scope: z.enum(['workspace', 'personal', 'builtin']),
  file: z.string().optional(),
  line: z.number().optional(),
  transport: transport.optional(),
  /** An emoji or a data URL. */
  icon: z.string().optional(),
  state: rowState,
  offReason: z.enum(['disabled', 'not-picked', 'disconnected']).optional(),
  error: failure.optional(),
  /** An invalid row that is a differing twin, which `sources.pickTwin` can put in the winner's place. */
  shadowed: z.boolean().optional(),
  /** A twin that lost to one which loaded. It is worth reporting, but nothing is broken. */
  outranked: z.boolean().optional(),
  /** Declared fields about authentication or isolation that are not honoured. */
  unsupported: z.array(z.string()),
  /** Missing values, as `env:NAME` or `input:id`. */
  needs: z.array(z.string()),
  required: z.boolean(),
  /** Policy lets it start by itself. */
  trusted: z.boolean(),
  /** An earlier approval no longer matches the declaration. */
  approvalVoid: z.boolean(),
  /** The running connection predates an edit, and follows it at the next message. */
  outdated: z.boolean(),
  toolCount: z.number().optional(),
  /** Estimated cost of sending all of its tool definitions. */
  tokens: z.number().optional(),
  /** Changes whenever `tools.ofSource` would answer differently. */
  toolsVersion: z.string().optional(),
  attempt: z.number().optional(),
  retryAt: z.number().optional(),
  /** Set while a connected source is unverified: when it last answered. */
  unverifiedSince: z.number().optional(),
});
export type SourceRow = z.infer<typeof sourceRow>;

export const sessionStatus = sessionRef.extend({
  /** Rises by one with each real change. */
  revision: z.number(),
  rows: z.array(sourceRow),
  /** The chip's figures and dot, which leave out the built-in source. */
  usable: z.number(),
  declared: z.number(),
  tone: z.enum(['green', 'amber', 'red', 'grey']),
  selection: z.enum(['policy', 'custom']),
  workspaceTrusted: z.boolean(),
  trustMode: z.enum(['manual', 'all']),
});
export type SessionStatus = z.infer<typeof sessionStatus>;

export const statusMethods = {
  /** Shows a session. A new one connects what policy allows and was never seen; an old one starts nothing. */
  'status.open': method(sessionRef.extend({ isNew: z.boolean() }), sessionStatus),
  'status.get': method(sessionRef, sessionStatus),
  /** The client no longer shows the session, so its status need not be pushed. */
  'status.close': method(sessionRef, noOutput),
  /** Outside policy a grant for this session, which needs the fingerprint that was shown; inside it a retry. */
  'sources.connect': method(sessionSourceRef.extend({ fingerprint: z.string().optional() }), noOutput),
  /** Also *Stop* on a reconnecting row. */
  'sources.disconnect': method(sessionSourceRef, noOutput),
  /** `fingerprints` approves, by name, sources that are outside policy; the others of that kind stay off. */
  'sources.connectAll': method(
    sessionRef.extend({ fingerprints: z.record(z.string(), z.string()).default({}) }),
    noOutput,
  ),
  'sources.disconnectAll': method(sessionRef, noOutput),
  'sources.followPolicy': method(sessionRef, noOutput),
  /** Re-reads the declarations and lets connections follow them. */
  'sources.reload': method(sessionRef, noOutput),
};

export const statusEvents = {
  'status.changed': sessionStatus,
};
