import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { cliPath, Sandbox } from '../../support/sandbox.ts';

test.each(['sources', 'tools'])('%s list ends quietly when its reader has gone', async (noun) => {
  await using sandbox = new Sandbox();
  const child = spawn(process.execPath, [cliPath, noun, 'list'], {
    cwd: sandbox.workspace,
    env: sandbox.env,
  });
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
});
