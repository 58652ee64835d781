import type { ToolCall } from '../../agent/toolbox.ts';
import type { Question } from '../../contract/pending.ts';
import { gate } from '../../policy/gate.ts';
import { editableAllowance } from '../../settings/settings.ts';
import type { HostCore } from '../core.ts';
import type { SessionSources } from '../sources/session-sources.ts';
import { natureOf, type CallNature } from './call-nature.ts';
import { askWhileCallable } from './source-call.ts';
import { setSwitches, toolListOf, type SourceTool } from './source-tools.ts';

export type Passage = ({ passed: true } & CallNature) | { passed: false; reason: string };

/** What was offered may come from a saved list, and the server may have changed the tool since. */
async function asDefinedNow(
  { pool }: HostCore,
  session: SessionSources,
  offered: SourceTool,
  signal: AbortSignal,
): Promise<SourceTool> {
  const { source } = offered.proxy;
  pool.warm(session.ref, source);
  await pool.settled(session.ref, source, Infinity, signal);
  return (
    toolListOf(session.entry(source))?.tools.find(({ proxy }) => proxy.tool === offered.proxy.tool) ?? offered
  );
}

/** Decides on one call, asking the user where the mode says so. No answer is a denial. */
export async function passGate(
  core: HostCore,
  session: SessionSources,
  offered: SourceTool,
  call: ToolCall,
): Promise<Passage> {
  // Asked afresh each time: the permission may be taken back while the server starts.
  const isAllowed = (tool: SourceTool): boolean => tool.isAllowed(session.workspace.policy().allowance);
  const leansOnGrant = call.mode !== 'allow-all' && isAllowed(offered);
  const tool = leansOnGrant ? await asDefinedNow(core, session, offered, call.signal) : offered;
  const { source, tool: name, description } = tool.proxy;
  const { read, caution } = natureOf(core, session.workspace, tool, call.arguments);
  const verdict = gate({
    mode: call.mode,
    read,
    allowed: leansOnGrant && isAllowed(tool),
    cautious: caution !== undefined,
  });
  if (verdict === 'run') return { passed: true, read, caution };
  if (verdict === 'refuse')
    return { passed: false, reason: `This chat is in Read-only mode, and ${name} may make changes.` };

  const question: Question = {
    kind: 'tool',
    source,
    callId: call.callId,
    tool: name,
    description,
    arguments: call.arguments,
    caution,
  };
  // *Always allow* on another card, or the switch in the panel, answers this one too.
  const allowed = new AbortController();
  const stopWatching = core.sources.workspaceChanged.on(() => !caution && isAllowed(tool) && allowed.abort());
  const signal = AbortSignal.any([call.signal, allowed.signal]);
  const { decision } = await askWhileCallable(core, session, tool, question, signal).finally(stopWatching);
  if (allowed.signal.aborted && !call.signal.aborted) return passGate(core, session, tool, call);
  if (decision === 'deny') {
    return {
      passed: false,
      reason: call.signal.aborted ? 'Stopped before it was approved.' : 'The user denied this call.',
    };
  }
  if (decision === 'always' && !caution) {
    const { workspace } = session.ref;
    await core.sources.changeSettings((draft) =>
      setSwitches(editableAllowance(draft, workspace), [tool], { noApproval: true }),
    );
    core.activity.record(workspace, { kind: 'grant', source, subject: name });
  }
  return { passed: true, read, caution };
}
