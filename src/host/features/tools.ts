import { randomUUID } from 'node:crypto';
import { SourcebayError } from '../../contract/errors.ts';
import type { ToolProgress } from '../../contract/tool-result.ts';
import type { toolMethods } from '../../contract/tools.ts';
import { disabledByProject } from '../../policy/gate.ts';
import { cancelled } from '../../pool/call.ts';
import { resultTools } from '../../results/result-tools.ts';
import { editableAllowance } from '../../settings/settings.ts';
import type { Feature, HostCore } from '../core.ts';
import { conditionOf } from '../sources/rows.ts';
import type { SessionSources } from '../sources/session-sources.ts';
import { mayNameToolOf } from '../../pool/tool-names.ts';
import { currentOffer, prepareSources } from '../tools/offer.ts';
import { callSourceTool, failedResult, guardFor } from '../tools/source-call.ts';
import { setSwitches, toolListOf, type SourceTool } from '../tools/source-tools.ts';

export function toolFeature(core: HostCore): Feature<typeof toolMethods> {
  const { sources } = core;
  const running = new Map<string, AbortController>();

  /** Starts no source but the one that the name belongs to. */
  async function findTool(session: SessionSources, name: string, signal: AbortSignal): Promise<SourceTool> {
    const owners = session.entries().filter(({ source }) => mayNameToolOf(name, source.slug));
    const names = owners.map(({ source }) => source.name);
    await prepareSources(core.pool, session, { patient: true, names, signal });
    signal.throwIfAborted();
    const { tools, unavailable } = currentOffer(session, (source) => names.includes(source));
    const tool = tools.find(({ proxy }) => proxy.name === name);
    if (tool) return tool;
    const [outage] = unavailable;
    if (outage) {
      const code = conditionOf(session.entry(outage.source)).error?.code ?? 'UNREACHABLE';
      throw new SourcebayError(code, `${outage.source} is not available: ${outage.reason}`);
    }
    const refusal = owners.map(({ source }) => session.workspace.refusal(source)).find(Boolean);
    throw refusal
      ? SourcebayError.from(refusal)
      : new SourcebayError('TOOL_UNKNOWN', `No tool named ${name} is on offer.`);
  }

  return {
    handlers: {
      'tools.ofSource': ({ source, ...ref }) => {
        const session = sources.session(ref);
        const entry = session.entry(source);
        const { allowance } = session.workspace.policy();
        return (toolListOf(entry)?.tools ?? []).map((tool) => ({
          ...tool.proxy,
          readOnly: tool.readOnly,
          noApproval: tool.isAllowed(allowance),
          off: tool.isOff(allowance),
          disabledByProject: disabledByProject(tool.proxy.tool, entry.source.rules),
          tokens: tool.tokens,
        }));
      },
      'tools.set': async ({ source, tools, noApproval, off, ...ref }) => {
        const names = new Set(tools);
        const chosen = toolListOf(sources.session(ref).entry(source))?.tools.filter(({ proxy }) =>
          names.has(proxy.tool),
        );
        if (chosen?.length !== names.size)
          throw new SourcebayError('TOOL_UNKNOWN', `${source} no longer has that tool.`);
        await sources.changeSettings((draft) =>
          setSwitches(editableAllowance(draft, ref.workspace), chosen, { noApproval, off }),
        );
        if (noApproval === undefined) return;
        for (const subject of names)
          core.activity.record(ref.workspace, { kind: noApproval ? 'grant' : 'revoke', source, subject });
      },
      'tools.call': async ({ name, arguments: input, callId = randomUUID(), ...ref }) => {
        const session = sources.session(ref);
        const done = session.use();
        const cancelling = new AbortController();
        const { signal } = cancelling;
        running.set(callId, cancelling);
        const onProgress = (progress: ToolProgress): void =>
          core.emit({ name: 'tools.progressed', payload: { ...progress, callId } });
        try {
          const tool = await findTool(session, name, signal);
          const raw = await callSourceTool(core, session, tool, input, { signal, onProgress }).catch(
            (error: unknown) => {
              signal.throwIfAborted();
              return failedResult(error);
            },
          );
          return await guardFor(core, session, raw, { source: tool.proxy.source });
        } finally {
          running.delete(callId);
          done();
        }
      },
      'tools.cancel': ({ callId }) => running.get(callId)?.abort(cancelled()),
      'activity.list': ({ workspace, source }) => core.activity.list(workspace, source),
    },
    tools: (ref) => resultTools(sources.session(ref).folder),
  };
}
