import { digest } from '../base/digest.ts';
import { WORKSPACE_FILES } from '../contract/attachments.ts';
import { OAUTH_TEXT_FIELDS } from './dialects/entry-auth.ts';
import { invalid } from './invalid.ts';
import type { AuthScheme, Endpoint, Source } from './model.ts';
import { countPlaceholders, parseTemplate, variablesOf } from './template.ts';
import { withoutUndefined } from './values.ts';

const LONGEST_NAME = 200;
const MOST_PLACEHOLDERS = 1000;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** A name that is safe in a tool name is its own slug. Any other gets a hash, so no neighbour can change it. */
export function slugOf(name: string): string {
  const plain = /^[a-z0-9]+(?:(?:-+|_)[a-z0-9]+)*$/i.test(name) && !/-x[0-9a-f]{6}$/.test(name);
  if (plain) return name;
  const stem = name
    .replace(/[^a-z0-9]+/gi, '-')
    .slice(0, 24)
    .replace(/^-|-$/g, '');
  return `${stem || 'source'}-x${digest(name).slice(0, 6)}`;
}

function checkUrl(url: string, protocols: string[]): void {
  if (url === '') throw invalid('It has no URL.', { field: 'url' });
  if (!protocols.includes(URL.parse(url)?.protocol ?? '')) {
    throw invalid('Its URL must be a whole address that starts with http:// or https://.', { field: 'url' });
  }
}

/** `known` says whether a text is final, which one with a placeholder is not. */
export function checkEndpoint(endpoint: Endpoint, known: (text: string) => boolean = () => true): void {
  if (endpoint.transport === 'local') {
    if (endpoint.path === '') throw invalid('It has no folder path.', { field: 'path' });
  } else if (endpoint.transport === 'stdio') {
    if (endpoint.command === '') throw invalid('Its command is empty.', { field: 'command' });
    if (Object.keys(endpoint.env).some((key) => key === '' || /[=\0]/.test(key))) {
      throw invalid('The name of a variable is empty or contains "=".', { field: 'env' });
    }
  } else {
    if (endpoint.transport === 'api') checkUrl(endpoint.baseUrl, ['http:', 'https:']);
    else if (known(endpoint.url)) checkUrl(endpoint.url, ['http:', 'https:', 'unix:', 'pipe:']);
    for (const [name, value] of Object.entries(endpoint.headers)) {
      if (!HEADER_NAME.test(name)) {
        throw invalid('The name of a header is empty, or has a space, a colon or the like.', {
          field: 'headers',
        });
      }
      if (/[\r\n\0]/.test(value.trim()))
        throw invalid(`The header ${name} contains a line break.`, { field: 'headers' });
    }
  }
}

function templatesOf(endpoint: Endpoint, auth: AuthScheme): string[] {
  const oauth = 'oauth' in auth ? OAUTH_TEXT_FIELDS.map((field) => auth.oauth[field] ?? '') : [];
  if (endpoint.transport === 'local' || endpoint.transport === 'api') return oauth;
  if (endpoint.transport !== 'stdio') return [endpoint.url, ...Object.values(endpoint.headers), ...oauth];
  return [
    endpoint.command,
    ...endpoint.args,
    ...Object.values(endpoint.env),
    endpoint.cwd ?? '',
    endpoint.envFile ?? '',
  ];
}

/** Checks a source, and adds what follows from its declaration. */
export function completeSource(declared: Omit<Source, 'slug' | 'variables' | 'fingerprint'>): Source {
  const { name, scope, endpoint, auth } = declared;
  if (name.trim() === '' || name.length > LONGEST_NAME || /[^ -~\xa0-\uffff]/.test(name)) {
    throw invalid(`A name must be one line of 1 to ${LONGEST_NAME} characters.`, { field: 'name' });
  }
  if (name === WORKSPACE_FILES && scope !== 'builtin') {
    throw invalid(`The name "${name}" belongs to the built-in source. Choose another.`, { field: 'name' });
  }
  checkEndpoint(endpoint, (text) => parseTemplate(text).every((part) => typeof part === 'string'));
  const parts = templatesOf(endpoint, auth).flatMap(parseTemplate);
  if (countPlaceholders(parts) > MOST_PLACEHOLDERS)
    throw invalid(`It has more than ${MOST_PLACEHOLDERS} placeholders.`);
  return withoutUndefined({
    ...declared,
    slug: slugOf(name),
    variables: [...new Set(variablesOf(parts))],
    fingerprint: digest({ endpoint, auth }),
  });
}

export function workspaceSource(workspace: string): Source {
  return completeSource({
    name: WORKSPACE_FILES,
    scope: 'builtin',
    endpoint: { transport: 'local', path: workspace },
    auth: { kind: 'none' },
    rules: { enabled: true, required: false },
    description: 'The files of this workspace',
    unsupported: [],
  });
}
