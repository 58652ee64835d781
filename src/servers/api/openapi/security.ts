import type { Draft } from '../../../contract/drafts.ts';
import type { Description } from './description.ts';
import { listOf, recordOf, textOf, type Json } from './model.ts';

/** A key that can be pasted is less work than a sign-in, for which the user must register an app. */
const EASIEST_FIRST = ['bearer', 'header', 'query', 'basic', 'oauth'];

function draftOf(scheme: Json, scopes: unknown[], base?: string): Partial<Draft> {
  const name = textOf(scheme.name);
  if (scheme.type === 'apiKey' && name) {
    if (scheme.in === 'query') return { authType: 'query', queryParam: name };
    return { authType: 'header', headerNames: [scheme.in === 'cookie' ? 'Cookie' : name] };
  }
  if (scheme.type === 'basic' || textOf(scheme.scheme)?.toLowerCase() === 'basic')
    return { authType: 'basic' };
  if (scheme.type === 'http' && textOf(scheme.scheme)?.toLowerCase() === 'bearer')
    return { authType: 'bearer' };
  if (scheme.type !== 'oauth2' && scheme.type !== 'openIdConnect') return {};
  const flow = scheme.flow === 'accessCode' ? scheme : recordOf(recordOf(scheme.flows).authorizationCode);
  const [authorizationUrl, tokenUrl] = [flow.authorizationUrl, flow.tokenUrl].map(
    (url) => textOf(url) && URL.parse(url as string, base)?.href,
  );
  // Whatever the other flows are, they end in a token that can be pasted.
  if (!authorizationUrl || !tokenUrl) return { authType: 'bearer' };
  const wanted = scopes.flatMap((scope) => textOf(scope) ?? []);
  return { authType: 'oauth', authorizationUrl, tokenUrl, ...(wanted.length > 0 && { scopes: wanted }) };
}

/** The schemes of one requirement are all needed. Several keys can be sent only where they go to one place. */
function together(parts: Partial<Draft>[]): Partial<Draft> | undefined {
  const [first] = parts;
  const alike = parts.filter(({ authType }) => authType === first?.authType);
  if (first?.authType === 'query')
    return { ...first, queryParam: alike.map(({ queryParam }) => queryParam).join(', ') };
  if (first?.authType !== 'header') return first;
  return { ...first, headerNames: alike.flatMap(({ headerNames = [] }) => headerNames) };
}

/** The form's auth fields for the easiest way in that a description offers. */
export function authOf({ documents, baseUrl }: Description): Partial<Draft> {
  const { root } = documents;
  const schemes = recordOf(root.securityDefinitions ?? recordOf(root.components).securitySchemes);
  const eachAlone = Object.keys(schemes).map((name) => ({ [name]: [] }));
  const ways = [...listOf(root.security), ...(listOf(root.security).length > 0 ? [] : eachAlone)].map(
    (requirement) => {
      const parts = Object.entries(recordOf(requirement)).map(([name, scopes]) =>
        draftOf(documents.resolve(schemes[name]) ?? {}, listOf(scopes), baseUrl),
      );
      return together(parts);
    },
  );
  return (
    EASIEST_FIRST.map((type) => ways.find((way) => way?.authType === type)).find(Boolean) ?? {
      authType: 'none',
    }
  );
}
