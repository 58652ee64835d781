import { HOST_SOURCE } from '../../agent/toolbox.ts';
import type { HostTool, ProxyTool, Toolbox, ToolCall, ToolOutcome, ToolSet } from '../../agent/toolbox.ts';
import type { Undo } from '../../base/clock.ts';
import { SourcebayError, toFailure } from '../../contract/errors.ts';
import { mayNameToolOf } from '../../pool/tool-names.ts';
import type { RawResult } from '../../pool/types.ts';
import { textResult } from '../../results/own-tool.ts';
import type { HostCore } from '../core.ts';
import type { OpenWorkspace } from '../sources/open-workspace.ts';
import type { SessionSources } from '../sources/session-sources.ts';
import { activateSource, activationTool, onlyTheUserConnects } from './activation.ts';
import { LaunchFileWatch } from './launch-files.ts';
import { assertRequiredSources, currentOffer, prepareSources, type Offer } from './offer.ts';
import {
  askingInSession,
  askWhileCallable,
  assertCallable,
  callSourceTool,
  failedResult,
  guardFor,
} from './source-call.ts';
import type { SourceTool } from './source-tools.ts';
import { passGate } from './tool-gate.ts';

const proxyOf = ({ name, description, inputSchema }: HostTool): ProxyTool => ({
  name,
  source: HOST_SOURCE,
  tool: name,
  description,
  inputSchema,
});

/** The last list of each session and workspace, given again while it is the same so that its users can cache on it. */
const lastLists = new WeakMap<SessionSources | OpenWorkspace, ProxyTool[]>();

function stableList(session: SessionSources, tools: ProxyTool[]): ProxyTool[] {
  const isSame = (last?: ProxyTool[]): boolean =>
    tools.length === last?.length &&
    tools.every(
      (tool, index) =>
        tool === last[index] ||
        (tool.source === HOST_SOURCE &&
          tool.name === last[index]?.name &&
          tool.description === last[index].description),
    );
  const list = [lastLists.get(session), lastLists.get(session.workspace)].find(isSame) ?? tools;
  lastLists.set(session, list).set(session.workspace, list);
  return list;
}

export interface ToolboxOptions {
  patient?: boolean;
  hostTools(): HostTool[];
}

export class SessionToolbox implements Toolbox {
  readonly #core: HostCore;
  readonly #session: SessionSources;
  readonly #options: ToolboxOptions;
  /** The sources that ran when the message was sent. A user's connect joins them at the next message. */
  #members?: Set<string>;
  #offer: Offer = { tools: [], sources: [], unavailable: [], inactive: [] };
  /** Made at the first call, so that a request does not wait for it. */
  #byName?: Map<string, SourceTool>;
  #hostTools = new Map<string, HostTool>();
  /** One card for each source and message, however many parallel calls are refused. */
  readonly #signIns = new Map<string, Promise<boolean>>();
  readonly #launchFiles: LaunchFileWatch;
  readonly #endUse: Undo;
  #endAgentWrites?: () => Promise<void>;

  constructor(core: HostCore, session: SessionSources, options: ToolboxOptions) {
    this.#core = core;
    this.#session = session;
    this.#options = options;
    this.#launchFiles = new LaunchFileWatch(core, session.workspace);
    this.#endUse = session.use();
    session.activated.clear();
  }

