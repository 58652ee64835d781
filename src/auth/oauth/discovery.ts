import { buildDiscoveryUrls, checkResourceAllowed } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { SourcebayError } from '../../contract/errors.ts';
import type { Fetch } from '../../net/replies.ts';
import { demandAvailable, exchange } from '../exchange.ts';

const webUrl = z.url({ protocol: /^https?$/ });
/** Real servers write null, or an empty string, for what they do not have. */
const optionalUrl = webUrl.optional().catch(undefined);
const optionalList = z.array(z.string()).optional().catch(undefined);

const resourceMetadata = z.object({
  resource: z.url(),
  authorization_servers: z.array(webUrl).nullish(),
  scopes_supported: optionalList,
});
export type ResourceMetadata = z.infer<typeof resourceMetadata>;

const serverMetadata = z.object({
  issuer: z.string(),
  authorization_endpoint: webUrl.nullish(),
  token_endpoint: webUrl,
  registration_endpoint: optionalUrl,
  revocation_endpoint: optionalUrl,
  userinfo_endpoint: optionalUrl,
  scopes_supported: optionalList,
  code_challenge_methods_supported: optionalList,
  token_endpoint_auth_methods_supported: optionalList,
  client_id_metadata_document_supported: z.boolean().nullish(),
  authorization_response_iss_parameter_supported: z.boolean().nullish(),
});
export type ServerMetadata = z.infer<typeof serverMetadata>;

export function invalidMetadata(cause: string): SourcebayError {
  return new SourcebayError(
    'AUTH_METADATA_INVALID',
    `The server's sign-in metadata cannot be used: ${cause}.`,
  );
}

/** The first document that exists. Many sites answer any path with a page, so HTML counts as absent. */
async function firstDocument<Value>(
  fetch: Fetch,
  urls: URL[],
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  for (const url of urls) {
    const reply = await exchange(fetch, url);
    demandAvailable(reply, url);
    if (!reply.ok || reply.text.trimStart().startsWith('<')) continue;
    if (!reply.json) throw invalidMetadata(`the document from ${url.host} is not a JSON object`);
    const { data, error } = schema.safeParse(reply.json);
    if (data) return data;
    throw invalidMetadata(`“${error?.issues[0]?.path.join('.')}” from ${url.host} is missing or malformed`);
  }
  return undefined;
}

/** RFC 9728. A server may speak only for itself, or it could collect tokens meant for another. */
export async function discoverResource(
  fetch: Fetch,
  url: URL,
  advertised?: URL,
): Promise<ResourceMetadata | undefined> {
  const wellKnown = `${url.origin}/.well-known/oauth-protected-resource`;
  const guesses = [...new Set([wellKnown + url.pathname.replace(/\/$/, ''), wellKnown])].map(
    (text) => new URL(text),
  );
  const metadata = await firstDocument(
    fetch,
    advertised ? [advertised, ...guesses] : guesses,
    resourceMetadata,
  );
  const requestedResource = `${url.origin}${url.pathname.replace(/\/?$/, '/')}`;
  if (metadata && !checkResourceAllowed({ requestedResource, configuredResource: metadata.resource })) {
    throw invalidMetadata(`it describes another resource, on ${new URL(metadata.resource).host}`);
  }
  return metadata;
}

/** RFC 8414, then OpenID Connect. */
export async function discoverServer(fetch: Fetch, issuer: string): Promise<ServerMetadata | undefined> {
  const metadata = await firstDocument(
    fetch,
    buildDiscoveryUrls(issuer).map(({ url }) => url),
    serverMetadata,
  );
  if (metadata && metadata.issuer.replace(/\/$/, '') !== issuer.replace(/\/$/, '')) {
    throw invalidMetadata(
      `it was fetched for the issuer ${issuer} but names ${metadata.issuer.slice(0, 200)}`,
    );
  }
  return metadata;
}

export async function readServerMetadata(fetch: Fetch, url: string): Promise<ServerMetadata> {
  const metadata = await firstDocument(fetch, [new URL(url)], serverMetadata);
  if (!metadata) throw invalidMetadata('there is no document at the declared metadata URL');
  return metadata;
}
