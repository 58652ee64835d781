import type { ErrorCode } from '../contract/errors.ts';

export interface StdioEndpoint {
  transport: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  envFile?: string;
  /** The file's variables that the entry removes with a null. */
  envFileExcept?: string[];
}

export interface RemoteEndpoint {
  transport: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  /** The declaration gave no type, so legacy SSE is tried when Streamable HTTP is refused. */
  sseFallback: boolean;
}

export interface ApiEndpoint {
  transport: 'api';
  baseUrl: string;
  headers: Record<string, string>;
  /** A URL, or a file: relative to the source's folder as declared, absolute once resolved. */
  openapi?: string;
  /** Operation ids to offer; all when absent. */
  operations?: string[];
  /** Operation ids that only read, whatever their method. */
  readOperations?: string[];
  testEndpoint?: { method: string; path: string; body?: unknown; headers?: Record<string, string> };
}

export interface LocalEndpoint {
  transport: 'local';
  path: string;
}

export type Endpoint = StdioEndpoint | RemoteEndpoint | ApiEndpoint | LocalEndpoint;

/** Whatever a declaration says about OAuth; the rest is discovered. */
export interface OAuthSettings {
  provider?: 'google' | 'slack' | 'microsoft';
  /** One of the provider's services, which stands for a set of scopes. */
  service?: string;
  clientId?: string;
  clientSecret?: string;
  clientMetadataUrl?: string;
  grant?: 'authorization_code' | 'client_credentials';
  scopes?: string[];
  issuer?: string;
  metadataUrl?: string;
  authorizationUrl?: string;
  tokenUrl?: string;
  registrationUrl?: string;
  redirectUri?: string;
  callbackPort?: number;
  resource?: string;
  audience?: string;
  extraParams?: Record<string, string>;
}

export interface RenewEndpoint {
  path: string;
  method: string;
  body?: unknown;
  headers?: Record<string, string>;
  tokenField: string;
  expiresInField: string;
  fallbackTtlSecs?: number;
}

/** How a source proves itself. Stored values are never part of it. */
export type AuthScheme =
  | { kind: 'none' }
  /** A remote MCP server: tried as it is, and a 401 leads to a sign-in. */
  | { kind: 'auto'; oauth: OAuthSettings }
  | { kind: 'oauth'; oauth: OAuthSettings }
  | { kind: 'bearer'; scheme: string; renew?: RenewEndpoint }
  | { kind: 'headers'; names: string[]; renew?: RenewEndpoint }
  /** `param` is one name, or several with commas between. */
  | { kind: 'query'; param: string; renew?: RenewEndpoint }
  | { kind: 'basic' };

export interface SourceRules {
  enabled: boolean;
  required: boolean;
  startupTimeoutMs?: number;
  toolTimeoutMs?: number;
  includeTools?: string[];
  excludeTools?: string[];
}

export interface Origin {
  kind: 'declaration' | 'folder';
  /** With forward slashes; relative to the workspace, or to the data folder for a personal source. */
  file: string;
  line?: number;
}

export interface InputPrompt {
  /** `input:id` */
  need: string;
  description?: string;
  secret: boolean;
  options?: string[];
  suggestion?: string;
}

export interface Source {
  /** As declared, and unique in its catalog. */
  name: string;
  /** Unique in its catalog, stable, and safe inside a tool name. */
  slug: string;
  scope: 'workspace' | 'personal' | 'builtin';
  /** Absent for the built-in source. */
  origin?: Origin;
  /** Unexpanded. An MCP server's text is in the one placeholder syntax of template.ts. */
  endpoint: Endpoint;
  auth: AuthScheme;
  rules: SourceRules;
  description?: string;
  /** An emoji or a data URL. */
  icon?: string;
  /** The text of its guide.md. */
  guide?: string;
  /** The variables and inputs that it reads, as `env:NAME` or `input:id`. */
  variables: string[];
  /** How its file words the question for each input. */
  prompts?: InputPrompt[];
  /** Declared fields about authentication or isolation that are not honoured. */
  unsupported: string[];
  /** What a person approves: a hash of the unexpanded endpoint and auth. */
  fingerprint: string;
}

export interface Problem {
  scope: 'workspace' | 'personal';
  file: string;
  /** Absent where the whole file is at fault. */
  name?: string;
  line?: number;
  code: ErrorCode;
  message: string;
  /** The entry said that it is required. */
  required?: boolean;
  /** A sound entry that lost to a differing twin. */
  shadowed?: boolean;
}

export interface Catalog {
  workspace: string;
  sources: Source[];
  problems: Problem[];
}
