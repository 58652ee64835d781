import { isSecretValue } from '../../auth/secrecy.ts';
import { findTarget, ownerOf, targetOf, type Owner, type Target } from '../../auth/target.ts';
import type { SourceRef } from '../../contract/common.ts';
import type { credentialMethods, CredentialStatus } from '../../contract/credentials.ts';
import { SourcebayError } from '../../contract/errors.ts';
import { nameOfNeed } from '../../contract/needs.ts';
import { loginEnvironment } from '../../servers/login-environment.ts';
import { Expansion } from '../../sources/expansion.ts';
import type { Source } from '../../sources/model.ts';
import type { Feature, HostCore } from '../core.ts';

export function credentialFeature(core: HostCore): Feature<typeof credentialMethods> {
  const { credentials, sources, questions } = core;
  const find = ({ workspace, source }: SourceRef): Source => sources.workspace(workspace).find(source);

  async function expand(ref: SourceRef): Promise<{ source: Source; stored: string[]; expansion: Expansion }> {
    const { workspace } = ref;
    const source = find(ref);
    const stored = await credentials.storedValues(workspace, source);
    const env = source.variables.length > 0 ? await loginEnvironment(core.environment()) : core.environment();
    const expansion = new Expansion(source, { workspace, dataFolder: core.dataFolder, env, stored });
    return { source, stored: Object.keys(stored), expansion };
  }

  async function target(ref: SourceRef): Promise<Target> {
    const { source, expansion } = await expand(ref);
    if (expansion.needs.size > 0) {
      const names = [...expansion.needs].map(nameOfNeed).join(', ');
      throw new SourcebayError('VALUE_MISSING', `${source.name} first needs a value for ${names}.`);
    }
    return targetOf(ref.workspace, source, expansion);
  }

  async function status(ref: SourceRef): Promise<CredentialStatus> {
    const { workspace } = ref;
    const { source, stored, expansion } = await expand(ref);
    const values = source.variables
      .filter((need) => expansion.needs.has(need) || stored.includes(need))
      .map((need) => ({
        need,
        state: stored.includes(need) ? ('stored' as const) : ('missing' as const),
        ...source.prompts?.find((prompt) => prompt.need === need),
        secret: isSecretValue(source, need),
      }));
    const complete = expansion.needs.size === 0;
    const remote = complete && findTarget(workspace, source, expansion);
    if (remote) {
      const own = await credentials.status(remote);
      const ready = !own.refused && !(await credentials.check(workspace, source, expansion));
      return { ...own, destination: core.redactor.mask(remote.destination), values, ready };
    }
    const isLocalServer = source.endpoint.transport === 'stdio';
    const environment = isLocalServer
      ? Object.keys(await credentials.storedEnv(workspace, source))
      : undefined;
    return { scheme: source.auth.kind, fields: [], refused: false, values, environment, ready: complete };
  }

  /** A sign-in sends requests, which only a source that may run is allowed to cause. */
  function demandApproved(ref: SourceRef): void {
    const refusal = sources.workspace(ref.workspace).refusal(find(ref));
    const sessions = sources.sessionsOf(ref.workspace);
    if (refusal && !sessions.some((session) => session.entry(ref.source).admission.verdict === 'run')) {
      throw SourcebayError.from(refusal);
    }
  }

  /** Variables are launch values, so saving one is a save that the connection follows. */
  function follow(ref: SourceRef): Promise<void> {
    return sources.followSave(ownerOf(ref.workspace, find(ref)).workspace, [ref.source]);
  }

  /** An API connects without a request, so only a new plan shows that its credential is gone. It follows no edit. */
  async function endAccount({ workspace, source: name }: Owner): Promise<void> {
    core.pool.reconnect(workspace, name);
    await Promise.allSettled(
      sources.sessionsOf(workspace).map(async (session) => {
        const { source, loaded } = session.entry(name);
        if (loaded?.fingerprint === source.fingerprint) await session.follow('on-need', [name]);
      }),
    );
  }

  /** A turn that waits for a credential goes on wherever that was given: its card, the panel or a terminal. */
  async function answerWaitingCards(owner: Owner): Promise<void> {
    const cards = questions.list().filter(({ workspace, question }) => {
      const asksForOne = question.kind === 'credential' || question.kind === 'sign-in';
      return asksForOne && question.source === owner.source && (owner.workspace ?? workspace) === workspace;
    });
    await Promise.allSettled(
      cards.map(async ({ id, workspace }) => {
        if ((await status({ workspace, source: owner.source })).ready)
          questions.answer(id, { decision: 'allow' });
      }),
    );
  }

  const undos = [
    credentials.changed.on(({ accountEnded, ...owner }) => {
      if (accountEnded) void endAccount(owner);
      void answerWaitingCards(owner);
    }),
    credentials.statusChanged.on(() => core.emit({ name: 'credentials.changed', payload: {} })),
  ];
  return {
    handlers: {
      'credentials.status': status,
      'credentials.set': async (input) => credentials.setSecret(await target(input), input.fields),
      'credentials.setValue': async ({ need, value, ...ref }) => {
        const source = find(ref);
        if (!source.variables.includes(need)) {
          throw new SourcebayError(
            'INVALID_INPUT',
            `${source.name} reads no value named ${nameOfNeed(need)}.`,
          );
        }
        await credentials.setValue(ref.workspace, source, need, value);
        await follow(ref);
      },
      'credentials.setEnv': async ({ name, value, ...ref }) => {
        await credentials.setEnv(ref.workspace, find(ref), name, value);
        await follow(ref);
      },
      'credentials.signOut': async (ref) => credentials.signOut(await target(ref)),
      'signIn.begin': async ({ workspace, source, ...options }) => {
        demandApproved({ workspace, source });
        return credentials.signIns.begin(await target({ workspace, source }), options);
      },
      'signIn.cancel': async (ref) => credentials.signIns.cancel(await target(ref)),
      'signIn.finish': ({ url }) => credentials.signIns.finish(url),
      'vault.status': () => core.vault.status(),
    },
    dispose: () => undos.forEach((undo) => undo()),
  };
}
