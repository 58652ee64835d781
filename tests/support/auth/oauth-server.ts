import { hash, randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { answerMcp, redirect, sendJson, serve, type Handler, type Seen } from './loopback.ts';

interface Grant {
  account: string;
  scope: string;
  revoked?: boolean;
}

export function unsignedJwt(claims: object) {
  return `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.`;
}

export function provesPkce(authorization: URLSearchParams, form: URLSearchParams) {
  return hash('sha256', form.get('code_verifier') ?? '', 'base64url') === authorization.get('code_challenge');
}

export function basicCredentials({ headers }: Seen) {
  const pair = Buffer.from(headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString();
  return pair.split(':').map(decodeURIComponent);
}

/**
 * A strict MCP server with its own authorization server: exact redirect match, PKCE, and rotating refresh
 * tokens whose reuse revokes the grant. A test bends it through `rules` and `overrides`.
 */
export async function startOAuthServer(httpServer?: Server) {
  const rules = {
    account: 'first@example.test',
    expiresIn: 3600 as number | undefined,
    resourcePath: '/mcp',
    issuesSecret: false,
    listsFreely: false,
    neededScope: 'read',
    metadata: {} as Record<string, unknown>,
  };
  /** By path. One that returns false lets the request through. */
  const overrides = new Map<string, Handler>();
  const clients = new Map<string, { secret?: string; redirectUri?: string }>();
  const codes = new Map<string, { query: URLSearchParams; grant: Grant }>();
  const accessTokens = new Map<string, Grant>();
  const refreshTokens = new Map<string, { grant: Grant; used?: boolean }>();
  const issued: string[] = [];

  function mint(kind: string) {
    issued.push(`${kind}-${randomUUID()}`);
    return issued.at(-1) as string;
  }

  function tokensFor(grant: Grant, refreshable = true) {
    const [access_token, refresh_token] = [mint('access'), refreshable ? mint('refresh') : undefined];
    accessTokens.set(access_token, grant);
    if (refresh_token) refreshTokens.set(refresh_token, { grant });
    const id_token = unsignedJwt({ email: grant.account });
    return {
      access_token,
      refresh_token,
      id_token,
      token_type: 'Bearer',
      expires_in: rules.expiresIn,
      scope: grant.scope,
    };
  }

  function redeem(form: URLSearchParams) {
    if (form.get('grant_type') === 'client_credentials')
      return tokensFor({ account: 'machine', scope: 'read' }, false);
    if (form.get('grant_type') === 'refresh_token') {
      const token = refreshTokens.get(form.get('refresh_token') ?? '');
      if (token?.used) token.grant.revoked = true;
      if (!token || token.grant.revoked) return undefined;
      token.used = true;
      return tokensFor(token.grant);
    }
    const code = codes.get(form.get('code') ?? '');
    codes.delete(form.get('code') ?? '');
    const matches =
      code && provesPkce(code.query, form) && code.query.get('redirect_uri') === form.get('redirect_uri');
    return matches ? tokensFor(code.grant) : undefined;
  }

  const routes: Record<string, Handler> = {
    '/.well-known/oauth-protected-resource/mcp': ({ url: { origin } }, response) =>
      sendJson(response, 200, {
        resource: origin + rules.resourcePath,
        authorization_servers: [origin],
        scopes_supported: ['read'],
      }),
    '/.well-known/oauth-authorization-server': ({ url: { origin } }, response) =>
      sendJson(response, 200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        revocation_endpoint: `${origin}/revoke`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        authorization_response_iss_parameter_supported: true,
        ...rules.metadata,
      }),
    '/register': ({ body }, response) => {
      const [client_id, client_secret] = [
        randomUUID(),
        rules.issuesSecret ? mint('client-secret') : undefined,
      ];
      clients.set(client_id, { secret: client_secret, redirectUri: JSON.parse(body).redirect_uris[0] });
      sendJson(response, 201, { client_id, client_secret });
    },
    '/authorize': ({ url: { origin, searchParams: query } }, response) => {
      const redirectUri = clients.get(query.get('client_id') ?? '')?.redirectUri;
      if (!redirectUri || redirectUri !== query.get('redirect_uri'))
        return sendJson(response, 400, { error: 'redirect_uri_mismatch' });
      const code = randomUUID();
      codes.set(code, { query, grant: { account: rules.account, scope: query.get('scope') ?? '' } });
      redirect(
        response,
        `${redirectUri}?${new URLSearchParams({ code, state: query.get('state') ?? '', iss: origin })}`,
      );
    },
    '/token': (seen, response) => {
      const [id, secret] = seen.headers.authorization ? basicCredentials(seen) : [seen.form.get('client_id')];
      const client = clients.get(id ?? '');
      if (!client || client.secret !== secret) return sendJson(response, 401, { error: 'invalid_client' });
      const tokens = redeem(seen.form);
      sendJson(response, tokens ? 200 : 400, tokens ?? { error: 'invalid_grant' });
    },
    '/revoke': ({ form }, response) => {
      const grant = refreshTokens.get(form.get('token') ?? '')?.grant;
      if (grant) grant.revoked = true;
      response.end();
    },
    '/mcp': (seen, response) => {
      const grant = accessTokens.get(seen.headers.authorization?.replace('Bearer ', '') ?? '');
      const metadata = `resource_metadata="${seen.url.origin}/.well-known/oauth-protected-resource/mcp"`;
      const refuse = (status: number, why: string) =>
        sendJson(response, status, {}, { 'www-authenticate': `Bearer ${why}, ${metadata}` });
      if (rules.listsFreely && !seen.body.includes('tools/call')) return answerMcp(seen, response, '');
      if (!grant || grant.revoked) return refuse(401, 'error="invalid_token"');
      if (!grant.scope.includes(rules.neededScope))
        return refuse(403, `error="insufficient_scope", scope="${rules.neededScope}"`);
      return answerMcp(seen, response, grant.account);
    },
  };

  const server = await serve(async (seen, response) => {
    const override = overrides.get(seen.url.pathname);
    if (override && (await override(seen, response)) !== false) return;
    const route = routes[seen.url.pathname];
    return route ? route(seen, response) : response.writeHead(404).end();
  }, httpServer);
  const requestsTo = (path: string) => server.requests.filter(({ url }) => url.pathname === path);
  return {
    ...server,
    url: `${server.origin}/mcp`,
    rules,
    overrides,
    clients,
    /** Every token and client secret that it has handed out. */
    issued,
    requestsTo,
    refreshes: () => requestsTo('/token').filter(({ form }) => form.get('grant_type') === 'refresh_token'),
    expireAccessTokens: () => accessTokens.clear(),
  };
}
