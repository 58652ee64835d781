import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { SourcebayError } from '../../contract/errors.ts';
import { isSocketUrl } from '../../net/addresses.ts';
import type { Fetch } from '../../net/replies.ts';
import type { OAuthSettings } from '../../sources/model.ts';
import type { TokenServer } from '../records.ts';
import type { AuthServices } from '../services.ts';
import type { Target } from '../target.ts';
import {
  discoverResource,
  discoverServer,
  invalidMetadata,
  readServerMetadata,
  type ServerMetadata,
} from './discovery.ts';
import { providerOf } from './providers.ts';

/** Where a source signs in, and what to ask for: declared, from a provider's row, or discovered. */
export interface Authority {
  server: TokenServer;
  authorizationUrl?: string;
  registrationUrl?: string;
  metadata?: ServerMetadata;
  scopes: string[];
}

const PROBE_MS = 10_000;
const PROBE = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'tools/list' });

/** Draws the 401 that a connection would have met. */
async function probe(fetch: Fetch, { url, endpoint }: Target): Promise<string> {
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const request = endpoint.transport === 'http' ? { method: 'POST', body: PROBE } : {};
  const response = await fetch(url, { ...request, headers, signal: AbortSignal.timeout(PROBE_MS) });
  await response.body?.cancel();
  return response.headers.get('www-authenticate') ?? '';
}

function declaredOrigins(oauth: OAuthSettings): string[] {
  const { issuer, metadataUrl, authorizationUrl, tokenUrl, registrationUrl } = oauth;
  const row = providerOf(oauth);
  const urls = [
    issuer,
    metadataUrl,
    authorizationUrl,
    tokenUrl,
    registrationUrl,
    row.authorizationUrl,
    row.tokenUrl,
  ];
  return urls.flatMap((text) => {
    if (!text) return [];
    if (/^https?:/i.test(text) && URL.canParse(text)) return [new URL(text).origin];
    throw new SourcebayError(
      'DECLARATION_INVALID',
      'An address in the declared OAuth settings is not an http or https URL.',
    );
  });
}

/** Explicit scopes beat the service, which may also be told from the address, as in gmail.googleapis.com. */
function declaredScopes(oauth: OAuthSettings, url: URL): string[] | undefined {
  const { services, baseScopes } = providerOf(oauth);
  const service = Object.entries(services).find(([name]) =>
    oauth.service ? name === oauth.service : url.href.includes(name),
  );
  const scopes = oauth.scopes?.length ? oauth.scopes : service?.[1];
  if (scopes || !oauth.provider) return scopes && [...scopes, ...baseScopes];
  const names = Object.keys(services).join(', ');
  throw new SourcebayError(
    'DECLARATION_INVALID',
    `Declare the scopes to ask for, or one of these services: ${names}.`,
  );
}

type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

const parseChallenge = (header = ''): Challenge =>
  extractWWWAuthenticateParams(new Response(null, { headers: { 'www-authenticate': header } }));

/** After a call that lacked a scope: the login's scopes and that one, around the usual ones. */
async function steppedUp(
  { store, refusals }: AuthServices,
  target: Target,
  usual: string[],
): Promise<string[]> {
  const { error, scope } = parseChallenge((await store.stepUp(target)) ?? refusals.challenge(target));
  if (error !== 'insufficient_scope') return usual;
  const held = (await store.read(target))?.credential;
  return [...(held?.kind === 'login' ? held.scopes : []), ...usual, ...(scope?.match(/\S+/g) ?? [])];
}

async function discover(
  services: AuthServices,
  target: Target,
  oauth: OAuthSettings,
  server: Omit<TokenServer, 'tokenUrl'>,
): Promise<Authority> {
  const fetch = services.network.fetchFrom(...server.approved);
  const header =
    services.refusals.challenge(target) ??
    (await services.store.stepUp(target)) ??
    (await probe(fetch, target));
  const challenge = parseChallenge(header);
  const resource = await discoverResource(fetch, target.url, challenge.resourceMetadataUrl);
  const named = oauth.issuer ?? resource?.authorization_servers?.[0];
  const metadata = await (oauth.metadataUrl
    ? readServerMetadata(fetch, oauth.metadataUrl)
    : discoverServer(fetch, named ?? target.url.origin));
  if (!metadata && (named || !header || target.endpoint.transport === 'api')) {
    throw invalidMetadata(
      `${new URL(named ?? target.url).host} publishes none. If it takes a token, store one instead`,
    );
  }
  if (metadata?.code_challenge_methods_supported?.includes('S256') === false) {
    throw invalidMetadata('the server does not support PKCE with S256');
  }

  const usual =
    declaredScopes(oauth, target.url) ?? challenge.scope?.match(/\S+/g) ?? resource?.scopes_supported;
  const scopes = await steppedUp(services, target, usual ?? []);
  const offersRefresh =
    oauth.grant !== 'client_credentials' && metadata?.scopes_supported?.includes('offline_access');
  // Servers of the first MCP revision with OAuth publish no metadata, and use fixed paths.
  const fixed = (path: string): string | undefined => (metadata ? undefined : `${target.url.origin}${path}`);
  return {
    metadata,
    authorizationUrl: oauth.authorizationUrl ?? metadata?.authorization_endpoint ?? fixed('/authorize'),
    registrationUrl: oauth.registrationUrl ?? metadata?.registration_endpoint ?? fixed('/register'),
    scopes: scopes.length > 0 && offersRefresh ? [...scopes, 'offline_access'] : scopes,
    server: {
      ...server,
      tokenUrl: oauth.tokenUrl ?? metadata?.token_endpoint ?? `${target.url.origin}/token`,
      revocationUrl: metadata?.revocation_endpoint,
      resource: server.resource ?? resource?.resource,
    },
  };
}

export async function findAuthority(
  services: AuthServices,
  target: Target,
  oauth: OAuthSettings,
  approvedOrigins: string[],
): Promise<Authority> {
  const { provider, resource, audience, registrationUrl } = oauth;
  const approved = [...new Set([target.destination, ...declaredOrigins(oauth), ...approvedOrigins])];
  const server = { provider, resource, audience, approved };
  const row = providerOf(oauth);
  const authorizationUrl = oauth.authorizationUrl ?? row.authorizationUrl;
  const tokenUrl = oauth.tokenUrl ?? row.tokenUrl;
  if (tokenUrl && (authorizationUrl || oauth.grant === 'client_credentials')) {
    const declared = declaredScopes(oauth, target.url) ?? [];
    // Google's challenge lists every scope that would do, up to the whole account, and not the least one.
    const scopes = provider ? declared : await steppedUp(services, target, declared);
    return {
      authorizationUrl,
      registrationUrl,
      scopes,
      server: { ...server, tokenUrl, revocationUrl: row.revocationUrl },
    };
  }
  if (isSocketUrl(target.url))
    throw invalidMetadata('a server on a local socket needs its OAuth addresses declared');
  return discover(services, target, oauth, server);
}
