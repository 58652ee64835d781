import type { Sandbox } from '../../support/sandbox.ts';
import { epoch } from './scene.ts';

/** Runs the built command to its end, which must be a success. */
export async function runCommand(sandbox: Sandbox, ...args: string[]) {
  const startedAt = epoch();
  const { stdout, stderr, code } = await sandbox.cli(args);
  if (code !== 0) throw new Error(`sourcebay ${args.join(' ')} ended with ${code}: ${stderr}`);
  return { stdout, startedAt, ms: epoch() - startedAt };
}

/** The time that `tools list` takes to print at least this many tools. */
export async function listTools(sandbox: Sandbox, expected: number) {
  const { stdout, ms } = await runCommand(sandbox, 'tools', 'list', '--json');
  const { length } = JSON.parse(stdout);
  if (length < expected) throw new Error(`tools list found only ${length} of ${expected} tools`);
  return ms;
}