  async list(signal: AbortSignal): Promise<ToolSet> {
    const session = this.#session;
    await session.workspace.saveHolds();
    await this.#launchFiles.holdChanged();
    await prepareSources(this.#core.pool, session, { patient: this.#options.patient, signal });
    assertRequiredSources(session);
    const offer = currentOffer(
      session,
      (name) => (this.#members?.has(name) ?? true) || session.activated.has(name),
    );
    this.#members ??= new Set(offer.sources.map(({ name }) => name));
    const hostTools = [
      ...this.#options.hostTools(),
      ...(offer.inactive.length > 0 ? [activationTool(this.#activate)] : []),
    ];
    this.#offer = offer;
    this.#byName = undefined;
    this.#hostTools = new Map(hostTools.map((tool) => [tool.name, tool]));
    return {
      ...offer,
      tools: stableList(session, [...hostTools.map(proxyOf), ...offer.tools.map(({ proxy }) => proxy)]),
    };
  }

  warm(name: string): void {
    const source = this.#sourceTool(name)?.proxy.source;
    if (source && !this.#launchFiles.hasChanged(source)) this.#core.pool.warm(this.#session.ref, source);
  }

  async call(call: ToolCall): Promise<ToolOutcome> {
    const tool = this.#sourceTool(call.name);
    try {
      return await (tool ? this.#callSource(tool, call) : this.#callHost(call));
    } catch (error) {
      const source = tool?.proxy.source ?? HOST_SOURCE;
      return guardFor(this.#core, this.#session, failedResult(error), { source, signal: call.signal });
    }
  }

  async close(): Promise<void> {
    this.#endUse();
    await Promise.all([this.#endAgentWrites?.(), this.#launchFiles.holdChanged()]);
  }

  #sourceTool(name: string): SourceTool | undefined {
    this.#byName ??= new Map(this.#offer.tools.map((tool) => [tool.proxy.name, tool]));
    return this.#byName.get(name);
  }

  readonly #activate = (name: string, signal: AbortSignal): Promise<ToolOutcome> =>
    activateSource(this.#core.pool, this.#session, name, signal);

  async #callHost(call: ToolCall): Promise<ToolOutcome> {
    // Testing or activating a source starts it.
    await this.#launchFiles.holdChanged();
    const hostTool = this.#hostTools.get(call.name);
    if (hostTool) {
      await call.onStart?.();
      return hostTool.run(call);
    }
    const isMeant = ({ slug }: { slug: string }): boolean => mayNameToolOf(call.name, slug);
    const inactive = this.#offer.inactive.find(isMeant);
    if (inactive) return this.#activate(inactive.name, call.signal);
    const meant = this.#offer.sources.find(isMeant);
    const outage = this.#offer.unavailable.find(({ source }) => source === meant?.name);
    if (outage) {
      throw new SourcebayError('TOOL_UNKNOWN', `${outage.source} is not available: ${outage.reason}`);
    }
    const barred = this.#session
      .entries()
      .find(({ source, admission }) => admission.verdict !== 'run' && isMeant(source));
    if (barred && !meant) throw onlyTheUserConnects(barred.source.name);
    throw new SourcebayError(
      'TOOL_UNKNOWN',
      `There is no tool named ${call.name}. Use one of those offered.`,
    );
  }

  async #callSource(tool: SourceTool, call: ToolCall): Promise<ToolOutcome> {
    const { source, tool: subject } = tool.proxy;
    const mayStart = this.#core.pool.view(this.#session.ref, source)?.state !== 'connected';
    if (mayStart) await this.#launchFiles.holdChanged();
    assertCallable(this.#session, tool);
    const passage = await passGate(this.#core, this.#session, tool, call);
    if (!passage.passed) {
      this.#core.activity.record(this.#session.ref.workspace, {
        kind: 'call',
        source,
        subject,
        outcome: 'denied',
      });
      return { ...textResult(`${passage.reason} The call did not run.`, true), denied: true };
    }
    if (passage.read !== 'own') {
      this.#endAgentWrites ??= this.#session.workspace.beginAgentWrites();
      this.#launchFiles.beforeCallTo(source);
    }
    await call.onStart?.();
    const send = (): Promise<RawResult> => this.#send(tool, call);
    const raw = await (passage.caution ? this.#launchFiles.excusing(send) : send());
    return guardFor(this.#core, this.#session, raw, {
      source,
      signal: call.signal,
      summarize: call.summarize,
    });
  }

  #send(tool: SourceTool, { callId, arguments: input, signal, onProgress }: ToolCall): Promise<RawResult> {
    const onElicit = askingInSession(this.#core.questions, this.#session.ref, tool.proxy.source, callId);
    const send = (): Promise<RawResult> =>
      callSourceTool(this.#core, this.#session, tool, input, { signal, onProgress, onElicit });
    return send().catch(async (error: unknown) => {
      // A call that was refused for want of a login did not run, so it is safe to send again.
      const { code, details } = toFailure(error);
      const kind = details?.question === 'credential' ? 'credential' : 'sign-in';
      if (code !== 'AUTH_REQUIRED' || !(await this.#signIn(tool, kind, signal))) throw error;
      return send();
    });
  }

  #signIn(tool: SourceTool, kind: 'credential' | 'sign-in', signal: AbortSignal): Promise<boolean> {
    const { source } = tool.proxy;
    const ask = async (): Promise<boolean> => {
      const session = this.#session;
      const { decision } = await askWhileCallable(this.#core, session, tool, { kind, source }, signal);
      if (decision === 'deny') return false;
      await session.follow('now', [source]);
      this.#core.pool.retry(session.ref, source);
      await this.#core.pool.settled(session.ref, source, Infinity, signal);
      return true;
    };
    const signIn = this.#signIns.get(source) ?? ask();
    this.#signIns.set(source, signIn);
    return signIn;
  }
}
