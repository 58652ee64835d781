import type { SessionRef } from '../../contract/common.ts';
import { SourcebayError, toFailure } from '../../contract/errors.ts';
import type { Answer, Question } from '../../contract/pending.ts';
import type { ToolResult } from '../../contract/tool-result.ts';
import { admit } from '../../policy/admission.ts';
import { disabledByProject } from '../../policy/gate.ts';
import type { CallOptions, RawResult } from '../../pool/types.ts';
import { guardResult, type GuardOptions } from '../../results/guard.ts';
import type { Catalog } from '../../sources/model.ts';
import type { HostCore } from '../core.ts';
import type { Questions } from '../questions.ts';
import type { SessionSources } from '../sources/session-sources.ts';
import type { SourceTool } from './source-tools.ts';

/** Puts a server's questions to the user of the session that made the call. */
export function askingInSession(
  questions: Questions,
  session: SessionRef,
  source: string,
  callId?: string,
): CallOptions['onElicit'] {
  return async (elicitation, signal) => {
    const { decision, content } = await questions.ask(session, { ...elicitation, source, callId }, signal);
    if (decision !== 'deny') return { action: 'accept', content };
    return { action: signal.aborted ? 'cancel' : 'decline' };
  };
}

/** A revocation counts at once, also for a tool that was offered a moment ago. */
export function assertCallable(session: SessionSources, tool: SourceTool, catalog?: Catalog): void {
  const { source, tool: name } = tool.proxy;
  const declared = session.workspace.find(source, undefined, catalog);
  const policy = session.workspace.policy();
  if (admit(declared, policy, session.selection).verdict !== 'run') {
    throw new SourcebayError(
      'NOT_TRUSTED',
      `${source} is no longer connected in this chat. The call did not run.`,
    );
  }
  if (disabledByProject(name, declared.rules) || tool.isOff(policy.allowance)) {
    throw new SourcebayError('TOOL_DENIED', `${name} is switched off. The call did not run.`);
  }
}

/** Asks about a call. If a revocation makes the answer moot, the question goes and this throws why. */
export async function askWhileCallable(
  { questions, sources }: HostCore,
  session: SessionSources,
  tool: SourceTool,
  question: Question,
  signal: AbortSignal,
): Promise<Answer> {
  assertCallable(session, tool);
  const revoked = new AbortController();
  const stopWatching = sources.rowsChanged.on((workspace) => {
    try {
      if (workspace === session.ref.workspace) assertCallable(session, tool);
    } catch (error) {
      revoked.abort(error);
    }
  });
  const answer = await questions.ask(session.ref, question, AbortSignal.any([signal, revoked.signal]));
  stopWatching();
  revoked.signal.throwIfAborted();
  return answer;
}

/** Sends one call that has passed the gate, and gives the server's answer as it came. */
export async function callSourceTool(
  core: HostCore,
  session: SessionSources,
  tool: SourceTool,
  input: Record<string, unknown>,
  options: CallOptions,
  catalog?: Catalog,
): Promise<RawResult> {
  const { source, tool: subject } = tool.proxy;
  assertCallable(session, tool, catalog);
  const startedAt = core.clock.now();
  let outcome: 'ok' | 'error' = 'error';
  try {
    const onElicit = options.onElicit ?? askingInSession(core.questions, session.ref, source);
    const result = await core.pool.callTool(session.ref, source, subject, input, { ...options, onElicit });
    if (result.isError !== true) outcome = 'ok';
    return result;
  } finally {
    const durationMs = core.clock.now() - startedAt;
    core.activity.record(session.ref.workspace, { kind: 'call', source, subject, outcome, durationMs });
  }
}

export function failedResult(error: unknown): RawResult {
  const { code, message } = toFailure(error);
  return { isError: true, content: [{ type: 'text', text: `${message} (${code})` }] };
}

export function guardFor(
  core: HostCore,
  session: SessionSources,
  raw: RawResult,
  options: Pick<GuardOptions, 'source' | 'summarize' | 'signal'>,
): Promise<ToolResult> {
  return guardResult(raw, { ...options, folder: session.folder, mask: (text) => core.redactor.mask(text) });
}
