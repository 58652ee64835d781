import { isDeepStrictEqual } from 'node:util';
import { digest } from '../../base/digest.ts';
import { ALL_FIELDS, RULE_FIELDS } from '../../contract/draft-fields.ts';
import type { Draft } from '../../contract/drafts.ts';
import { readCommand } from '../dialects/entry.ts';
import { apiAuth, folderProvider, folderTransport, mcpAuth, PROVIDER_KEYS } from '../folder-source.ts';
import { slugOf } from '../source.ts';
import { mapValues, parsePath, type Table } from '../values.ts';
import { tidyDraft } from './draft-fields.ts';
import {
  EntryWriter,
  type Existing,
  keysBeyond,
  type Layout,
  lenientFields,
  readPlainFields,
  type Shape,
} from './layout.ts';

type Keys = Record<string, string>;

const under = (block: string, ...fields: string[]): Keys =>
  Object.fromEntries(fields.map((field) => [field, block + field]));
const OAUTH_FIELDS = ['scopes', 'authorizationUrl', 'tokenUrl', 'callbackPort'];

function keysFor({ transport, oauthProvider }: Pick<Draft, 'transport' | 'oauthProvider'>): Keys {
  if (transport === 'local') return under('local.', 'path');
  if (transport === 'stdio') return under('mcp.', 'command', 'args', 'env', 'cwd');
  if (transport !== 'api') {
    return {
      ...under('mcp.', 'url', 'headers', 'authType', 'headerNames', 'clientId'),
      ...under('mcp.oauth.', ...OAUTH_FIELDS),
    };
  }
  const provider = oauthProvider && PROVIDER_KEYS[oauthProvider];
  return {
    ...under(
      'api.',
      'authType',
      'headerNames',
      'queryParam',
      'authScheme',
      'openapi',
      'operations',
      'readOperations',
    ),
    ...under('api.oauth.', 'clientId', ...OAUTH_FIELDS),
    url: 'api.baseUrl',
    headers: 'api.defaultHeaders',
    testPath: 'api.testEndpoint.path',
    ...(provider && { oauthService: `api.${provider.service}`, scopes: `api.${provider.scopes}` }),
    ...(oauthProvider === 'google' && { clientId: 'api.googleOAuthClientId' }),
  };
}

function layoutFor(draft: Pick<Draft, 'transport' | 'oauthProvider'>): Layout {
  const common = under('', ...RULE_FIELDS, 'icon');
  const writes = mapValues({ ...common, description: 'tagline', ...keysFor(draft) }, parsePath);
  return { writes, spellings: mapValues(writes, (path) => [path]) };
}

function read(name: string, value: unknown): Draft {
  const fields = lenientFields(value);
  const kind = { transport: folderTransport(fields), oauthProvider: folderProvider(fields) };
  const auth = kind.transport === 'api' ? apiAuth(fields) : mcpAuth(fields);
  return tidyDraft({
    name,
    ...kind,
    ...readPlainFields(value, layoutFor(kind)),
    ...readCommand(lenientFields(fields.raw('mcp'))),
    ...(auth.kind === 'headers' ? { authType: 'header', headerNames: auth.names } : { authType: auth.kind }),
  });
}

function writeIdentity(writer: EntryWriter, { name, transport, oauthProvider }: Draft, before?: Draft): void {
  const type = transport === 'api' || transport === 'local' ? transport : 'mcp';
  if (!before) {
    const id = `${slugOf(name)}_${digest(name).slice(0, 8)}`;
    writer.value = { id, name, slug: name, enabled: true, provider: 'custom' };
  }
  if (before?.name !== name) {
    if (writer.value.name === before?.name) writer.put(['name'], name);
    writer.put(['slug'], name);
  }
  if (before?.oauthProvider !== oauthProvider) writer.put(['provider'], oauthProvider ?? 'custom');
  if (before?.transport === transport) return;
  writer.put(['type'], type);
  writer.put(['mcp', 'transport'], type === 'mcp' ? transport : undefined);
}

function writeField(writer: EntryWriter, field: keyof Draft, draft: Draft): void {
  const { transport, authType, headerNames, testPath } = draft;
  if (field === 'guide' || field === 'oauthProvider') return;
  if (field === 'authType' && transport !== 'api') {
    // For an MCP server, `headerNames` alone says that it takes headers.
    return writer.set(field, authType === 'auto' ? undefined : authType === 'header' ? 'none' : authType);
  }
  if (field === 'headerNames' && transport === 'api') {
    const single = headerNames?.length === 1;
    writer.put(['api', 'headerName'], single ? headerNames[0] : undefined);
    return writer.set(field, single ? undefined : headerNames);
  }
  if (field === 'testPath' && !writer.pathOf(field) === Boolean(testPath)) {
    return writer.put(['api', 'testEndpoint'], testPath && { method: 'GET', path: testPath });
  }
  writer.setPlain(field, draft);
}

function write(draft: Draft, existing?: Existing): { value: Table; unexpressed: string[] } {
  const layout = layoutFor(draft);
  const earlier = existing ? layoutFor(existing.draft) : layout;
  const writer = new EntryWriter(existing?.value, layout);
  writeIdentity(writer, draft, existing?.draft);
  for (const field of ALL_FIELDS) {
    const from = earlier.writes[field];
    const moved = !isDeepStrictEqual(from, layout.writes[field]);
    if (moved && from) writer.put(from, undefined);
    if (moved || existing?.broken || !isDeepStrictEqual(existing?.draft[field], draft[field]))
      writeField(writer, field, draft);
  }
  return writer;
}

const IDENTITY = [
  'id',
  'name',
  'slug',
  'provider',
  'type',
  'mcp.transport',
  'api.headerName',
  'api.testEndpoint.method',
];
/** What Craft Agents notes about a source's last run. */
export const STALE_STATE = [
  'isAuthenticated',
  'connectionStatus',
  'connectionError',
  'lastTestedAt',
  'createdAt',
  'updatedAt',
];

/** The `config.json` of a folder source. */
export const folderShape: Shape = {
  id: 'folder',
  syntax: 'folder',
  transports: ['stdio', 'http', 'sse', 'api', 'local'],
  fields: ['name', 'transport', ...ALL_FIELDS.filter((field) => field !== 'envFile')],
  read,
  otherKeys(value) {
    const written = Object.values(layoutFor(read('', value)).writes).flatMap((path) => (path ? [path] : []));
    return keysBeyond(value, [...written, ...[...IDENTITY, ...STALE_STATE].map(parsePath)]);
  },
  write,
};
