import type { DialectName, MappedField } from '../../contract/presets.ts';
import type { Syntax } from '../template.ts';
import { mapValues, parsePath, type Path } from '../values.ts';

export type EntryField =
  MappedField | 'clientId' | 'scopes' | 'authorizationUrl' | 'tokenUrl' | 'callbackPort';
type Keys = Partial<Record<EntryField, string>>;

const LAUNCH: Keys = { command: 'command', args: 'args', env: 'env', url: 'url' };

/** The keys that each owner reads, and so the only ones that are written for it. */
const OWN_KEYS: Record<DialectName, Keys> = {
  claude: {
    ...LAUNCH,
    transport: 'type',
    headers: 'headers',
    toolTimeoutMs: 'timeout',
    clientId: 'oauth.clientId',
    scopes: 'oauth.scopes',
    callbackPort: 'oauth.callbackPort',
  },
  vscode: {
    ...LAUNCH,
    transport: 'type',
    headers: 'headers',
    cwd: 'cwd',
    envFile: 'envFile',
    clientId: 'oauth.clientId',
  },
  codex: {
    ...LAUNCH,
    headers: 'http_headers',
    cwd: 'cwd',
    enabled: 'enabled',
    required: 'required',
    startupTimeoutMs: 'startup_timeout_sec',
    toolTimeoutMs: 'tool_timeout_sec',
    includeTools: 'enabled_tools',
    excludeTools: 'disabled_tools',
    clientId: 'oauth.client_id',
    scopes: 'scopes',
  },
  cursor: {
    ...LAUNCH,
    transport: 'type',
    headers: 'headers',
    envFile: 'envFile',
    clientId: 'auth.CLIENT_ID',
    scopes: 'auth.scopes',
  },
  gemini: {
    ...LAUNCH,
    transport: 'type',
    headers: 'headers',
    cwd: 'cwd',
    toolTimeoutMs: 'timeout',
    includeTools: 'includeTools',
    excludeTools: 'excludeTools',
    description: 'description',
    clientId: 'oauth.clientId',
    scopes: 'oauth.scopes',
    authorizationUrl: 'oauth.authorizationUrl',
    tokenUrl: 'oauth.tokenUrl',
  },
};

/** Entries get pasted from one client into another's file, so every known spelling is read in all of them. */
const SPELLINGS = {
  transport: ['type', 'transport', 'transportType'],
  command: ['command.path', 'command'],
  args: ['args', 'command.args'],
  env: ['env', 'environment', 'command.env'],
  envFile: ['envFile'],
  cwd: ['cwd'],
  url: ['httpUrl', 'url', 'serverUrl'],
  headers: ['headers', 'http_headers'],
  enabled: ['enabled', 'disabled'],
  required: ['required'],
  startupTimeoutMs: ['startup_timeout_sec', 'startup_timeout_ms'],
  toolTimeoutMs: ['tool_timeout_sec', 'timeout'],
  includeTools: ['includeTools', 'enabled_tools'],
  excludeTools: ['excludeTools', 'disabled_tools', 'disabledTools'],
  description: ['description'],
  clientId: ['oauth.clientId', 'oauth.client_id', 'auth.CLIENT_ID'],
  clientSecret: ['oauth.clientSecret', 'oauth.client_secret', 'auth.CLIENT_SECRET'],
  clientMetadataUrl: ['oauth.clientMetadataUrl'],
  grant: ['oauth.grant'],
  scopes: ['oauth.scopes', 'oauth.scope', 'auth.scopes', 'scopes'],
  issuer: ['oauth.issuer'],
  metadataUrl: ['oauth.authServerMetadataUrl'],
  authorizationUrl: ['oauth.authorizationUrl'],
  tokenUrl: ['oauth.tokenUrl'],
  registrationUrl: ['oauth.registrationUrl'],
  redirectUri: ['oauth.redirectUri'],
  callbackPort: ['oauth.callbackPort', 'oauth.callback_port'],
  resource: ['oauth_resource', 'oauth.resource'],
  audiences: ['oauth.audiences', 'oauth.audience'],
  oauthEnabled: ['oauth.enabled'],
  forwardedEnv: ['env_vars'],
  forwardedHeaders: ['env_http_headers'],
  bearerVariable: ['bearer_token_env_var'],
} satisfies Record<EntryField, string[]> & Record<string, string[]>;

const KNOWN_PATHS = mapValues(SPELLINGS, (known) => known.map(parsePath));

export interface Dialect {
  name: DialectName;
  syntax: Syntax;
  /** Where each field is looked for, in order. */
  spellings: Record<string, Path[]>;
  /** Where each field that it can express is written. */
  writes: Partial<Record<EntryField, Path>>;
}

export function dialectOf(name: DialectName, syntax: Syntax = name, mapped: Keys = {}): Dialect {
  const own: Record<string, string> = { ...OWN_KEYS[name], ...mapped };
  const spellings = { ...KNOWN_PATHS };
  for (const [field, first] of Object.entries(own)) {
    const known: string[] = SPELLINGS[field as EntryField];
    // These two are listed in the order in which their spellings beat each other.
    const ranked = (field === 'url' || field === 'command') && mapped[field] === undefined;
    if (!ranked && first !== known[0]) spellings[field] = [...new Set([first, ...known])].map(parsePath);
  }
  return { name, syntax, spellings, writes: mapValues(own, parsePath) };
}
