import { existsSync } from 'node:fs';
import path from 'node:path';
import { looksSecret } from '../base/redaction.ts';
import type { Hint } from '../contract/diagnosis.ts';
import type { Failure } from '../contract/errors.ts';
import type { ConnectionPlan, StdioLaunch } from '../servers/plan.ts';

const RUNTIMES =
  /^(node|npx|npm|pnpm|pnpx|yarn|bun|bunx|deno|uv|uvx|python[\d.]*|py|pipx|docker|podman|java|dotnet|dnx|go|ruby|php)$/;
/** How `env` and the shells report that a script's interpreter, or a wrapped command, is missing. */
const NOT_INSTALLED =
  /([\w.-]+)['’"]*(?:: No such file or directory|: (?:command )?not found| is not recognized as an internal)/g;
const LISTENING = /(?:listening|running|started|serving).{0,30}(?:https?:\/\/|port \d)/i;

const programOf = (command: string): string => path.basename(command).replace(/\.(exe|cmd|bat)$/i, '');

function stdioHints({ command, cwd }: StdioLaunch, { code }: Failure, output: string): Hint[] {
  if (code === 'START_TIMEOUT')
    return LISTENING.test(output) ? [{ code: 'wrong-transport', subject: 'http' }] : [];
  if (code === 'PROCESS_EXITED') {
    const missing = [...output.matchAll(NOT_INSTALLED)]
      .map(([, name = '']) => name)
      .find((name) => RUNTIMES.test(name));
    return missing ? [{ code: 'missing-runtime', subject: missing }] : [];
  }
  if (code !== 'COMMAND_NOT_FOUND') return [];
  if (/^https?:\/\//.test(command)) return [{ code: 'wrong-transport', subject: 'http' }];
  const [first = '', ...rest] = command.trim().split(/\s+/);
  // A path may hold spaces of its own, so the first word has to look like a whole program.
  const whole = first === path.basename(first) || existsSync(path.resolve(cwd, first));
  if (rest.length > 0 && whole) return [{ code: 'command-has-arguments', subject: programOf(first) }];
  return RUNTIMES.test(programOf(command)) ? [{ code: 'missing-runtime', subject: programOf(command) }] : [];
}

/** A key in PEM or JSON has whitespace by right, and a header may begin with its scheme. */
function hasStrayWhitespace(value: string): boolean {
  return (
    !/^\s*(-----|\{)/.test(value) && /\s/.test(value.replace(/^(Bearer|Basic|Token|Bot|Key|ApiKey) /i, ''))
  );
}

/** Likely causes, in the terms of what the user typed. */
export function hintsFor({ launch }: ConnectionPlan, error: Failure | undefined, output: string): Hint[] {
  const values = launch.kind === 'stdio' ? launch.env : launch.kind === 'remote' ? launch.headers : {};
  const hints: Hint[] = Object.entries(values)
    .filter(
      ([name, value]) =>
        looksSecret(name) && !/cookie|pass|path|file|dir/i.test(name) && hasStrayWhitespace(value),
    )
    .map(([subject]) => ({ code: 'whitespace-in-token', subject }));
  if (error?.code === 'CERTIFICATE_REJECTED') hints.push({ code: 'certificate' });
  return error && launch.kind === 'stdio' ? [...stdioHints(launch, error, output), ...hints] : hints;
}
