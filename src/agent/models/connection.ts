import manifest from '../../../package.json' with { type: 'json' };
import type { ProviderSettings } from '../../contract/models.ts';
import type { Fetch } from '../../net/replies.ts';
import { connectionError, responseError } from './failures.ts';
import { isServiceAccount, regionOf } from './providers.ts';
import { accessTokenOf, parseServiceAccount } from './service-account.ts';

export interface Connection {
  provider: ProviderSettings;
  /** Empty for an endpoint that needs none. */
  key: string;
  fetch: Fetch;
}

interface Outgoing {
  url: URL;
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

async function credentialHeaders(
  { provider, key, fetch }: Connection,
  outgoing: Outgoing,
): Promise<Iterable<[string, string]>> {
  const { kind } = provider;
  if (isServiceAccount(provider, key)) {
    return [
      ['authorization', `Bearer ${await accessTokenOf(parseServiceAccount(key), fetch, outgoing.signal)}`],
    ];
  }
  if (kind === 'bedrock' && key.includes(':')) {
    const { AwsV4Signer } = await import('aws4fetch');
    const [accessKeyId = '', secretAccessKey = '', sessionToken] = key.split(':');
    const scope = {
      service: 'bedrock',
      region: regionOf(provider),
      accessKeyId,
      secretAccessKey,
      sessionToken,
    };
    return (await new AwsV4Signer({ ...scope, url: outgoing.url.href, body: outgoing.body }).sign()).headers;
  }
  if (kind === 'google' || kind === 'vertex') return [['x-goog-api-key', key]];
  if (kind === 'anthropic' || (kind === 'bedrock' && outgoing.headers?.['anthropic-version']))
    return [['x-api-key', key]];
  return key ? [['authorization', `Bearer ${key}`]] : [];
}

/** Every request to a provider leaves here: it gets its credentials, and any answer but success is a MODEL_* error. */
export async function send(connection: Connection, outgoing: Outgoing): Promise<Response> {
  const { url, body, signal } = outgoing;
  try {
    const headers = {
      'user-agent': `Sourcebay/${manifest.version}`,
      ...(body && { 'content-type': 'application/json' }),
      ...outgoing.headers,
      ...Object.fromEntries(await credentialHeaders(connection, outgoing)),
    };
    const response = await connection.fetch(url, { method: body ? 'POST' : 'GET', headers, body, signal });
    if (!response.ok) throw await responseError(connection.provider.name, response);
    return response;
  } catch (error) {
    throw connectionError(error);
  }
}
