import { looksSecret } from '../../base/redaction.ts';
import type { Fields } from '../fields.ts';
import type { AuthScheme, OAuthSettings } from '../model.ts';
import { isTable, type Table, withoutUndefined } from '../values.ts';
import type { Dialect } from './dialect.ts';

export const OAUTH_TEXT_FIELDS = [
  'clientId',
  'clientSecret',
  'clientMetadataUrl',
  'issuer',
  'metadataUrl',
  'authorizationUrl',
  'tokenUrl',
  'registrationUrl',
  'redirectUri',
  'resource',
] as const;

/** `template` turns declared text into a template; `prefix` is the block that holds the fields. */
export function readOAuth(fields: Fields, template: (text: string) => string, prefix = ''): OAuthSettings {
  const texts = OAUTH_TEXT_FIELDS.map((field) => {
    const text = fields.filled(prefix + field);
    return [field, text && template(text)] as const;
  });
  const callbackPort = fields.number(`${prefix}callbackPort`) || undefined;
  if (callbackPort && (!Number.isInteger(callbackPort) || callbackPort > 65535)) {
    fields.fault('callbackPort', 'The callback port must be a whole number up to 65535.');
  }
  return withoutUndefined({
    ...Object.fromEntries(texts),
    callbackPort,
    grant: fields.choice(`${prefix}grant`, ['authorization_code', 'client_credentials'] as const),
    scopes: fields.words(`${prefix}scopes`),
    audience: fields.words(`${prefix}audiences`)?.join(' ') || fields.filled(`${prefix}audience`),
    extraParams: fields.table(`${prefix}extraParams`),
  });
}

export function readAuth(fields: Fields, template: (text: string) => string): AuthScheme {
  if (fields.raw('oauth') === false) return { kind: 'none' };
  const demanded = fields.flag('oauthEnabled') === true || fields.raw('auth') === 'oauth';
  return { kind: demanded ? 'oauth' : 'auto', oauth: readOAuth(fields, template) };
}

const GOVERNING_KEY =
  /helper$|^sandbox|^target(Audience|ServiceAccount)$|^authProviderType$|^experimental_environment$|^environment_id$/i;
/** Values that ask for what happens anyway. */
const DEFAULTS: unknown[] = [null, false, '', 'dynamic_discovery', 'local', 'oauth', 'none'];

/** The entry's keys about authentication or isolation that nothing here acts on. */
export function unsupportedKeys(entry: Table, dialect: Dialect): string[] {
  const isRead = (key: string): boolean =>
    Object.values(dialect.spellings).some((paths) =>
      paths.some((path) => path[0] === key || path.join('.') === key),
    );
  const found = Object.entries(entry).flatMap(([key, value]) => {
    if (key === 'oauth' || key === 'auth') {
      if (isTable(value))
        return Object.keys(value)
          .map((inner) => `${key}.${inner}`)
          .filter((path) => !isRead(path));
      return DEFAULTS.includes(value) || value === true ? [] : [key];
    }
    if (isRead(key) || DEFAULTS.includes(value)) return [];
    const governs = GOVERNING_KEY.test(key) || (looksSecret(key) && typeof value !== 'number');
    return governs ? [key] : [];
  });
  const remote =
    Array.isArray(entry.env_vars) && entry.env_vars.some((item) => isTable(item) && item.source === 'remote');
  return remote ? [...found, 'env_vars.source'] : found;
}
