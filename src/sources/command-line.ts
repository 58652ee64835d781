const WORD = /(?:"(?:\\"|[^"])*"|'[^']*'|\$\{[^{}]*\}|\S)+/g;
const QUOTED = /"((?:\\"|[^"])*)"|'([^']*)'/g;
const ABSOLUTE = /^(?:[/\\]|[A-Za-z]:[/\\]|~[/\\]|\$\{[^{}]*\}[/\\$])/;
/** What is plainly a program, and what plainly starts its arguments. */
const PROGRAM = /(?:[/\\]bin[/\\](?:env|node|npx|python[\d.]*|uvx?|bash|sh|deno|bun|docker|java)|\.exe)$/i;
const ARGUMENT = /^(?:--?[a-z]|\.\.?[/\\])/i;

/** Splits at spaces outside quotes. A backslash stays as it is, since it is usually part of a Windows path. */
export function splitWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTED,
      (_, double?: string, single?: string) => double?.replaceAll('\\"', '"') ?? single ?? '',
    ),
  );
}

/** A whole command line that was written as the command is split; a path with spaces is not. */
export function splitCommand(command: string, args: string[]): [string, ...string[]] {
  const trimmed = command.trim();
  if (!/[\s"']/.test(trimmed)) return [trimmed, ...args];
  const [first = '', ...rest] = splitWords(trimmed);
  const mayBePath = ABSOLUTE.test(trimmed) || (args.length > 0 && /^[^\s"']*[/\\]/.test(trimmed));
  const [second] = rest;
  const isLine =
    second !== undefined &&
    (!mayBePath || PROGRAM.test(first) || ARGUMENT.test(second) || ABSOLUTE.test(second));
  const whole = !isLine && !/^["']/.test(trimmed);
  return whole ? [trimmed, ...args] : [first, ...rest, ...args];
}
