import { sign } from 'node:crypto';
import * as z from 'zod';
import { SourcebayError } from '../../contract/errors.ts';
import type { Fetch } from '../../net/replies.ts';
import { modelError } from './failures.ts';

const LIFE_SECONDS = 3600;
const RENEW_EARLY_MS = 300_000;

const serviceAccount = z.object({
  client_email: z.string(),
  private_key: z.string(),
  project_id: z.string(),
  token_uri: z.url().default('https://oauth2.googleapis.com/token'),
});
export type ServiceAccount = z.infer<typeof serviceAccount>;

const grant = z.object({ access_token: z.string(), expires_in: z.number() });
const tokens = new Map<string, { token: string; renewAt: number }>();

export function parseServiceAccount(key: string): ServiceAccount {
  try {
    return serviceAccount.parse(JSON.parse(key));
  } catch {
    // The parser's own message would quote the key.
    throw new SourcebayError('INVALID_INPUT', "Paste the whole JSON file of a service account's key.");
  }
}

function assertionOf({ client_email: iss, token_uri: aud, private_key }: ServiceAccount): string {
  const iat = Math.floor(Date.now() / 1000);
  const claims = {
    iss,
    aud,
    iat,
    exp: iat + LIFE_SECONDS,
    scope: 'https://www.googleapis.com/auth/cloud-platform',
  };
  const signed = [{ alg: 'RS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${sign('sha256', Buffer.from(signed), private_key).toString('base64url')}`;
}

/** The JWT bearer grant of RFC 7523. Google's own library would not use the host's proxy and certificates. */
export async function accessTokenOf(
  account: ServiceAccount,
  fetch: Fetch,
  signal?: AbortSignal,
): Promise<string> {
  const known = tokens.get(account.private_key);
  if (known && known.renewAt > Date.now()) return known.token;
  const body = new URLSearchParams({
    grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer',
    assertion: assertionOf(account),
  });
  const response = await fetch(account.token_uri, { method: 'POST', body, signal });
  if (!response.ok)
    throw modelError('MODEL_KEY_REJECTED', `Google refused the service account: ${await response.text()}`);
  const { access_token: token, expires_in } = grant.parse(await response.json());
  tokens.set(account.private_key, { token, renewAt: Date.now() + expires_in * 1000 - RENEW_EARLY_MS });
  return token;
}
