import { SourcebayError, type Failure } from '../../contract/errors.ts';
import { isForbidden, trustLayer, type Policy } from '../../policy/admission.ts';
import { grantFor } from '../../policy/approval.ts';
import type { Source } from '../../sources/model.ts';
import type { OpenWorkspace } from './open-workspace.ts';
import { FORBIDDEN, notTrusted } from './refusals.ts';
import type { SessionSelection } from './session-selection.ts';

function isApproved(source: Source, policy: Policy, { grants }: SessionSelection): boolean {
  return (
    grants.get(source.name)?.fingerprint === source.fingerprint || trustLayer(source, policy) !== undefined
  );
}

/**
 * Selects all of the named sources or none, and gives those that got a grant for the session.
 * `fingerprints` are the declarations that the user was shown, needed for those outside policy.
 */
export function select(
  workspace: OpenWorkspace,
  selection: SessionSelection,
  names: string[],
  fingerprints: ReadonlyMap<string, string>,
): Source[] {
  const policy = workspace.policy();
  const catalog = workspace.catalog();
  const sources = names.map((name) => workspace.find(name, fingerprints.get(name), catalog));
  for (const source of sources) {
    if (isForbidden(source, policy)) throw SourcebayError.from(FORBIDDEN);
    if (!source.rules.enabled) {
      throw new SourcebayError('INVALID_INPUT', `${source.name} is disabled in ${source.origin?.file}.`);
    }
    if (!isApproved(source, policy, selection) && !fingerprints.has(source.name))
      throw SourcebayError.from(notTrusted(source));
  }
  const granted = sources.filter((source) => !isApproved(source, policy, selection));
  for (const source of granted) selection.grants.set(source.name, grantFor(source));
  for (const source of sources) {
    selection.disconnected.delete(source.name);
    if (trustLayer(source, policy) && policy.allowance.offByDefault.includes(source.name))
      selection.picked.add(source.name);
  }
  return granted;
}

/** Why a source that was planned earlier may not start now, if it may not. */
export function refusalToStart(
  workspace: OpenWorkspace,
  selection: SessionSelection,
  planned: Source,
): Failure | undefined {
  const { catalog, policy } = workspace.glance();
  const current = catalog.sources.find(({ name }) => name === planned.name);
  if (current?.fingerprint !== planned.fingerprint || !current.rules.enabled) {
    return {
      code: 'DECLARATION_CHANGED',
      message: `The declaration of ${planned.name} changed or was removed.`,
    };
  }
  if (isForbidden(current, policy)) return FORBIDDEN;
  return isApproved(current, policy, selection) ? undefined : notTrusted(current);
}
