import { unescape } from 'node:querystring';
import { SourcebayError } from '../contract/errors.ts';
import { isLoopback } from '../contract/openable-url.ts';

/** A URL's host name as a resolver takes it: no brackets, no final dot. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.$/g, '');
}

export function isSocketUrl(url: URL): boolean {
  return url.protocol === 'unix:' || url.protocol === 'pipe:';
}

/** Who receives a request: the origin, or the socket of a `unix:` or `pipe:` URL. */
export function destinationOf(url: URL): string {
  return isSocketUrl(url) ? `${url.protocol}//${url.host}${url.pathname}` : url.origin;
}

/** What Basic authentication sends for the user name and password in a URL. */
export function basicCredentialOf({ username, password }: URL): string | undefined {
  return username || password
    ? Buffer.from(unescape(`${username}:${password}`)).toString('base64')
    : undefined;
}

/** A URL that a server gave, relative to its own. On a socket the path stands in the fragment. */
export function resolveFrom(base: URL, reference: string): URL | null {
  const onSameSocket = isSocketUrl(base) && reference.startsWith('/');
  return URL.parse(onSameSocket ? `#${reference}` : reference, base.href);
}

/** Whether `url` is on the approved endpoint's own host, on any port, and no less protected. */
export function isOnHostOf(approved: URL, url: URL): boolean {
  if (isSocketUrl(approved) || isSocketUrl(url)) return destinationOf(approved) === destinationOf(url);
  if (url.protocol !== 'https:' && url.protocol !== 'http:') return false;
  if (isLoopback(approved)) return isLoopback(url);
  return bareHost(approved) === bareHost(url) && (url.protocol === 'https:' || approved.protocol === 'http:');
}

/** `details.origin` is what a person could approve. */
export function addressRefused(url: URL, reason: string): SourcebayError {
  const web = url.protocol === 'https:' || url.protocol === 'http:';
  const message = `The server pointed to ${web ? url.origin : `a ${url.protocol} address`}, ${reason}.`;
  return new SourcebayError('ADDRESS_REFUSED', message, web ? { details: { origin: url.origin } } : {});
}
