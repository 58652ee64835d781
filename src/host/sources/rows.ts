import path from 'node:path';
import { digest } from '../../base/digest.ts';
import { isFolder, noFolder } from '../../base/workspace-path.ts';
import type { ErrorCode, Failure } from '../../contract/errors.ts';
import type { SessionStatus, SourceRow } from '../../contract/status.ts';
import { isHeld, storedGrant, trustLayer, type Policy } from '../../policy/admission.ts';
import { chipOf } from '../../policy/chip.ts';
import { UNCONFIRMED } from '../../pool/view.ts';
import type { Problem } from '../../sources/model.ts';
import { enabledTools, switchesOf, toolListOf, type SourceTool } from '../tools/source-tools.ts';
import type { OpenWorkspace } from './open-workspace.ts';
import { FORBIDDEN, HELD } from './refusals.ts';
import type { SessionEntry, SessionSources } from './session-sources.ts';

type Condition = Pick<SourceRow, 'state' | 'offReason' | 'error' | 'attempt' | 'retryAt' | 'unverifiedSince'>;

const ASKS_FOR_A_VALUE: ErrorCode[] = ['VALUE_MISSING', 'AUTH_REQUIRED'];

export function conditionOf({ admission, refusal, planning, connection, stuck }: SessionEntry): Condition {
  if (stuck) return { state: 'failed', error: UNCONFIRMED };
  if (admission.verdict === 'off') return { state: 'off', offReason: admission.reason };
  if (admission.verdict === 'forbidden') return { state: 'off', offReason: 'disabled', error: FORBIDDEN };
  if (admission.verdict === 'unauthorized') return { state: 'unauthorized' };
  if (refusal)
    return { state: ASKS_FOR_A_VALUE.includes(refusal.code) ? 'needs_auth' : 'failed', error: refusal };
  if (!connection) return { state: planning ? 'pending' : 'unloaded' };
  const { state, error, attempt, retryAt, unverifiedSince } = connection;
  return { state, error, attempt, retryAt, unverifiedSince };
}

type ToolFigures = Pick<SourceRow, 'toolCount' | 'tokens' | 'toolsVersion'>;

/** By the list of enabled tools, which keeps its identity while rules and off switches do. */
const knownFigures = new WeakMap<SourceTool[], { allowed: unknown; figures: ToolFigures }>();

function toolFigures(entry: SessionEntry, { allowance }: Policy): ToolFigures {
  const list = toolListOf(entry);
  if (!list) return {};
  const { name, rules } = entry.source;
  const tools = enabledTools(entry, allowance);
  const allowed = switchesOf(allowance.allowTools, name);
  const known = knownFigures.get(tools);
  if (known && known.allowed === allowed) return known.figures;
  const switches = [allowed, switchesOf(allowance.offTools, name)].map((some) => [...(some?.values() ?? [])]);
  const figures = {
    toolCount: tools.length,
    tokens: tools.reduce((sum, { tokens }) => sum + tokens, 0),
    toolsVersion: digest([list.serial, switches, rules]).slice(0, 12),
  };
  knownFigures.set(tools, { allowed, figures });
  return figures;
}

/** Other details can hold a command line or a log, which only the diagnosis view shows. */
function shownInRow({ code, message, details }: Failure): Failure {
  const { question, routine } = details ?? {};
  return { code, message, ...(question !== undefined && { details: { question, routine } }) };
}

function sourceRow(entry: SessionEntry, policy: Policy, session: SessionSources): SourceRow {
  const { source, loaded, refusal } = entry;
  const { error, ...condition } = conditionOf(entry);
  const unauthorized = condition.state === 'unauthorized';
  const held = unauthorized && isHeld(source, policy);
  const needs = refusal?.details?.needs;
  return {
    key: source.name,
    name: source.name,
    scope: source.scope,
    file: source.origin?.file,
    line: source.origin?.line,
    transport: source.endpoint.transport,
    icon: source.icon,
    ...condition,
    error: held ? HELD : error && shownInRow(error),
    unsupported: source.unsupported,
    needs: Array.isArray(needs) ? needs.map(String) : [],
    required: source.rules.required,
    trusted: trustLayer(source, policy) !== undefined,
    approvalVoid:
      unauthorized && (session.selection.grants.has(source.name) || !!storedGrant(source, policy)),
    outdated: loaded !== undefined && loaded.fingerprint !== source.fingerprint,
    ...toolFigures(entry, policy),
  };
}

function problemRow(
  { scope, file, name, line, code, message, required = false, shadowed }: Problem,
  index: number,
  entries: SessionEntry[],
): SourceRow {
  return {
    key: `\0${index}:${file}`,
    name,
    scope,
    file,
    line,
    state: 'invalid',
    error: { code, message },
    shadowed,
    outranked: code === 'DECLARATION_CONFLICT' && entries.some(({ source }) => source.name === name),
    unsupported: [],
    needs: [],
    required,
    trusted: false,
    approvalVoid: false,
    outdated: false,
  };
}

function problemsOf(workspace: OpenWorkspace): Problem[] {
  const { problems } = workspace.catalog();
  if (isFolder(workspace.path)) return problems;
  const { code, message } = noFolder(workspace.path);
  return [{ scope: 'workspace', file: path.basename(workspace.path), code, message }, ...problems];
}

/** Computed afresh from declarations, policy and pool; nothing here is ever stored. */
export function statusOf(session: SessionSources): Omit<SessionStatus, 'revision'> {
  const policy = session.workspace.policy();
  const entries = session.entries();
  const rows = [
    ...entries.map((entry) => sourceRow(entry, policy, session)),
    ...problemsOf(session.workspace).map((problem, index) => problemRow(problem, index, entries)),
  ];
  return {
    ...session.ref,
    rows,
    ...chipOf(rows),
    selection: session.selection.isCustom ? 'custom' : 'policy',
    workspaceTrusted: policy.settings.trustedWorkspaces.includes(session.ref.workspace),
    trustMode: policy.settings.trustMode,
  };
}
