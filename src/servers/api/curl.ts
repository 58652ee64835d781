import { unescape } from 'node:querystring';
import { looksSecret } from '../../base/redaction.ts';
import type { Draft } from '../../contract/drafts.ts';
import { SourcebayError } from '../../contract/errors.ts';
import { shellWords, withoutLeadIn } from './shell-words.ts';

const LONGEST_LINE = 2 ** 20;

const SHORT_OPTIONS: Record<string, string> = {
  H: 'header',
  X: 'request',
  u: 'user',
  d: 'data',
  F: 'form',
  b: 'cookie',
  T: 'upload-file',
  G: 'get',
  E: 'cert',
};
const SHORT_WITH_VALUE = 'HXudFbTAeomxwcCDEKrUyYz';
const LONG_WITH_VALUE =
  /^(header|request|user(-agent)?|data(-.+)?|form(-string)?|json|cookie(-jar)?|upload-file|url(-query)?|oauth2-bearer|referer|output|(max|retry)-.+|retry|connect-t.+|proxy(-user|-header)?|write-out|dump-header|(ca)?cert|key|resolve|range|config|limit-rate|aws-sigv4|unix-socket)$/;
/** What a browser adds, or what belongs to one request and not to the API. */
const PASSING_HEADER =
  /^(sec-.*|accept-(encoding|language)|content-length|host|connection|origin|referer|user-agent|priority|pragma|cache-control|dnt|te|if-.*|idempotency-key|x-request-id)$/i;
