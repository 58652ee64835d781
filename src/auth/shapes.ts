import { SourcebayError } from '../contract/errors.ts';
import type { AuthScheme } from '../sources/model.ts';
import type { Credential, Secret } from './records.ts';
import { isSecretUsername } from './secrecy.ts';

/** The parts that a user types for a scheme. */
export function fieldNames(auth: AuthScheme): string[] {
  if (auth.kind === 'bearer' || auth.kind === 'auto') return ['token'];
  if (auth.kind === 'headers') return auth.names;
  if (auth.kind === 'query') return auth.param.split(',').flatMap((name) => name.trim() || []);
  return auth.kind === 'basic' ? ['username', 'password'] : [];
}

export function fieldOf(secret: Secret, name: string): string | undefined {
  return secret.fields.find((field) => field.name === name)?.value;
}

/** Whether a stored credential is complete for a scheme, which may have been edited since. */
export function serves(credential: Credential, auth: AuthScheme): boolean {
  if (credential.kind === 'login') return 'oauth' in auth;
  const names = fieldNames(auth);
  return names.length > 0 && names.every((name) => fieldOf(credential, name) !== undefined);
}

export function basicPair(username: string, password: string): string {
  return Buffer.from(`${username}:${password}`).toString('base64');
}

function basicPairOf(secret: Secret): string {
  return basicPair(fieldOf(secret, 'username') ?? '', fieldOf(secret, 'password') ?? '');
}

/** Every form in which a credential could turn up in a log. */
export function secretsIn(credential: Credential): string[] {
  if (credential.kind === 'login') {
    return [credential.accessToken, credential.refreshToken ?? '', credential.client.secret ?? ''];
  }
  const password = fieldOf(credential, 'password');
  return credential.fields.flatMap(({ name, value }) => {
    // A header may hold `Token abc` or `session=abc`, of which a server would quote only the end.
    if (name !== 'username') return name === 'password' ? value : [value, value.replace(/^[\w-]+[ =]/, '')];
    if (password === undefined) return value;
    return [basicPairOf(credential), isSecretUsername(value, password) ? value : ''];
  });
}

/** Puts a credential over whatever the request already holds. */
export function applyCredential(credential: Credential, auth: AuthScheme, url: URL, headers: Headers): void {
  if (credential.kind === 'login') return headers.set('authorization', `Bearer ${credential.accessToken}`);
  const value = (name: string): string => fieldOf(credential, name) ?? '';
  if (auth.kind === 'headers') return auth.names.forEach((name) => headers.set(name, value(name)));
  if (auth.kind === 'basic') return headers.set('authorization', `Basic ${basicPairOf(credential)}`);
  if (auth.kind === 'query') {
    // Going through searchParams would re-encode the other parameters.
    const names = fieldNames(auth);
    const others = url.search
      .slice(1)
      .split('&')
      .filter((pair) => pair && !names.some((name) => new URLSearchParams(pair).has(name)));
    const own = names.map((name) => [name, value(name).toWellFormed()].map(encodeURIComponent).join('='));
    url.search = [...others, ...own].join('&');
    return;
  }
  headers.set('authorization', `${auth.kind === 'bearer' ? auth.scheme : 'Bearer'} ${value('token')}`.trim());
}

export function fitsInHeader(value: string): boolean {
  return /^[\x20-\x7e]+$/.test(value);
}

/** Forgives what pasting adds to a token, and refuses what could not be sent. No message quotes the value. */
export function cleanField(auth: AuthScheme, name: string, typed: string): string {
  const refuse = (why: string): never => {
    throw new SourcebayError('INVALID_INPUT', `The value for “${name}” ${why}.`);
  };
  if (!fieldNames(auth).includes(name))
    refuse(`is not one that this source takes (${fieldNames(auth).join(', ')})`);
  if (auth.kind === 'basic' && name === 'password') return typed;
  const value = typed.trim();
  if (auth.kind === 'basic') return value.includes(':') ? refuse('may not hold a colon') : value;
  if (!value) refuse('is empty');
  if (auth.kind === 'query') return value;
  if (!fitsInHeader(value)) refuse('holds a line break or a character that a header cannot carry');
  const prefix = auth.kind === 'headers' ? '' : `${auth.kind === 'bearer' ? auth.scheme : 'Bearer'} `;
  return value.toLowerCase().startsWith(prefix.toLowerCase()) ? value.slice(prefix.length).trim() : value;
}
