import { digest } from '../base/digest.ts';
import { MASK } from '../base/redaction.ts';
import type { ApprovalView } from '../contract/trust.ts';
import type { Grant } from '../settings/settings.ts';
import type { Endpoint, Source } from '../sources/model.ts';
import { secretsIn, secretsOfValue } from '../sources/secrets.ts';
import { inertSecrets } from './inert-secrets.ts';

/** Which parts of a named value to hide. */
type Hiding = (name: string, value: string) => string[];

/** Four digits of a hash show that a masked value changed, and are too few to recover it from. */
function masking(text: string, secrets: string[]): string {
  return secrets.reduce(
    (masked, secret) => masked.replaceAll(secret, MASK + digest(secret).slice(0, 4)),
    text,
  );
}

/** Quoted where a space, a line end or an invisible character could hide where a word ends. */
function word(text: string): string {
  if (/^[^\s"'\p{C}]+$/u.test(text)) return text;
  return JSON.stringify(text).replace(
    /\p{C}|[^\S ]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

const settingLines = (
  label: string,
  values: Record<string, string>,
  hiding: Hiding = secretsOfValue,
): string[] =>
  Object.entries(values).map(
    ([name, value]) => `${label}: ${word(name)}=${word(masking(value, hiding(name, value)))}`,
  );

const optional = (label: string, value: string | undefined): string[] =>
  value === undefined ? [] : [`${label}: ${word(value)}`];

function endpointLines(endpoint: Endpoint, variables: Hiding): string[] {
  switch (endpoint.transport) {
    case 'stdio':
      return [
        `command: ${[endpoint.command, ...endpoint.args].map(word).join(' ')}`,
        ...optional('cwd', endpoint.cwd),
        ...optional('envFile', endpoint.envFile),
        ...settingLines('env', endpoint.env, variables),
      ];
    case 'http':
    case 'sse':
      return [...optional(endpoint.transport, endpoint.url), ...settingLines('header', endpoint.headers)];
    case 'api':
      return [
        ...optional('api', endpoint.baseUrl),
        ...optional('openapi', endpoint.openapi),
        ...optional('counted as reads', endpoint.readOperations?.join(',')),
        ...optional(
          'test',
          endpoint.testEndpoint && `${endpoint.testEndpoint.method} ${endpoint.testEndpoint.path}`,
        ),
        ...settingLines('header', endpoint.headers),
      ];
    case 'local':
      return optional('folder', endpoint.path);
  }
}

function authLines({ auth }: Source): string[] {
  const lines = auth.kind === 'none' || auth.kind === 'auto' ? [] : [`auth: ${auth.kind}`];
  if (auth.kind === 'headers') lines.push(...optional('sent in', auth.names.join(',')));
  if (auth.kind === 'query') lines.push(...optional('sent in', auth.param));
  if ('renew' in auth) lines.push(...optional('renew', auth.renew?.path));
  if (!('oauth' in auth)) return lines;
  const settings = Object.entries(auth.oauth)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)] as const)
    .map(
      ([name, value]) =>
        `oauth: ${name}=${word(name === 'clientSecret' ? masking(value, secretsOfValue(name, value)) : value)}`,
    );
  return [...lines, ...settings];
}

const linesOf = (source: Source, variables: Hiding): string[] => [
  ...endpointLines(source.endpoint, variables),
  ...authLines(source),
];

/** For the settings file and for reports, where whatever looks like a secret is masked. */
const storedLines = (source: Source): string[] =>
  linesOf(source, secretsOfValue).map((line) =>
    line.includes(MASK) ? line : masking(line, secretsIn(line)),
  );

export function grantFor(source: Source): Grant {
  return { name: source.name, fingerprint: source.fingerprint, lines: storedLines(source) };
}

/** What a person is asked to approve, beside the earlier approval that it voids. No mask hides what runs. */
export function approvalView(source: Source, earlier?: Grant): ApprovalView {
  const { name, fingerprint, variables } = source;
  const lines = linesOf(source, inertSecrets(source.endpoint));
  const shownAs = new Map(storedLines(source).map((stored, index) => [stored, lines[index]]));
  const unchanged = (stored: string): string => shownAs.get(stored) ?? stored;
  const previous = earlier?.fingerprint === fingerprint ? undefined : earlier?.lines.map(unchanged);
  return { source: name, fingerprint, lines, variables, previous };
}