/** Ways of signing in that a source does not have. */
const OTHER_AUTH = /^(cert|aws-sigv4|digest|ntlm|negotiate)$/;
const PLACEHOLDER =
  /^[$<{[]|[Yy]our|YOUR|[xX]{6}|\*{3}|\.{3}|^[A-Z_-]{0,30}(TOKEN|KEY|SECRET|PASSWORD)[A-Z_-]*$/;
/** An API usually begins after its version. */
const API_ROOT = /^(\/[^/]+){0,2}?\/v\d[\w.]*(?=\/|$)|^\/api(\/\d[\d.]*)?(?=\/|$)/;

type Pair = [name: string, value: string];

export interface CurlImport {
  /** Holds no secret. */
  draft: Draft;
  /** The fields of the credential, where the line has a real one and no placeholder. */
  credential?: { name: string; value: string }[];
  /** The query keys and options that the line also signs in with, and the source will not. */
  unsent: string[];
}

export const isCurl = (text: string): boolean => /^curl(\.exe)?\s/.test(withoutLeadIn(text));

/** Options by their long names; a bare word is a `url`. */
function optionsOf(words: string[]): Pair[] {
  const options: Pair[] = [];
  const rest = words.values().drop(1);
  const next = (): string => rest.next().value ?? '';
  for (const word of rest) {
    const long = /^--([^=]+)(?:=(.*))?$/s.exec(word);
    if (long?.[1]) options.push([long[1], long[2] ?? (LONG_WITH_VALUE.test(long[1]) ? next() : '')]);
    else if (!word.startsWith('-')) options.push(['url', word]);
    else {
      for (let at = 1; at < word.length; at++) {
        const takesValue = SHORT_WITH_VALUE.includes(word.charAt(at));
        options.push([SHORT_OPTIONS[word.charAt(at)] ?? '', takesValue ? word.slice(at + 1) || next() : '']);
        if (takesValue) break;
      }
    }
  }
  return options;
}

function splitAt(separator: string, text: string): Pair {
  const [name = '', ...rest] = text.split(separator);
  return [name.trim(), rest.join(separator).trim()];
}

function authOf(headers: Pair[], query: Pair[]): { auth: Partial<Draft>; fields: Pair[] } {
  const [[name, value] = ['', '']] = headers;
  if (headers.length === 1 && name.toLowerCase() === 'authorization') {
    const [scheme, token] = value.includes(' ') ? splitAt(' ', value) : ['', value];
    if (scheme.toLowerCase() !== 'basic') {
      return {
        auth: { authType: 'bearer', ...(scheme !== 'Bearer' && { authScheme: scheme }) },
        fields: [['token', token]],
      };
    }
    const pair = /^[\w+/]+=*$/.test(token) ? Buffer.from(token, 'base64').toString() : '';
    const [username, password] = splitAt(':', pair);
    return {
      auth: { authType: 'basic' },
      fields: pair.includes(':')
        ? [
            ['username', username],
            ['password', password],
          ]
        : [],
    };
  }
  if (name)
    return { auth: { authType: 'header', headerNames: headers.map(([each]) => each) }, fields: headers };
  const keys = new Map(query);
  return keys.size > 0
    ? { auth: { authType: 'query', queryParam: [...keys.keys()].join(', ') }, fields: [...keys] }
    : { auth: { authType: 'none' }, fields: [] };
}

function nameOf({ hostname }: URL): string {
  const labels = /^[\d.]+$|:/.test(hostname) ? [] : hostname.split('.');
  const telling = labels.slice(0, -1).filter((label) => !/^(api|www|co|com|googleapis)$/.test(label));
  return telling.at(-1) ?? labels[0] ?? 'api';
}

/** Turns a pasted curl command into the form of an API source. It runs nothing. */
export function parseCurl(line: string): CurlImport {
  if (line.length > LONGEST_LINE)
    throw new SourcebayError('LIMIT_EXCEEDED', 'The curl command is over 1 MiB.');
  const options = optionsOf(shellWords(line));
  const given = (name: RegExp): string[] =>
    options.filter(([key]) => name.test(key)).map(([, value]) => value);
  const address = given(/^url$/).find((word) => word.includes('://')) ?? given(/^url$/)[0] ?? '';
  const url = URL.parse(
    address.includes('://')
      ? address
      : `${/^(localhost|127\.)/.test(address) ? 'http' : 'https'}://${address}`,
  );
  if (!url || !/^https?:$/.test(url.protocol) || /[${}]/.test(url.host)) {
    throw new SourcebayError(
      'INVALID_INPUT',
      'The curl command has no http or https address. Write out any variable in it.',
    );
  }

  const dataIsQuery = given(/^get$/).length > 0;
  const sendsBody = !dataIsQuery && given(/^(data|form|json|upload-file)/).length > 0;
  const query = [
    ...new URLSearchParams(
      [url.search.slice(1), ...given(dataIsQuery ? /^(data|url-query)/ : /^url-query$/)].join('&'),
    ),
  ];
  const logins = [...given(/^user$/), ...(url.username ? [unescape(`${url.username}:${url.password}`)] : [])];
  const headers = [
    ...given(/^header$/).map((header) => splitAt(':', header)),
    ...given(/^oauth2-bearer$/).map((token): Pair => ['Authorization', `Bearer ${token}`]),
    ...logins.map((login): Pair => ['Authorization', `Basic ${Buffer.from(login).toString('base64')}`]),
    ...given(/^cookie$/).map((cookie): Pair => ['Cookie', cookie.includes('=') ? cookie : '']),
  ].filter(([name, value]) => value && /^[\w-]+$/.test(name) && !PASSING_HEADER.test(name));

  // Data with no type is a form to curl, where a source would send JSON.
  const isUntyped = !headers.some(([name]) => /^content-type$/i.test(name));
  if (sendsBody && isUntyped && given(/^data/).some((data) => /^[\w.[\]%-]+=/.test(data)))
    headers.push(['Content-Type', 'application/x-www-form-urlencoded']);

  const isSecret = ([name]: Pair): boolean =>
    (looksSecret(name) || /^appid$/i.test(name)) && !/page|next|sync|sort|order|group|project/i.test(name);
  const { auth, fields } = authOf(headers.filter(isSecret), query.filter(isSecret));
  const root = API_ROOT.exec(url.pathname)?.[0] ?? '';
  const search = new URLSearchParams(query.filter((pair) => !isSecret(pair))).toString();
  const reads = (given(/^request$/)[0]?.toUpperCase() ?? (sendsBody ? 'POST' : 'GET')) === 'GET';
  // A placeholder cannot be sent, and a very long segment may be a token.
  const isTestable = reads && !/\$|%7B|%3C|\/:|[^/]{40}/.test(url.pathname);
  const isReal =
    fields.length > 0 && !fields.some(([, value]) => PLACEHOLDER.test(value.replace(/^Bearer /, '')));
  const unsent = [
    ...(auth.authType === 'query' ? [] : query.filter(isSecret).map(([name]) => `?${name}`)),
    ...options.filter(([name]) => OTHER_AUTH.test(name)).map(([name]) => `--${name}`),
  ];
  return {
    unsent: [...new Set(unsent)],
    draft: {
      name: nameOf(url),
      transport: 'api',
      url: url.origin + root,
      headers: headers
        .filter(
          (pair) => !isSecret(pair) && !/^content-type:(application\/json|multipart)/i.test(pair.join(':')),
        )
        .map(([key, value]) => ({ key, value })),
      ...auth,
      ...(isTestable && { testPath: (url.pathname.slice(root.length) || '/') + (search && `?${search}`) }),
    },
    credential: isReal ? fields.map(([name, value]) => ({ name, value })) : undefined,
  };
}
