import type { DialectName } from '../contract/presets.ts';

/**
 * Every dialect's placeholders are rewritten into one syntax when a file is read:
 * `${env:NAME}`, `${env:NAME:-default}`, `${env:NAME?}` (its key is left out when unset), `${input:id}`,
 * the places below, and `${$}` for a dollar sign that would otherwise start one of these.
 */
const PLACES = ['workspaceFolder', 'workspaceFolderBasename', 'userHome', 'pathSeparator'] as const;
export type Place = (typeof PLACES)[number];

export interface Variable {
  kind: 'env';
  name: string;
  fallback?: Part[];
  optional?: boolean;
  /** Written as `${NAME}` or `$NAME`, which a child process could also expand by itself. */
  bare?: string;
}
export type Placeholder = Variable | { kind: 'input'; name: string } | { kind: 'place'; name: Place };
export type Part = string | Placeholder;
/** A folder source has only `${input:id}`, which stands for a value in the vault. */
export type Syntax = DialectName | 'none' | 'folder';

const nested = (inner: string): string => String.raw`[^{}]*(?:\{${inner}\}[^{}]*)*`;
const DECLARED = new RegExp(
  String.raw`\$\{(${nested('[^{}]*')})\}|\$([A-Za-z_]\w*)|\{env:([A-Za-z_]\w*)\}`,
  'g',
);
const CANONICAL_START = String.raw`\$\}|env:|input:|${PLACES.join('|')}`;
const CANONICAL = new RegExp(String.raw`\$\{(?=${CANONICAL_START})(${nested(nested('[^{}]*'))})\}`, 'g');
const NEEDS_ESCAPE = new RegExp(String.raw`\$(?=\{(?:${CANONICAL_START}))`, 'g');

const PLACE_NAMES = new Map<string, Place>([
  ...PLACES.map((place) => [place, place] as const),
  ...['workspaceRoot', 'cwd', 'CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT'].map(
    (name) => [name, 'workspaceFolder'] as const,
  ),
  ['workspaceRootFolderName', 'workspaceFolderBasename'],
  ['/', 'pathSeparator'],
]);

/** Joins neighbouring text, and drops empty text. */
function tidy(parts: Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === 'string' && typeof last === 'string') joined[joined.length - 1] = last + part;
    else if (part !== '') joined.push(part);
  }
  return joined;
}

function split(text: string, pattern: RegExp, read: (match: RegExpExecArray) => Part | Part[]): Part[] {
  // Most text has no placeholder, and then no pattern needs compiling.
  if (!text.includes('$') && !text.includes('{')) return tidy([text]);
  const parts: (Part | Part[])[] = [];
  let from = 0;
  for (const match of text.matchAll(pattern)) {
    parts.push(text.slice(from, match.index), read(match));
    from = match.index + match[0].length;
  }
  return tidy([...parts, text.slice(from)].flat());
}

function readBraced(body: string, syntax: Syntax): Part | Part[] {
  const place = PLACE_NAMES.get(/^(?:workspaceFolder(?=:)|CLAUDE_\w+(?=:-))/.exec(body)?.[0] ?? body);
  if (place) return { kind: 'place', name: place };
  // Only an editor could answer `config:` and `command:`, so the user is asked instead.
  const input = /^(?:input:|(?=config:|command:))([^{}]+)$/.exec(body)?.[1];
  if (input) return { kind: 'input', name: input };
  const [, prefix, name, fallback] =
    /^(env[:.]|process\.env\.)?([A-Za-z_]\w*(?:\(x86\))?)(?::-(.*))?$/s.exec(body) ?? [];
  // VS Code leaves unknown names alone, which scripts rely on; a name in capitals plainly means a variable.
  if (!name || (syntax === 'vscode' && !prefix && name !== name.toUpperCase())) {
    return ['${', ...parseDeclared(body, syntax), '}'];
  }
  if (fallback !== undefined) return { kind: 'env', name, fallback: parseDeclared(fallback, syntax) };
  return { kind: 'env', name, ...(!prefix?.startsWith('env') && { bare: `\${${name}}` }) };
}

/** Reads text as a file of that syntax means it. */
export function parseDeclared(text: string, syntax: Syntax): Part[] {
  if (syntax === 'none' || syntax === 'codex') return tidy([text]);
  if (syntax === 'folder')
    return split(text, /\$\{input:([^{}]+)\}/g, ([, name = '']) => ({ kind: 'input', name }));
  return split(text, DECLARED, ([written, body, unbraced, fromOpencode]) => {
    if (fromOpencode) return { kind: 'env', name: fromOpencode };
    if (unbraced === undefined) return readBraced(body ?? '', syntax);
    return syntax === 'gemini' ? { kind: 'env', name: unbraced, bare: written } : written;
  });
}

export function printTemplate(parts: Part[]): string {
  const print = (part: Part): string => {
    if (typeof part === 'string') return part.replace(NEEDS_ESCAPE, () => '${$}');
    if (part.kind !== 'env') return `\${${part.kind === 'input' ? 'input:' : ''}${part.name}}`;
    return `\${env:${part.name}${part.fallback ? `:-${printTemplate(part.fallback)}` : part.optional ? '?' : ''}}`;
  };
  return tidy(parts).map(print).join('');
}

export function parseTemplate(template: string): Part[] {
  return split(template, CANONICAL, ([, body = '']) => {
    if (body === '$') return '$';
    if (body.startsWith('input:')) return { kind: 'input', name: body.slice('input:'.length) };
    if (!body.startsWith('env:')) return { kind: 'place', name: body as Place };
    const [, name = '', optional, fallback] = /^env:([^:?]*)(\?)?(?::-(.*))?$/s.exec(body) ?? [];
    if (fallback !== undefined) return { kind: 'env', name, fallback: parseTemplate(fallback) };
    return { kind: 'env', name, ...(optional && { optional: true }) };
  });
}

/** The variables and inputs that these parts read, as `env:NAME` or `input:id`. */
export function variablesOf(parts: Part[]): string[] {
  return parts.flatMap((part) => {
    if (typeof part === 'string' || part.kind === 'place') return [];
    return [`${part.kind}:${part.name}`, ...variablesOf((part.kind === 'env' && part.fallback) || [])];
  });
}

export function countPlaceholders(parts: Part[]): number {
  const count = (part: Part): number =>
    typeof part === 'string' ? 0 : 1 + countPlaceholders((part.kind === 'env' && part.fallback) || []);
  return parts.reduce((sum, part) => sum + count(part), 0);
}
