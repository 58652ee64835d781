import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Clock, Undo } from '../base/clock.ts';
import { digest } from '../base/digest.ts';
import { Emitter } from '../base/emitter.ts';
import type { Redactor } from '../base/redaction.ts';
import type { CredentialStatus, OAuthClient } from '../contract/credentials.ts';
import { SourcebayError, toFailure, type Failure } from '../contract/errors.ts';
import type { Network } from '../net/network.ts';
import type { Exchange, Reply, Send } from '../net/replies.ts';
import type { Source } from '../sources/model.ts';
import type { Vault } from '../vault/vault.ts';
import { authorizedFetch } from './authorized-fetch.ts';
import type { CredentialChange } from './changes.ts';
import { revokeLogin, sharesGrant } from './oauth/login.ts';
import { SignIns } from './oauth/sign-ins.ts';
import { lifetimeOf, type Secret } from './records.ts';
import { Refresher } from './refresher.ts';
import { authRequired, Refusals } from './refusals.ts';
import { renewEndpointOf } from './renew-endpoint.ts';
import { isSecretValue } from './secrecy.ts';
import type { AuthServices } from './services.ts';
import { cleanField, fieldNames, fieldOf } from './shapes.ts';
import { CredentialStore, type VariableKind } from './store.ts';
import {
  findTarget,
  keepsItsPlace,
  oauthOf,
  ownerOf,
  targetOf,
  valueDestination,
  type Resolved,
  type Target,
} from './target.ts';

export interface CredentialManagerOptions {
  vault: Vault;
  network: Network;
  clock: Clock;
  redactor: Redactor;
}

export type TargetStatus = Omit<CredentialStatus, 'ready' | 'values' | 'environment'>;

/** Owns every source secret. */
export class SourceCredentialManager {
  /** A source's stored secrets changed, in this process or another. */
  readonly changed = new Emitter<CredentialChange>();
  /** Something that `status` reports changed. */
  readonly statusChanged = new Emitter();
  readonly signIns: SignIns;
  readonly #services: AuthServices;
  readonly #store: CredentialStore;
  readonly #refresher: Refresher;
  readonly #stopWatching: Undo;

