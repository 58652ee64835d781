import type { Transport } from './common.ts';
import type { Draft, DraftField } from './drafts.ts';

type AuthType = NonNullable<Draft['authType']>;

/** What every kind of source may declare about how it is run. */
export const RULE_FIELDS = [
  'enabled',
  'required',
  'startupTimeoutMs',
  'toolTimeoutMs',
  'includeTools',
  'excludeTools',
] as const;

/** The fields of a server that a custom preset can find under other keys. */
export const MAPPED_FIELDS = [
  'command',
  'args',
  'env',
  'envFile',
  'cwd',
  'transport',
  'url',
  'headers',
  ...RULE_FIELDS,
  'description',
] as const;

export const ROW_FIELDS = ['env', 'headers'] as const;
export type RowField = (typeof ROW_FIELDS)[number];

const EVERYWHERE: DraftField[] = ['description', ...RULE_FIELDS, 'icon', 'guide'];
const OAUTH: DraftField[] = ['clientId', 'scopes', 'authorizationUrl', 'tokenUrl', 'callbackPort'];
const REMOTE: DraftField[] = ['url', 'headers', 'authType'];

const BY_TRANSPORT: Record<Transport, DraftField[]> = {
  stdio: ['command', 'args', 'cwd', 'envFile', 'env'],
  http: REMOTE,
  sse: REMOTE,
  api: [...REMOTE, 'openapi', 'operations', 'readOperations', 'testPath'],
  local: ['path'],
};

const BY_MCP_AUTH: Partial<Record<AuthType, DraftField[]>> = {
  header: ['headerNames'],
  auto: OAUTH,
  oauth: OAUTH,
};
const BY_API_AUTH: Partial<Record<AuthType, DraftField[]>> = {
  header: ['headerNames'],
  query: ['queryParam'],
  bearer: ['authScheme'],
  oauth: ['oauthProvider', 'oauthService', ...OAUTH],
};

/** Besides name and transport, in the order in which a new entry lists them. */
export const ALL_FIELDS: DraftField[] = [
  ...new Set([...Object.values(BY_TRANSPORT), ...Object.values(BY_API_AUTH), EVERYWHERE].flat()),
];

type Kind = Pick<Draft, 'transport' | 'authType'>;

/** Only an MCP server can be left to say whether it needs a sign-in. */
export function authTypeOf({ transport, authType = 'auto' }: Kind): AuthType {
  return transport === 'api' && authType === 'auto' ? 'none' : authType;
}

/** The fields, besides name and transport, that count for a transport and kind of authentication. */
export function fieldsOf(kind: Kind): DraftField[] {
  const own = BY_TRANSPORT[kind.transport];
  const byAuth = kind.transport === 'api' ? BY_API_AUTH : BY_MCP_AUTH;
  return [...own, ...((own.includes('authType') && byAuth[authTypeOf(kind)]) || []), ...EVERYWHERE];
}
