import path from 'node:path';
import * as z from 'zod';
import type { Undo } from '../base/clock.ts';
import { digest } from '../base/digest.ts';
import { JsonStore } from '../base/json-store.ts';
import type { Redactor } from '../base/redaction.ts';
import { slotOf, valueIn, type CredentialId, type Entries, type VaultEntry } from '../vault/entries.ts';
import type { Vault } from '../vault/vault.ts';
import { changesBetween, type CredentialChange } from './changes.ts';
import { credential, enteredClient, type Credential, type EnteredClient, type Login } from './records.ts';
import { secretsIn, serves } from './shapes.ts';
import { ownerKey, type Owner, type Target } from './target.ts';

export type VariableKind = 'value' | 'env';
type BoundOwner = Owner & { destination: string };

/** A credential as it was read. `version` differs after any write. */
export interface Held {
  credential: Credential;
  version: string;
}

const NOTHING: Entries = new Map();
const holders = z.object({ owners: z.array(z.string()).default([]) });

type Part = 'credential' | 'client' | 'step-up';

function idOf({ owner, destination }: Target, name: Part): CredentialId {
  return { kind: 'secret', ...owner, name, destination };
}

/** The sources' part of the vault. Credentials that pass through here are made known to the redactor. */
export class CredentialStore {
  readonly #vault: Vault;
  readonly #redactor: Redactor;
  /** Hashes of who ever stored something, so that a vault that will not open stops only those sources. */
  readonly #holders: JsonStore<z.infer<typeof holders>>;
  /** What each target held when it was last read. */
  readonly #lastRead = new Map<string, Held>();
  /** The owners that were turned away by a vault that would not open. */
  readonly #stopped = new Map<string, Owner>();
  #unreadable = false;
  #announced?: Entries;

  constructor(vault: Vault, redactor: Redactor) {
    this.#vault = vault;
    this.#redactor = redactor;
    const file = path.join(path.dirname(vault.file), 'credential-holders.json');
    this.#holders = new JsonStore(file, 1, holders, () => ({}));
  }

