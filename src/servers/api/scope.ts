import { fieldNames } from '../../auth/shapes.ts';
import { SourcebayError } from '../../contract/errors.ts';
import type { ApiEndpoint, AuthScheme } from '../../sources/model.ts';
import { isReadMethod, isWebAddress } from './reads.ts';

/** These carry a credential, frame the request, or make a server act on another method or URL. */
const RESERVED_HEADER =
  /^(authorization|proxy-.*|host|connection|upgrade|expect|te|keep-alive|transfer-encoding|content-(length|type)|accept(-encoding)?|forwarded|x-forwarded-.*|x-(original|rewrite)-url|x-(http-)?method(-override)?)$/;

/** Servers differ in how often they decode a path and in what they take for a separator; any might climb. */
function climbs(path: string): boolean {
  let decoded = path;
  for (let round = 0; round < 3; round++) {
    decoded = decoded.replace(/%(2e|2f|5c|25|3b)/gi, (escaped) => decodeURIComponent(escaped));
  }
  return /(^|[/\\])\.\.?($|[/\\;])/.test(decoded);
}

const nameIn = (pair: string): string => ([...new URLSearchParams(pair).keys()][0] ?? '').toLowerCase();

/** What a source's requests may reach, and which parts of them are not a model's to set. */
export class ApiScope {
  readonly base: URL;
  readonly headers: Record<string, string>;
  readonly #prefix: string;
  readonly #ownHeaders: Set<string>;
  readonly #ownParams: Set<string>;

  constructor({ baseUrl, headers }: ApiEndpoint, auth: AuthScheme) {
    const base = URL.parse(baseUrl);
    if (base?.protocol !== 'https:' && base?.protocol !== 'http:') {
      throw new SourcebayError('DECLARATION_INVALID', 'The base URL must start with https:// or http://.');
    }
    const lowered = (names: string[]): Set<string> => new Set(names.map((name) => name.toLowerCase()));
    this.base = base;
    this.headers = headers;
    this.#prefix = base.pathname.replace(/\/+$/, '');
    this.#ownHeaders = lowered([...Object.keys(headers), ...(auth.kind === 'headers' ? auth.names : [])]);
    this.#ownParams = lowered([
      ...base.searchParams.keys(),
      ...(auth.kind === 'query' ? fieldNames(auth) : []),
    ]);
  }

  /** Whether the source itself supplies this input, so that a model is not offered it. */
  supplies(place: string, name: string): boolean {
    const lower = name.toLowerCase();
    if (place === 'cookie') return this.#ownHeaders.has('cookie');
    if (place === 'query') return this.#ownParams.has(lower);
    return place === 'header' && (this.#ownHeaders.has(lower) || RESERVED_HEADER.test(lower));
  }

  contains({ origin, pathname }: URL): boolean {
    return origin === this.base.origin && `${pathname}/`.startsWith(`${this.#prefix}/`) && !climbs(pathname);
  }

  /** The part of a contained URL's path that follows the base URL. */
  pathOf({ pathname }: URL): string {
    return pathname.slice(this.#prefix.length) || '/';
  }

  /** `target` is a path under the base URL, or a whole URL under it, such as a link to the next page. */
  urlOf(method: string, target: string, query = ''): URL {
    const isWhole = isWebAddress(target);
    const separator = /^([/?]|$)/.test(target) ? '' : '/';
    const url = URL.parse(isWhole ? target : this.base.origin + this.#prefix + separator + target);
    // Parsing removes dot segments, after which the request would be for something that was not asked for.
    if (
      !url ||
      !this.contains(url) ||
      climbs(
        target
          .replace(/[?#].*/s, '')
          .replace(/[\t\r\n]/g, '')
          .trimEnd(),
      )
    ) {
      throw new SourcebayError('FORBIDDEN', `"${target.slice(0, 200)}" is not under this API's base URL.`);
    }
    const pairs = `${url.search.slice(1)}&${query}`
      .split('&')
      .filter((pair) => pair && !this.#ownParams.has(nameIn(pair)));
    if (isReadMethod(method) && pairs.some((pair) => /^[_. ]method$/.test(nameIn(pair)))) {
      throw new SourcebayError('FORBIDDEN', 'Give the method itself, not a _method parameter.');
    }
    url.search = [this.base.search.slice(1), ...pairs].filter(Boolean).join('&');
    return Object.assign(url, { hash: '', username: this.base.username, password: this.base.password });
  }
}
