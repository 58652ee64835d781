import { looksSecret, MASK } from '../../base/redaction.ts';
import { ROW_FIELDS, type RowField } from '../../contract/draft-fields.ts';
import type { Draft, ValueRow } from '../../contract/drafts.ts';
import { invalid } from '../invalid.ts';
import { secretsIn, secretsOfArguments } from '../secrets.ts';
import { parseDeclared, type Part } from '../template.ts';
import { withoutUndefined } from '../values.ts';

const TEXT_FIELDS = ['command', 'url', 'openapi', 'testPath'] as const;
/** A text with more secrets than this counts as one secret. */
const MOST_SECRETS = 16;
const MASKS = new RegExp(`${MASK}(?:\\[\\d+\\])?`, 'g');

const literalText = (parts: Part[]): string =>
  parts
    .map((part) =>
      typeof part === 'string' ? part : literalText((part.kind === 'env' && part.fallback) || []),
    )
    .join('');

/** A variable's or header's value is shown only where it is built on a placeholder and holds no secret itself. */
export function isShown(key: string, value: string): boolean {
  const parts = parseDeclared(value, /^(\w+ )?\$[A-Z_][A-Z\d_]*$/.test(value) ? 'gemini' : 'claude');
  if (parts.every((part) => typeof part === 'string')) return value === '';
  return (
    /^(?:(?:bearer|basic|token) )?$/i.test(literalText(parts)) ||
    (!looksSecret(key) && secretsIn(value).length === 0)
  );
}

/** Replaces each secret, the longest first, and never inside an earlier replacement. */
export function replaceSecrets(
  text: string,
  secrets: string[],
  replacement: (secret: string) => string,
): string {
  if (secrets.length > MOST_SECRETS) return replacement(text);
  const [longest, ...others] = secrets.toSorted((left, right) => right.length - left.length);
  if (longest === undefined || text === '') return text;
  const pieces = text.split(longest);
  const between = pieces.length > 1 ? replacement(longest) : '';
  return pieces.map((piece) => replaceSecrets(piece, others, replacement)).join(between);
}

/** Rewrites the secrets that stand inside the draft's command, arguments and addresses. */
export function mapInlineSecrets(draft: Draft, replacement: (secret: string) => string): Draft {
  const inArguments = secretsOfArguments(draft.args ?? []);
  const texts = TEXT_FIELDS.map((field) => [
    field,
    draft[field] && replaceSecrets(draft[field], secretsIn(draft[field]), replacement),
  ]);
  const args = draft.args?.map((argument, index) =>
    replaceSecrets(argument, inArguments[index] ?? [], replacement),
  );
  return withoutUndefined({ ...draft, ...Object.fromEntries(texts), args });
}

/** Each secret gets a mask of its own, so that it is found again however the text around it is edited. */
function maskInline(draft: Draft): { masked: Draft; secrets: Map<string, string> } {
  const masks = new Map<string, string>();
  const masked = mapInlineSecrets(draft, (secret) => {
    if (!masks.has(secret)) masks.set(secret, masks.size === 0 ? MASK : `${MASK}[${masks.size + 1}]`);
    return masks.get(secret) as string;
  });
  return { masked, secrets: new Map([...masks].map(([secret, mask]) => [mask, secret])) };
}

/** The draft as a client may see it. */
export function maskDraft(draft: Draft): Draft {
  const hide = ({ key, value = '' }: ValueRow): ValueRow =>
    isShown(key, value) ? { key, value } : { key, keep: key };
  return withoutUndefined({
    ...maskInline(draft).masked,
    env: draft.env?.map(hide),
    headers: draft.headers?.map(hide),
  });
}

/** Puts back what `maskDraft` held back from the client. */
export function unmaskDraft(draft: Draft, original: Draft | undefined): Draft {
  const secrets = original && maskInline(original).secrets;
  const lost = (field: string): Error =>
    invalid('A hidden value here has nothing to stand for. Type it again.', { field });
  const restore = (field: string, text: string): string =>
    text.replace(MASKS, (mask) => {
      const secret = secrets?.get(mask);
      if (secret === undefined) throw lost(field);
      return secret;
    });
  const fill = (field: RowField, { key, keep = key, value, vault }: ValueRow): ValueRow => {
    const filled = value ?? original?.[field]?.find((row) => row.key === keep)?.value;
    if (filled === undefined || value === MASK) throw lost(field);
    return { key, value: filled, ...(vault && { vault }) };
  };
  return withoutUndefined({
    ...draft,
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, draft[field] && restore(field, draft[field])])),
    ...Object.fromEntries(ROW_FIELDS.map((field) => [field, draft[field]?.map((row) => fill(field, row))])),
    args: draft.args?.map((argument) => restore('args', argument)),
  });
}
