import { ROW_FIELDS, type RowField } from '../../contract/draft-fields.ts';
import type { Draft, DraftField, ValueRow } from '../../contract/drafts.ts';
import { invalid } from '../invalid.ts';
import { parseDeclared, type Part, type Placeholder, type Syntax } from '../template.ts';
import { tidyDraft } from './draft-fields.ts';
import { forwardedBy } from './entry-shape.ts';

const TEXT_FIELDS = ['command', 'cwd', 'envFile', 'url', 'clientId', 'authorizationUrl', 'tokenUrl'] as const;

const expands = (syntax: Syntax): boolean => !['none', 'codex', 'folder'].includes(syntax);
const isText = (parts: Part[]): boolean => parts.every((part) => typeof part === 'string');

export function variableName(text: string): string {
  return text
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, '_')
    .replace(/^(?=\d|$)/, '_');
}

/** Rewrites a draft's placeholders as the owner of another file spells them. */
class Translation {
  readonly unexpressed = new Set<string>();
  readonly #draft: Draft;
  readonly #to: Syntax;
  readonly #from: Syntax;
  readonly #original?: Draft;

  constructor(draft: Draft, to: Syntax, original?: { draft: Draft; syntax: Syntax }) {
    this.#draft = draft;
    this.#to = to;
    this.#from = original?.syntax ?? to;
    this.#original = original?.draft;
  }

  run(): Draft {
    const draft = { ...this.#draft };
    for (const field of TEXT_FIELDS) draft[field] &&= this.#text(field, draft[field]);
    draft.args &&= draft.args.map((argument) => this.#text('args', argument));
    for (const field of ROW_FIELDS) draft[field] &&= draft[field].flatMap((row) => this.#row(field, row));
    return tidyDraft(draft);
  }

  #text(field: DraftField, text: string): string {
    const carried = [this.#original?.[field]].flat().includes(text);
    // Where nothing is expanded, a typed argument is meant as it stands: it may be a shell script.
    if (carried ? this.#from === this.#to : field === 'args' && !expands(this.#to)) return text;
    const parts = parseDeclared(text, carried ? this.#from : this.#typedSyntax());
    if (isText(parts) && !isText(parseDeclared(text, this.#to))) this.unexpressed.add(field);
    const printed = this.#print(field, parts);
    if (printed !== undefined) return printed;
    throw invalid(
      `This location has no variables, and "${field}" uses one. Write its value, or choose another location.`,
      { field },
    );
  }

  #row(field: RowField, row: ValueRow): ValueRow[] {
    const { key, value = '' } = row;
    const carried = this.#original?.[field]?.some((held) => held.value === value) ?? false;
    if (carried && this.#from === this.#to) return [row];
    const parts = parseDeclared(value, carried && this.#from !== 'codex' ? this.#from : this.#typedSyntax());
    const label = `${field}.${key}`;
    if (isText(parts) && !isText(parseDeclared(value, this.#to))) this.unexpressed.add(label);
    const forwarded = { key, value: this.#print(label, parts, 'claude') };
    const printed =
      this.#to === 'codex' && forwardedBy(field, forwarded) ? forwarded.value : this.#print(label, parts);
    if (printed === undefined) this.unexpressed.add(label);
    return printed === undefined ? [] : [{ key, value: printed }];
  }

  #typedSyntax(): Syntax {
    return expands(this.#to) ? this.#to : 'claude';
  }

  #print(label: string, parts: Part[], to = this.#to): string | undefined {
    const pieces = parts.map((part) =>
      typeof part === 'string' ? part : this.#placeholder(label, part, to),
    );
    return pieces.includes(undefined) ? undefined : pieces.join('');
  }

  #placeholder(label: string, part: Placeholder, to: Syntax): string | undefined {
    const editor = to === 'vscode' || to === 'cursor';
    if (part.kind === 'place') {
      if (editor) return `\${${part.name}}`;
      if (part.name === 'pathSeparator') return '/';
      if (part.name === 'userHome') return expands(to) ? '${HOME}' : undefined;
      if (part.name !== 'workspaceFolder') return undefined;
      if (to === 'claude') return '${CLAUDE_PROJECT_DIR:-.}';
      // A server starts in the workspace unless it is told otherwise.
      const startsThere = !this.#draft.cwd || /^(\.|\$\{\w+\})\/?$/.test(this.#draft.cwd);
      return label === 'cwd' || (startsThere && label !== 'url') ? '.' : undefined;
    }
    // The child expands what the entry's own env sets, as in mcp-remote's `--header`.
    const own =
      part.kind === 'env' &&
      part.bare &&
      label === 'args' &&
      this.#draft.env?.some(({ key }) => key === part.name);
    if (own && !expands(to)) return part.bare;
    if (to === 'folder' && part.kind === 'input' && this.#draft.transport !== 'api')
      return `\${input:${part.name}}`;
    if (!expands(to)) return undefined;
    if (part.kind === 'input') {
      if (to === 'vscode')
        return /^(config|command):/.test(part.name) ? `\${${part.name}}` : `\${input:${part.name}}`;
      return `\${${editor ? 'env:' : ''}${variableName(part.name)}}`;
    }
    if (editor) {
      if (part.fallback) this.unexpressed.add(label);
      return own ? `\${${part.name}}` : `\${env:${part.name}}`;
    }
    if (!part.fallback) return to === 'gemini' && part.bare ? part.bare : `\${${part.name}}`;
    const fallback = this.#print(label, part.fallback, to);
    return fallback === undefined ? undefined : `\${${part.name}:-${fallback}}`;
  }
}

/** Text that came with `original` is read in that file's syntax, and is left alone where the syntax stays. */
export function translateDraft(
  draft: Draft,
  to: Syntax,
  original?: { draft: Draft; syntax: Syntax },
): { draft: Draft; unexpressed: string[] } {
  const translation = new Translation(draft, to, original);
  return { draft: translation.run(), unexpressed: [...translation.unexpressed] };
}
