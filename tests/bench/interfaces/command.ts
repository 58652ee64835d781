import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { cliPath, type Sandbox } from '../../support/sandbox.ts';
import { epoch } from './scene.ts';

/** Runs the built command to its end, which must be a success. It has printed all before it stops its servers. */
export async function runCommand({ workspace, env }: Sandbox, ...args: string[]) {
  const startedAt = epoch();
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd: workspace,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let [stdout, printedMs] = ['', NaN];
  child.stdout.setEncoding('utf8').on('data', (more) => {
    stdout += more;
    printedMs = epoch() - startedAt;
  });
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (code !== 0) throw new Error(`sourcebay ${args.join(' ')} ended with ${code}: ${stderr}`);
  return { stdout, startedAt, printedMs, ms: epoch() - startedAt };
}

/** The time that `tools list` takes to print at least this many tools. */
export async function listTools(sandbox: Sandbox, expected: number) {
  const { stdout, printedMs } = await runCommand(sandbox, 'tools', 'list', '--json');
  const { length } = JSON.parse(stdout);
  if (length < expected) throw new Error(`tools list found only ${length} of ${expected} tools`);
  return printedMs;
}
