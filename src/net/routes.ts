import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import type { SecureContext } from 'node:tls';
import { Agent, buildConnector, ProxyAgent, WebSocket, type Dispatcher } from 'undici';
import type { Environment } from '../base/data-folder.ts';
import { addressRefused, bareHost, isSocketUrl } from './addresses.ts';
import { trustedAuthorities } from './certificates.ts';
import { proxyFor, type SystemProxy } from './proxy.ts';
import { isPublicAddress } from './public-address.ts';
import { Wire } from './wire.ts';

export interface RouteOptions {
  /** A function is asked at each request, so that a login shell's variables count once they are known. */
  env: Environment | (() => Environment);
  systemProxy?: SystemProxy;
  resolve?(hostname: string): Promise<LookupAddress[]>;
  /** Opens the socket to one of `addresses`, which have passed the policy. */
  connect?(target: buildConnector.Options, addresses: LookupAddress[], done: buildConnector.Callback): void;
}

/** An event stream may be silent for hours, so callers bring their own time limits. */
const UNTIMED = { headersTimeout: 0, bodyTimeout: 0, allowH2: false };

/** Node gives up on an address after 250 ms, which is less than a round trip between some continents. */
const PATIENT = { autoSelectFamilyAttemptTimeout: 750 };

function pinnedTo(addresses: LookupAddress[]): LookupFunction {
  return (_hostname, { all }, done) =>
    done(null, all ? addresses : (addresses[0]?.address ?? ''), addresses[0]?.family);
}

function socketPathOf(url: URL): string {
  const path = decodeURIComponent(url.pathname);
  return url.protocol === 'pipe:' ? `\\\\.${path.replaceAll('/', '\\')}` : path;
}

/** Keeps one connection pool for each way of reaching a server. */
export class Routes {
  readonly #options: RouteOptions;
  readonly #wires = new Map<string, Wire>();
  #authorities?: { extra?: string; context: SecureContext };

  constructor(options: RouteOptions) {
    this.#options = options;
  }

  async wireFor(url: URL, publicOnly: boolean): Promise<Wire> {
    if (isSocketUrl(url)) {
      const socketPath = socketPathOf(url);
      return this.#kept(socketPath, () => new Agent({ ...UNTIMED, connect: { socketPath } }));
    }
    const uri = await proxyFor(url, this.#env(), this.#options.systemProxy);
    if (!uri) {
      return this.#kept(
        `${publicOnly}`,
        () => new Agent({ ...UNTIMED, connect: this.#connector(publicOnly) }),
      );
    }
    if (publicOnly) await this.demandPublic(url);
    const tls = { secureContext: this.#secureContext() };
    // Given TLS options, the library would speak TLS to a SOCKS proxy too.
    const proxyTls = uri.startsWith('https:') ? tls : undefined;
    return this.#kept(
      uri,
      () => new ProxyAgent({ ...UNTIMED, uri, requestTls: tls, proxyTls }),
      new URL(uri).host,
    );
  }

  /** A proxy or a browser may know names that this machine does not, so only what is known here is checked. */
  async demandPublic(url: URL): Promise<void> {
    this.#refusePrivate(url, await this.#addressesOf(bareHost(url)).catch(() => []));
  }

  async socket(url: string, protocols: string[]): Promise<globalThis.WebSocket> {
    const { pool } = await this.wireFor(new URL(url.replace(/^ws/, 'http')), false);
    return new WebSocket(url, { protocols, dispatcher: pool }) as unknown as globalThis.WebSocket;
  }

  async dispose(): Promise<void> {
    const wires = [...this.#wires.values()];
    this.#wires.clear();
    await Promise.allSettled(wires.map(({ pool }) => pool.destroy()));
  }

  #env(): Environment {
    const { env } = this.#options;
    return typeof env === 'function' ? env() : env;
  }

  #kept(key: string, create: () => Dispatcher, proxy?: string): Wire {
    const wire = this.#wires.get(key) ?? new Wire(create(), proxy);
    this.#wires.set(key, wire);
    return wire;
  }

  #secureContext(): SecureContext {
    const env = this.#env();
    if (!this.#authorities || this.#authorities.extra !== env.NODE_EXTRA_CA_CERTS) {
      this.#authorities = { extra: env.NODE_EXTRA_CA_CERTS, context: trustedAuthorities(env) };
    }
    return this.#authorities.context;
  }

  async #addressesOf(host: string): Promise<LookupAddress[]> {
    const family = isIP(host);
    if (family) return [{ address: host, family }];
    return this.#options.resolve?.(host) ?? lookup(host, { all: true });
  }

  #refusePrivate(url: URL, addresses: LookupAddress[]): void {
    const barred = addresses.find(({ address }) => !isPublicAddress(address));
    if (barred) throw addressRefused(url, `which is not a public address (${barred.address})`);
  }

  /** Resolves once and dials that answer, so a name cannot change between the check and the connection. */
  #connector(publicOnly: boolean): buildConnector.connector {
    const dial = async (target: buildConnector.Options, done: buildConnector.Callback): Promise<void> => {
      const addresses = await this.#addressesOf(target.hostname);
      if (publicOnly) this.#refusePrivate(new URL(`${target.protocol}//${target.host}`), addresses);
      if (this.#options.connect) return this.#options.connect(target, addresses, done);
      const secureContext = target.protocol === 'https:' ? this.#secureContext() : undefined;
      buildConnector({ ...PATIENT, allowH2: false, secureContext, lookup: pinnedTo(addresses) })(
        target,
        done,
      );
    };
    return (target, done) => void dial(target, done).catch((error: Error) => done(error, null));
  }
}
