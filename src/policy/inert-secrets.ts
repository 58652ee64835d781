import { looksSecret } from '../base/redaction.ts';
import type { Endpoint } from '../sources/model.ts';
import { secretsIn, secretsOfValue } from '../sources/secrets.ts';

/** Names such as RESTIC_PASSWORD_COMMAND speak of a secret, and hold what runs or is loaded to get it. */
const LEADS_TO_CODE =
  /^(?:LD_|DYLD_|GIT_CONFIG)|(?:command|cmd|exec|process|program|script|helper|provider|plugin|module|file|path|dir|home|config|opts|options|args|flags|application_credentials)s?[_\d]*$/i;
/** Names whose value is an address or a set of headers, with a secret somewhere inside. */
const HOLDS_SECRETS = /(?:^|_)(?:ur[li]|endpoint|host|proxy|db|database|connection(?:_?string)?|headers?)$/i;
const AUTHORITY = /:\/\/[^\s/?#]*/g;
/** `-e NAME`, `--token=${NAME}` or `Header: Bearer ${NAME}`: the value is handed on, and not run. */
const HANDED_ON = /^(?:\w+|(?:--[\w-]+=|[\w-]+: ?(?:\w+ )?)\$\{[\w:]+\})$/;

/**
 * The secrets in a server's variables that cannot decide what runs, and so may be masked for the one who approves it.
 * A file can be given any name, so the look of a value proves nothing. The variable's name decides, and its use.
 */
export function inertSecrets(endpoint: Endpoint): (name: string, value: string) => string[] {
  const { command = '', args = [], env = {} } = endpoint.transport === 'stdio' ? endpoint : {};
  const scripts = args.filter((argument, index) => {
    const isOptionValue = /^\$\{[\w:]+\}$/.test(argument) && looksSecret(args[index - 1] ?? '');
    return !HANDED_ON.test(argument) && !isOptionValue;
  });
  const expanded = Object.entries(env).flatMap(([name, value]) =>
    (value.match(/[$%.]\{?(?:env:)?\w+/g) ?? []).filter((use) => !use.endsWith(name)),
  );
  const used = new Set([command, ...scripts, ...expanded].join(' ').match(/\w+/g));

  return (name, value) => {
    if (used.has(name) || LEADS_TO_CODE.test(name)) return [];
    if (!HOLDS_SECRETS.test(name)) return looksSecret(name) ? secretsOfValue(name, value) : [];
    if (!value.includes('://')) return secretsOfValue(name, value);
    const hosts = (value.match(AUTHORITY) ?? [])
      .map((part) => part.slice(part.lastIndexOf('@') + 1))
      .join(' ');
    return secretsIn(value).filter((secret) => !hosts.includes(secret) && !secret.includes('/'));
  };
}
