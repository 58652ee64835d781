import { Emitter } from '../base/emitter.ts';
import { SourcebayError } from '../contract/errors.ts';
import type { HostClient } from '../contract/index.ts';
import { requestOver, type ConnectionState, type Notice } from '../contract/link.ts';
import { openableUrl } from '../contract/openable-url.ts';
import { SocketLink } from '../contract/socket-link.ts';
import { tokenInLink } from '../contract/socket.ts';
import type { Host } from '../host/create-host.ts';
import { Visit } from '../server/visit.ts';
import type { CredentialId } from '../vault/entries.ts';
import type { WindowStateStore } from './window-state.ts';

const tokenId = (address: string): CredentialId => ({ kind: 'host', name: address });

/** The host that the window shows: the app's own, or a headless one. The page never sees the token again. */
export class HostConnection {
  readonly notices = new Emitter<Notice>();
  /** To the app's own host. A headless one keeps its own for each client. */
  readonly visit: Visit;
  readonly #own: Host;
  readonly #saved: WindowStateStore;
  #remote?: { address: string; link: SocketLink };

  constructor(own: Host, saved: WindowStateStore) {
    this.#own = own;
    this.visit = new Visit(own.request);
    this.#saved = saved;
    own.subscribe((event) => this.#remote ?? this.notices.emit({ kind: 'event', event }));
  }

  get state(): ConnectionState {
    return this.#remote?.link.state ?? 'connected';
  }

  readonly request: HostClient['request'] = (name, input) =>
    this.#remote ? requestOver(this.#remote.link, name, input) : this.visit.request(name, input);

  /** Goes back to the host of the last run. If the vault will not open, the page asks for the token. */
  async restore(): Promise<void> {
    const address = this.#saved.read().attachedTo;
    if (!address) return;
    const token = await this.#own.core.vault.get(tokenId(address)).catch(() => undefined);
    this.#use({ address, link: this.#open(address, token ?? '') });
  }

  /** `target` may be the whole link that `serve` printed. Gives its origin. */
  async attach(target: string, typedToken: string): Promise<string> {
    const address = new URL(openableUrl(target)).origin;
    const token = tokenInLink(typedToken || target) ?? typedToken.trim();
    const link = this.#open(address, token, 0);
    try {
      await requestOver(link, 'preferences.get', {});
    } catch (error) {
      throw link.state === 'refused'
        ? new SourcebayError('INVALID_INPUT', `${address} did not accept the token.`)
        : error;
    } finally {
      link.close();
    }
    await this.#own.core.vault.set(tokenId(address), token);
    await this.#saved.save({ attachedTo: address });
    this.#use({ address, link: this.#open(address, token) });
    return address;
  }

  async detach(): Promise<void> {
    // A locked vault must not keep the window on a host that is gone.
    if (this.#remote) await this.#own.core.vault.delete(tokenId(this.#remote.address)).catch(console.warn);
    await this.#saved.save({ attachedTo: undefined });
    this.#use(undefined);
  }

  close(): void {
    this.#remote?.link.close();
  }

  #open(address: string, token: string, patienceMs?: number): SocketLink {
    const { network } = this.#own.core;
    return new SocketLink({
      address,
      token,
      patienceMs,
      open: (url, protocols) => network.socket(url, protocols),
    });
  }

  #use(remote: { address: string; link: SocketLink } | undefined): void {
    this.visit.end();
    this.close();
    this.#remote = remote;
    remote?.link.subscribe((notice) => this.notices.emit(notice));
  }
}
