import { looksSecret } from '../base/redaction.ts';
import type { Endpoint } from '../sources/model.ts';
import { secretsIn, secretsOfValue } from '../sources/secrets.ts';

/** Names such as RESTIC_PASSWORD_COMMAND speak of a secret, and hold what runs or is loaded to get it. */
const LEADS_TO_CODE =
  /^(?:LD_|DYLD_|GIT_CONFIG)|(?:index|registry|mirror)_url$|(?:command|cmd|exec|process|program|script|helper|provider|plugin|module|file|path|dir|home|config|opts|options|args|flags|application_credentials)s?[_\d]*$/i;
/** These two hold a secret somewhere inside: an address, and a list of named settings. */
const ADDRESS =
  /(?:^|_)(?:ur[li]|endpoint|host|server|domain|issuer|proxy|db|database|connection(?:_?string)?)$/i;
const SETTINGS = /(?:^|_)(?:headers?|connection(?:_?string)?)$/i;
const AUTHORITY = /:\/\/[^\s/?#]*/g;

/** `-e NAME`, `--token ${NAME}` or `Header: Bearer ${NAME}`: the value is passed on, and not run. */
function handsOn(argument: string, previous = ''): boolean {
  const [isValue, option = previous] = /^(?:(--[\w-]+)=)?\$\{[\w:]+\}$/.exec(argument) ?? [];
  return isValue ? looksSecret(option) : /^(?:\w+|[\w-]+: ?(?:\w+ )?\$\{[\w:]+\})$/.test(argument);
}

function secretsOfAddress(address: string): string[] {
  const hosts = (address.match(AUTHORITY) ?? []).map((part) => part.slice(part.lastIndexOf('@') + 1));
  return secretsIn(address).filter((secret) => !secret.includes('/') && !hosts.join(' ').includes(secret));
}

/**
 * The secrets in a server's variables that cannot decide what runs, and so may be masked for the one who approves it.
 * A file can be given any name, so the look of a value proves nothing. The variable's name decides, and its use.
 */
export function inertSecrets(endpoint: Endpoint): (name: string, value: string) => string[] {
  const { command = '', args = [], env = {} } = endpoint.transport === 'stdio' ? endpoint : {};
  const scripts = args.filter((argument, index) => !handsOn(argument, args[index - 1]));
  const expanded = Object.entries(env).flatMap(([name, value]) =>
    (value.match(/[$%.]\{?(?:env:)?\w+/g) ?? []).filter((use) => !use.endsWith(name)),
  );
  const used = new Set([command, ...scripts, ...expanded].join(' ').match(/\w+/g));

  return (name, value) => {
    if (used.has(name) || LEADS_TO_CODE.test(name)) return [];
    if (ADDRESS.test(name) && value.includes('://')) return secretsOfAddress(value);
    const isSecret = SETTINGS.test(name) || (looksSecret(name) && !ADDRESS.test(name));
    return isSecret ? secretsOfValue(name, value) : [];
  };
}