  async read(target: Target): Promise<Held | undefined> {
    if (target.auth.kind === 'none') return undefined;
    const { owner, auth } = target;
    const entries = await (auth.kind === 'auto' ? this.#entriesFor(owner) : this.#entries(owner));
    const version = valueIn(entries, idOf(target, 'credential'));
    if (version === undefined) return undefined;
    const last = this.#lastRead.get(target.key);
    const held =
      last?.version === version ? last : { credential: credential.parse(JSON.parse(version)), version };
    this.#lastRead.set(target.key, held);
    if (last !== held && last?.credential.kind === 'login')
      this.#redactor.retire(last.credential.accessToken, last.credential.refreshToken ?? '');
    this.#redactor.add(...secretsIn(held.credential));
    return held;
  }

  async usable(target: Target): Promise<Held | undefined> {
    const held = await this.read(target);
    return held && serves(held.credential, target.auth) ? held : undefined;
  }

  /** With `replacing`, writes only over that version: a refresh must not undo a sign-out or a new login. */
  async write(target: Target, value: Credential, replacing?: string): Promise<void> {
    this.#redactor.add(...secretsIn(value));
    await this.#put(idOf(target, 'credential'), JSON.stringify(value), replacing);
  }

  remove(target: Target, ...parts: Part[]): Promise<void> {
    const slots = parts.map((part) => slotOf(idOf(target, part)));
    return this.#vault.deleteWhere((entry) => slots.includes(slotOf(entry)));
  }

  /** The challenge that named a missing scope. The sign-in that asks for it may be another process's. */
  async stepUp(target: Target): Promise<string | undefined> {
    return valueIn(await this.#entries(), idOf(target, 'step-up'));
  }

  async setStepUp(target: Target, challenge: string): Promise<void> {
    if ((await this.stepUp(target)) !== challenge) await this.#put(idOf(target, 'step-up'), challenge);
  }

  async logins(): Promise<Login[]> {
    return [...(await this.#entries()).values()]
      .filter(({ kind, name }) => kind === 'secret' && name === 'credential')
      .map(({ value }) => credential.parse(JSON.parse(value)))
      .filter((stored) => stored.kind === 'login');
  }

  async client(target: Target): Promise<EnteredClient | undefined> {
    const text = valueIn(await this.#entries(), idOf(target, 'client'));
    const client = text === undefined ? undefined : enteredClient.parse(JSON.parse(text));
    this.#redactor.add(client?.clientSecret ?? '');
    return client;
  }

  async setClient(target: Target, client: EnteredClient): Promise<void> {
    this.#redactor.add(client.clientSecret ?? '');
    await this.#put(idOf(target, 'client'), JSON.stringify(client));
  }

  async variables(kind: VariableKind, owner: Owner, destination: string): Promise<Record<string, string>> {
    const found = [...(await this.#entriesFor(owner)).values()].filter(
      (entry) => entry.kind === kind && entry.destination === destination && this.#belongs(entry, owner),
    );
    return Object.fromEntries(found.map(({ name, value }) => [name, value]));
  }

  async setVariable(id: CredentialId & { kind: VariableKind }, value: string | null): Promise<void> {
    if (value === null) return this.#vault.delete(id);
    await this.#put(id, value);
  }

  /** Gives one owner's secrets to another. Those bound to `from.destination` are bound anew. */
  async move(from: BoundOwner, to: BoundOwner): Promise<void> {
    if (!(await this.#holdsAny(from))) return;
    await this.#noteHolder(to);
    await this.#vault.update((entries) => {
      for (const entry of [...entries.values()].filter((entry) => this.#belongs(entry, from))) {
        const destination = entry.destination === from.destination ? to.destination : entry.destination;
        const moved = { ...entry, ...to, destination };
        entries.delete(slotOf(entry));
        entries.set(slotOf(moved), moved);
      }
    });
  }

  async forget(owner: Owner): Promise<void> {
    if (await this.#holdsAny(owner)) await this.#vault.deleteWhere((entry) => this.#belongs(entry, owner));
  }

  /** Names each source whose secrets were changed, by this process or another, or can be read again. */
  watch(onChange: (change: CredentialChange) => void): Undo {
    const announce = (entries: Entries): void => {
      const freed = [...this.#stopped.values()].map((owner) => ({ ...owner, accountEnded: false }));
      const changes = [...changesBetween(this.#announced ?? NOTHING, entries), ...freed];
      this.#stopped.clear();
      this.#announced = entries;
      this.#unreadable = false;
      changes.forEach(onChange);
    };
    return this.#vault.watch(() => void this.#vault.entries().then(announce, () => undefined));
  }

  #belongs(entry: VaultEntry, owner: Owner): boolean {
    return entry.source === owner.source && entry.workspace === owner.workspace;
  }

  #everStored(owner: Partial<Owner>): boolean {
    return this.#holders.read().owners.includes(digest(ownerKey(owner)));
  }

  async #noteHolder(owner: Partial<Owner>): Promise<void> {
    if (!this.#everStored(owner))
      await this.#holders.update(({ owners }) => owners.push(digest(ownerKey(owner))));
  }

  async #holdsAny(owner: Owner): Promise<boolean> {
    return (await this.#entriesFor(owner)).values().some((entry) => this.#belongs(entry, owner));
  }

  async #put(id: CredentialId, value: string, replacing?: string): Promise<void> {
    await this.#entries();
    await this.#noteHolder(id);
    await this.#vault.update((entries) => {
      if (replacing === undefined || valueIn(entries, id) === replacing)
        entries.set(slotOf(id), { ...id, value });
    });
  }

  async #entries(needer?: Owner): Promise<Entries> {
    try {
      const entries = await this.#vault.entries();
      this.#announced ??= entries;
      this.#unreadable = false;
      return entries;
    } catch (error) {
      this.#unreadable = true;
      if (needer) this.#stopped.set(ownerKey(needer), needer);
      throw error;
    }
  }

  /** For a source that may have no secret at all. It does not ask a locked keychain again at every call. */
  async #entriesFor(owner: Owner): Promise<Entries> {
    if (this.#unreadable && !this.#everStored(owner)) return NOTHING;
    return this.#entries(owner).catch((error: unknown) => {
      if (this.#everStored(owner)) throw error;
      return NOTHING;
    });
  }
}
