import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv6 } from 'node:net';
import { isLoopback } from '../contract/openable-url.ts';
import { tokenProtocol } from '../contract/socket.ts';

/** The http origin of an address or a name, if it is one. An IPv4 address may come in its IPv6 form. */
export function originAt(address: string, port?: number): URL | null {
  const name = address.replace(/^::ffff:(?=[\d.]+$)/, '');
  return URL.parse(`http://${isIPv6(name) ? `[${name}]` : name}:${port ?? ''}`);
}

/**
 * Why a request is turned away, if it is. A foreign Host is what DNS rebinding looks like, and a foreign
 * Origin is another site's page. Loopback may have any port, since a tunnel picks its own.
 */
export function refusalOf({ host, origin }: IncomingHttpHeaders, ownUrls: URL[]): string | undefined {
  const named = host && /^[\w.:[\]-]+$/.test(host) ? URL.parse(`http://${host}`) : null;
  if (!named || !(isLoopback(named) || ownUrls.some((url) => url.hostname === named.hostname))) {
    return 'This host does not go by that name. Start it with --public-url to give it one.';
  }
  const isOwnOrigin =
    ownUrls.some((url) => url.origin === origin) || (isLoopback(named) && origin === named.origin);
  return origin === undefined || isOwnOrigin ? undefined : 'Pages of another origin may not use this host.';
}

export function carriesToken(headers: IncomingHttpHeaders, token: string): boolean {
  const offered = headers['sec-websocket-protocol']?.split(',')[1]?.trim() ?? '';
  return timingSafeEqual(hash('sha256', offered, 'buffer'), hash('sha256', tokenProtocol(token), 'buffer'));
}
