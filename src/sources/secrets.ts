import { looksSecret } from '../base/redaction.ts';
import type { Endpoint } from './model.ts';

const SCHEME = /^(?:bearer|basic|token) +/i;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
const ISSUED_TOKEN =
  /(?<![\w-])(?:sk[-_]|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|ntn_|hf_|eyJ)[\w.-]{12,}/g;
/** A long run of letters and digits, such as a key in the path of a URL. One that pins a version is none. */
const RANDOM_RUN = /(?<![a-z\d@#]|sha256:)(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{32,}/gi;
const FILE_PATH = /^(?:[~.]*\/(?![/*])|[A-Za-z]:[/\\])\S*$/;
const NAME_THEN_VALUE =
  /(?<![\w.-])([\w.-]+)\\?["']?(?:\s*[=:]\s*|(?<=--[\w-]{1,40}) +)\\?["']?(?:(?:bearer|basic|token) +)?/gi;
const VALUE = /[^\s"'&\\]+/y;
const FLAG = /^--?[\w-]+$/;

/** A placeholder, a path or a switch says where a secret is or whether to use one, and is none itself. */
const isReference = (value: string): boolean =>
  /^(?:(?:\$\{|\{env:)[^}]*\}$|\$[A-Z_][A-Z\d_]*$|[~.]*\/[\w.]+\/|\.{1,2}\/|--|(?:true|false|none|oauth)$)/.test(
    value,
  ) && !value.includes(':-');

function namedSecrets(text: string): string[] {
  const found: string[] = [];
  // Most arguments are one word, and this pattern is slow to compile.
  if (!/[=: ]/.test(text)) return found;
  let taken = 0;
  for (const match of text.matchAll(NAME_THEN_VALUE)) {
    if (match.index < taken || !looksSecret(match[1] ?? '')) continue;
    VALUE.lastIndex = match.index + match[0].length;
    const value = VALUE.exec(text)?.[0] ?? '';
    taken = VALUE.lastIndex;
    // In `${TOKEN:-default}` the secret is the default, and `${env:TOKEN}` holds none.
    const inPlaceholder = text.startsWith('${', match.index - 2);
    found.push(inPlaceholder ? (/^-([^}]*)/.exec(value)?.[1] ?? '') : value);
  }
  return found;
}

function formedSecrets(text: string): string[] {
  const passwords = text.includes('://')
    ? [...text.matchAll(URL_PASSWORD)].map((match) => match[1] ?? '')
    : [];
  return [...passwords, ...(text.match(ISSUED_TOKEN) ?? [])];
}

/** What looks like a secret inside a URL, an argument or a line of text. */
export function secretsIn(text: string): string[] {
  const runs = FILE_PATH.test(text) ? [] : (text.match(RANDOM_RUN) ?? []);
  const found = [...namedSecrets(text), ...formedSecrets(text), ...runs];
  return [...new Set(found)].filter((value) => value !== '' && !isReference(value));
}

/** The secrets in a variable's or header's value. */
export function secretsOfValue(key: string, value: string): string[] {
  const bare = value.trim().replace(SCHEME, '');
  if (bare.includes('${') || !((key && looksSecret(key)) || SCHEME.test(value))) return secretsIn(value);
  return bare === '' || isReference(bare) ? [] : [bare];
}

/** The secrets of each argument, of which the one before may be the name. */
export function secretsOfArguments(args: string[]): string[][] {
  return args.map((argument, index) => {
    const previous = args[index - 1] ?? '';
    const isNamed = previous.startsWith('-') && FLAG.test(previous) && !FLAG.test(argument);
    return secretsOfValue(isNamed ? previous : '', argument);
  });
}

export function secretsOfEndpoint(endpoint: Endpoint): string[] {
  if (endpoint.transport === 'local') return [];
  const table = endpoint.transport === 'stdio' ? endpoint.env : endpoint.headers;
  const inText =
    endpoint.transport === 'stdio'
      ? secretsOfArguments(endpoint.args).flat()
      : secretsIn(endpoint.transport === 'api' ? endpoint.baseUrl : endpoint.url);
  return [...inText, ...Object.entries(table).flatMap(([key, value]) => secretsOfValue(key, value))];
}

/** Only what is surely a secret: an id or a short word after `--key` is not. */
export function sureSecretsIn(text: string): string[] {
  const long = namedSecrets(text).filter((value) => value.length >= 16);
  return [...long, ...formedSecrets(text)].filter((value) => !isReference(value));
}