  constructor({ vault, ...services }: CredentialManagerOptions) {
    this.#store = new CredentialStore(vault, services.redactor);
    this.#services = { ...services, store: this.#store, refusals: new Refusals() };
    this.#refresher = new Refresher(this.#services, path.dirname(vault.file));
    this.signIns = new SignIns(this.#services);
    this.#stopWatching = this.#store.watch((change) => this.changed.emit(change));
    for (const part of [this, this.signIns, this.#services.refusals])
      part.changed.on(() => this.statusChanged.emit());
  }

  /** The values given for a declaration's variables and inputs, by need. */
  async storedValues(workspace: string, source: Source): Promise<Record<string, string>> {
    if (source.variables.length === 0) return {};
    return this.#variables('value', workspace, source);
  }

  /** The secrets that go over a stdio server's declared environment. */
  async storedEnv(workspace: string, source: Source): Promise<Record<string, string>> {
    if (source.endpoint.transport !== 'stdio') return {};
    return this.#variables('env', workspace, source);
  }

  setValue(workspace: string, source: Source, need: string, value: string | null): Promise<void> {
    return this.#setVariable('value', workspace, source, need, value);
  }

  async setEnv(workspace: string, source: Source, name: string, value: string | null): Promise<void> {
    if (source.endpoint.transport !== 'stdio') {
      throw new SourcebayError(
        'INVALID_INPUT',
        `${source.name} runs no process, and reads no variable ${name}.`,
      );
    }
    if (!/^[^\s=\0]+$/.test(name)) {
      throw new SourcebayError(
        'INVALID_INPUT',
        'The name of a variable may not be empty, or hold a space or “=”.',
      );
    }
    await this.#setVariable('env', workspace, source, name, value);
  }

  /** After the user's own edit or rename, a source's secrets go on applying. An edited origin gets none. */
  async carryOver(workspace: string, before: Source, after: Source): Promise<void> {
    if (!keepsItsPlace(before, after)) return;
    const from = { ...ownerOf(workspace, before), destination: valueDestination(before) };
    const to = { ...ownerOf(workspace, after), destination: valueDestination(after) };
    if (!isDeepStrictEqual(from, to)) await this.#store.move(from, to);
  }

  /** Drops every secret of a source that was deleted. */
  forget(workspace: string, source: Source): Promise<void> {
    return this.#store.forget(ownerOf(workspace, source));
  }

  /** Why a source cannot be built: its token is missing, or the vault will not open. */
  async check(workspace: string, source: Source, resolved: Resolved): Promise<Failure | undefined> {
    const target = resolved.auth.kind !== 'none' && findTarget(workspace, source, resolved);
    if (!target) return undefined;
    try {
      const held = await this.#store.usable(target);
      const canTry = held || target.auth.kind === 'auto' || this.#refresher.canRefresh(target, held);
      return canTry ? undefined : toFailure(authRequired(target));
    } catch (error) {
      return toFailure(error);
    }
  }

  fetchFor(workspace: string, source: Source, resolved: Resolved): typeof fetch {
    return this.#authorized(targetOf(workspace, source, resolved), this.#services.network.fetchFrom);
  }

  exchangeFor(workspace: string, source: Source, resolved: Resolved): Exchange {
    return this.#authorized(targetOf(workspace, source, resolved), this.#services.network.exchangeFrom);
  }

  #authorized<Answer extends Reply>(
    target: Target,
    nearby: (url: Target['url']) => Send<Answer>,
  ): Send<Answer> {
    return authorizedFetch(this.#services, this.#refresher, target, nearby(target.url));
  }

  async setSecret(target: Target, typed: Secret['fields']): Promise<void> {
    const given = typed.map(({ name, value }) => ({ name, value: cleanField(target.auth, name, value) }));
    const stored = (await this.#store.read(target))?.credential;
    const kept = stored?.kind === 'secret' ? stored.fields : [];
    const fields = [...given, ...kept.filter(({ name }) => !given.some((field) => field.name === name))];
    const lifetime = lifetimeOf(this.#services.clock.now(), renewEndpointOf(target)?.fallbackTtlSecs);
    await this.#store.write(target, { kind: 'secret', fields, ...lifetime });
  }

  /** For a client whose secret is kept out of the declaration. It sends nothing. */
  setClient(target: Target, client: OAuthClient): Promise<void> {
    return this.#store.setClient(target, { ...client, boundTo: digest(oauthOf(target) ?? {}) });
  }

  /** Removes the credential first, so that a server that cannot be reached does not keep the user signed in. */
  async signOut(target: Target): Promise<{ revoked: boolean }> {
    this.signIns.cancel(target);
    await this.#refresher.settle();
    const stored = (await this.#store.read(target))?.credential;
    await this.#store.remove(target, 'credential', 'step-up');
    if (stored?.kind !== 'login') return { revoked: false };
    const inUse = (await this.#store.logins()).some((other) => sharesGrant(stored, other));
    return { revoked: !inUse && (await revokeLogin(this.#services, stored)) };
  }

  async status(target: Target): Promise<TargetStatus> {
    const held = await this.#store.read(target);
    const stored = held?.credential;
    const oauth = oauthOf(target);
    const has = (name: string): boolean => stored?.kind === 'secret' && fieldOf(stored, name) !== undefined;
    return {
      scheme: target.auth.kind,
      destination: target.destination,
      fields: fieldNames(target.auth).map((name) => ({ name, stored: has(name) })),
      login:
        oauth && stored?.kind === 'login' ? { account: stored.account, scopes: stored.scopes } : undefined,
      refused: this.#services.refusals.refused(target, held),
      clientId: oauth && (await this.#store.client(target))?.clientId,
      signIn: this.signIns.stateOf(target),
    };
  }

  /** Call it before the network is disposed: a refresh that is under way must finish. */
  async dispose(): Promise<void> {
    this.#stopWatching();
    this.signIns.dispose();
    await this.#refresher.settle();
  }

  async #variables(kind: VariableKind, workspace: string, source: Source): Promise<Record<string, string>> {
    const values = await this.#store.variables(kind, ownerOf(workspace, source), valueDestination(source));
    const secrets = Object.entries(values).filter(([name]) => kind === 'env' || isSecretValue(source, name));
    // Logs are masked a line at a time, and a key may have several.
    this.#services.redactor.add(...secrets.flatMap(([, value]) => [value, ...value.split(/\s*\n\s*/)]));
    return values;
  }

  async #setVariable(
    kind: VariableKind,
    workspace: string,
    source: Source,
    name: string,
    value: string | null,
  ): Promise<void> {
    if (value?.includes('\0'))
      throw new SourcebayError('INVALID_INPUT', `The value for ${name} holds a null character.`);
    const id = { kind, ...ownerOf(workspace, source), name, destination: valueDestination(source) };
    await this.#store.setVariable(id, value);
  }
}
