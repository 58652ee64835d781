import { ROW_FIELDS, type RowField } from '../../contract/draft-fields.ts';
import type { Draft, ValueRow } from '../../contract/drafts.ts';
import { invalid } from '../invalid.ts';
import { secretsIn, secretsOfValue, sureSecretsIn } from '../secrets.ts';
import { parseDeclared, type Syntax } from '../template.ts';
import { tidyDraft } from './draft-fields.ts';
import type { Shape } from './layout.ts';
import { mapInlineSecrets, replaceSecrets } from './masking.ts';
import { variableName } from './translation.ts';

/** A value on its way to the vault: for a placeholder, a process's environment, the source's credential or its OAuth client. */
export interface VaultedSecret {
  kind: 'value' | 'env' | 'field' | 'client';
  /** `env:NAME` or `input:id`, the variable's name, or the credential's field. */
  name: string;
  value: string;
  /** What the user knows it by. */
  label: string;
}

const isLiteral = (value: string): boolean =>
  parseDeclared(value, 'claude').every((part) => typeof part === 'string');

export const holdsSecret = ({ key, value = '' }: ValueRow): boolean =>
  isLiteral(value) && secretsOfValue(key, value).length > 0;

const variable = (name: string, syntax: Syntax): string =>
  `\${${syntax === 'vscode' || syntax === 'cursor' ? 'env:' : ''}${name}}`;

/** An API has a credential for its key, and no placeholders. */
function refuseSecretInAddress(draft: Draft, held?: Draft): void {
  for (const field of ['url', 'testPath'] as const) {
    if (sureSecretsIn(draft[field] ?? '').every((secret) => held?.[field]?.includes(secret))) continue;
    throw invalid('Take the key out of the address, and choose how it is sent under Authentication.', {
      field,
    });
  }
}

/** Puts placeholders for the secrets inside a draft's text. Those that the file already `held` stay. */
export function vaultInlineSecrets(
  given: Draft,
  syntax: Syntax,
  held?: Draft,
): { draft: Draft; secrets: VaultedSecret[] } {
  if (given.transport === 'api') {
    refuseSecretInAddress(given, held);
    return { draft: given, secrets: [] };
  }
  const map = (draft: Draft, replacement: (secret: string) => string): Draft => {
    const mapped = mapInlineSecrets(draft, replacement);
    for (const field of ROW_FIELDS) {
      mapped[field] &&= mapped[field].map(({ key, value = '' }) => ({
        key,
        value: replaceSecrets(value, secretsIn(value), replacement),
      }));
    }
    return mapped;
  };
  const written = new Map<string, string>();
  if (held) map(held, (secret) => (written.set(secret, secret), secret));
  const inUse = new Set(JSON.stringify(given).match(/\w+(?=\})/g));
  const secrets: VaultedSecret[] = [];
  let count = 0;
  const placeholder = (value: string): string => {
    if (syntax === 'codex' || syntax === 'none')
      throw invalid('This location has no placeholder to stand for a secret. Choose another.');
    let label: string;
    do label = variableName(`${given.name}_secret${++count > 1 ? `_${count}` : ''}`);
    while (inUse.has(label));
    const name = `${syntax === 'folder' ? 'input' : 'env'}:${label}`;
    secrets.push({ kind: 'value', name, value, label });
    return syntax === 'folder' ? `\${${name}}` : variable(label, syntax);
  };
  const draft = map(given, (secret) => {
    if (!written.has(secret)) written.set(secret, placeholder(secret));
    return written.get(secret) as string;
  });
  return { draft, secrets };
}

function vaultHeaderOfFolder(draft: Draft, rows: ValueRow[], secrets: VaultedSecret[]): void {
  const [first] = rows;
  const token =
    rows.length === 1 &&
    first?.key.toLowerCase() === 'authorization' &&
    /^Bearer +(.+)$/is.exec(first.value ?? '')?.[1];
  if (!['auto', 'none', 'header', ...(token ? ['bearer'] : [])].includes(draft.authType ?? 'auto')) {
    throw invalid(
      'A folder source holds one kind of credential, and this one has another. Remove the secret header.',
      { field: 'headers' },
    );
  }
  if (token && draft.authType !== 'header') {
    draft.authType = 'bearer';
    secrets.push({ kind: 'field', name: 'token', value: token, label: first.key });
    return;
  }
  draft.authType = 'header';
  draft.headerNames = [...new Set([...(draft.headerNames ?? []), ...rows.map(({ key }) => key)])];
  secrets.push(
    ...rows.map(({ key, value = '' }) => ({ kind: 'field' as const, name: key, value, label: key })),
  );
}

/**
 * Takes the rows that are marked for the vault out of the draft, leaving placeholders where the shape has them.
 * No new secret is ever written to a folder source, marked or not.
 */
export function vaultDraft(
  given: Draft,
  shape: Shape,
  held?: Draft,
): { draft: Draft; secrets: VaultedSecret[] } {
  const isFolder = shape.id === 'folder';
  const draft = { ...given };
  const secrets: VaultedSecret[] = [];
  const goes = (field: RowField, row: ValueRow): boolean => {
    if (row.vault && (!row.value || !isLiteral(row.value))) {
      throw invalid(
        `"${row.key}" holds a placeholder or nothing, so there is no value to move to the vault.`,
        { field },
      );
    }
    return (
      row.vault === true ||
      (isFolder &&
        holdsSecret(row) &&
        !held?.[field]?.some(({ key, value }) => key === row.key && value === row.value))
    );
  };
  const placeholder = (key: string, name: string, value: string, scheme = ''): ValueRow[] => {
    secrets.push({ kind: 'value', name: `env:${name}`, value, label: key });
    return [{ key, value: scheme + variable(name, shape.syntax) }];
  };

  draft.env &&= draft.env.flatMap((row) => {
    const { key, value = '' } = row;
    if (!goes('env', row)) return [{ key, value }];
    if (!isFolder && shape.syntax !== 'none' && /^[A-Za-z_]\w*$/.test(key))
      return placeholder(key, key, value);
    secrets.push({ kind: 'env', name: key, value, label: key });
    return [];
  });
  const leaving = (draft.headers ?? []).filter((row) => goes('headers', row));
  if (leaving.length > 0 && isFolder) vaultHeaderOfFolder(draft, leaving, secrets);
  draft.headers &&= draft.headers.flatMap((row) => {
    const { key, value = '' } = row;
    if (!leaving.includes(row)) return [{ key, value }];
    if (isFolder) return [];
    if (shape.syntax === 'none')
      throw invalid('This location has no placeholders for a header.', { field: 'headers' });
    const scheme = /^authorization$/i.test(key) && value.startsWith('Bearer ') ? 'Bearer ' : '';
    return placeholder(
      key,
      variableName(`${draft.name}_${scheme ? 'token' : key}`),
      value.slice(scheme.length),
      scheme,
    );
  });
  return { draft: tidyDraft(draft), secrets };
}
