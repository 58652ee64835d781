import { unwatchFile, watchFile } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Undo } from '../base/clock.ts';
import type { Environment } from '../base/data-folder.ts';
import { Emitter } from '../base/emitter.ts';
import { errnoOf, fileStamp, notWritable, writePrivateFile } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { SingleFlight } from '../base/single-flight.ts';
import type { VaultStatus } from '../contract/credentials.ts';
import { messageOf, SourcebayError, toFailure } from '../contract/errors.ts';
import {
  slotOf,
  valueIn,
  vaultContent,
  type CredentialId,
  type Entries,
  type VaultEntry,
} from './entries.ts';
import { fits, readHeader, seal, unseal, type VaultKey } from './format.ts';
import { systemKeychain, type Keychain } from './keychain.ts';
import { KeySources } from './keys.ts';

export interface VaultOptions {
  dataFolder: string;
  env: Environment;
  keychain?: Keychain;
}

type Change = (entries: Map<string, VaultEntry>) => void;

const FILE_NAME = 'credentials.enc';
const WATCH_INTERVAL_MS = 500;
const EMPTY: Entries = new Map();

export const vaultFile = (dataFolder: string): string => path.join(dataFolder, FILE_NAME);

/** The encrypted file that holds every secret. Several processes may share it. */
export class Vault {
  readonly file: string;
  readonly #keys: KeySources;
  readonly #loads = new SingleFlight<Entries>();
  readonly #changed = new Emitter();
  #key?: VaultKey;
  #cached?: { stamp: string; entries: Entries };
  #soughtStrongerKey = false;
  #wouldNotOpen = false;

  constructor({ dataFolder, env, keychain = systemKeychain(env) }: VaultOptions) {
    this.file = vaultFile(dataFolder);
    this.#keys = new KeySources(dataFolder, env, keychain);
  }

  /** Costs one stat, and gives the same object, while the file is unchanged. */
  async entries(): Promise<Entries> {
    const stamp = fileStamp(this.file);
    if (stamp === 'absent') return EMPTY;
    if (this.#cached?.stamp === stamp) return this.#cached.entries;
    return this.#loads.run(stamp, async () => {
      const entries = await this.#read().catch((error: unknown) => {
        this.#wouldNotOpen = true;
        throw error;
      });
      this.#cached = { stamp, entries };
      if (this.#wouldNotOpen) {
        this.#wouldNotOpen = false;
        this.#changed.emit();
      }
      // Re-keying is a bonus: a read-only disk must not fail the read.
      if (this.#mayRekey()) await this.#rewrite().catch(() => undefined);
      return entries;
    });
  }

  async get(id: CredentialId): Promise<string | undefined> {
    return valueIn(await this.entries(), id);
  }

  set(id: CredentialId, value: string): Promise<void> {
    return this.update((entries) => void entries.set(slotOf(id), { ...id, value }));
  }

  delete(id: CredentialId): Promise<void> {
    return this.deleteWhere((entry) => slotOf(entry) === slotOf(id));
  }

  async deleteWhere(matches: (entry: VaultEntry) => boolean): Promise<void> {
    if (!(await this.entries()).values().some(matches)) return;
    await this.update((entries) => entries.forEach((entry, slot) => matches(entry) && entries.delete(slot)));
  }

  /** `change` edits the newest content. Once this resolves, the change is on disk. */
  update(change: Change): Promise<void> {
    return this.#rewrite(change);
  }

  /** Reports writes, at once or within a second for another process's, and a locked vault that has opened. */
  watch(onChange: () => void): Undo {
    const onPoll = (): void => onChange();
    watchFile(this.file, { interval: WATCH_INTERVAL_MS, persistent: false }, onPoll);
    const undo = this.#changed.on(onChange);
    return () => {
      undo();
      unwatchFile(this.file, onPoll);
    };
  }

  async status(): Promise<VaultStatus> {
    try {
      const entries = await this.entries();
      return {
        file: this.file,
        count: entries.size,
        keySource: entries === EMPTY ? undefined : this.#key?.source,
      };
    } catch (error) {
      return { file: this.file, count: 0, error: toFailure(error) };
    }
  }

  /** With no `change`, it writes only for the sake of a stronger key. */
  async #rewrite(change?: Change): Promise<void> {
    await withLock(this.file, async () => {
      const entries = new Map(await this.#read());
      change?.(entries);
      const key = this.#key && !this.#mayRekey() ? this.#key : await this.#keys.strongest(this.#key);
      this.#soughtStrongerKey = true;
      if (!change && key === this.#key) return;
      await this.#replace(seal(key, JSON.stringify({ entries: [...entries.values()] })));
      this.#key = key;
      this.#cached = { stamp: fileStamp(this.file), entries };
    });
    this.#changed.emit();
  }

  #mayRekey(): boolean {
    return !this.#soughtStrongerKey && this.#keys.strongerThan(this.#key?.source).length > 0;
  }

  async #read(): Promise<Entries> {
    const content = await readFile(this.file).catch((error: unknown) => {
      if (errnoOf(error) === 'ENOENT') return undefined;
      throw new SourcebayError('VAULT_LOCKED', `The vault cannot be read: ${messageOf(error)}`);
    });
    if (!content) {
      // Whoever moves a vault away may have cleared its key from the keychain too.
      this.#key = undefined;
      return EMPTY;
    }
    const header = readHeader(this.file, content);
    const key = this.#key && fits(this.#key, content) ? this.#key : await this.#keys.recover(header, content);
    const { entries } = vaultContent.parse(JSON.parse(unseal(this.file, key, content)));
    this.#key = key;
    return new Map(entries.map((entry) => [slotOf(entry), entry]));
  }

  /** Staged in a folder of its own, so that whatever a killed writer left there goes with the next write. */
  async #replace(content: Buffer): Promise<void> {
    const staging = `${this.file}.staging`;
    await writePrivateFile(path.join(staging, FILE_NAME), content);
    await rename(path.join(staging, FILE_NAME), this.file).catch((error: unknown) => {
      throw notWritable(this.file, error);
    });
    await rm(staging, { recursive: true, force: true });
  }
}
