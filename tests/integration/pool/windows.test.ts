import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { hintsFor } from '../../../src/pool/hints.ts';
import { fixtureServer, isRunning, stdioServer } from '../../support/mcp-servers.ts';
import { startPool } from '../../support/pool.ts';
import { Sandbox } from '../../support/sandbox.ts';

const shim = (program: string) => `@echo off\r\n"${program}" %*\r\n`;

describe.runIf(process.platform === 'win32')('on Windows', () => {
  test("a shim on the PATH runs, and not the project's file of that name, and its tree ends", async () => {
    await using sandbox = new Sandbox({
      '../my tools/runtime.cmd': shim(process.execPath),
      'runtime.cmd': '@exit 9\r\n',
    });
    await using bay = startPool(sandbox);
    const server = stdioServer(sandbox, { stubborn: true });
    // The script takes its options from a file here, so that this does not depend on quoting.
    sandbox.write({
      'start.mjs': `process.argv[2] = ${JSON.stringify(server.entry.args[1])}; await import(${JSON.stringify(pathToFileURL(server.entry.args[0]))});`,
    });
    const env = { PATH: path.join(sandbox.home, 'my tools') };
    expect(await bay.connect('a', { command: 'runtime', args: ['start.mjs'], env })).toMatchObject({
      state: 'connected',
    });
    await bay.pool.dispose();
    await expect.poll(() => server.pids().map(isRunning)).toEqual([false]);
  });

  test.for(['two words', 'a&b', '100%PATH%', 'say "hi"', "it's", 'ends\\', ''])(
    'the argument %j survives a shim',
    async (argument) => {
      await using sandbox = new Sandbox({ 'runtime.cmd': shim(process.execPath) });
      await using bay = startPool(sandbox);
      await bay.connect('a', {
        command: './runtime.cmd',
        args: [fixtureServer('stdio-server.ts'), '{}', argument, 'last'],
      });
      expect(JSON.parse(await bay.call('a', 'about')).argv.slice(3)).toEqual([argument, 'last']);
    },
  );

  test('a command that only the project has is not found, unless it is given as a path', async () => {
    await using sandbox = new Sandbox({ 'runtime.cmd': '@exit 9\r\n' });
    await using bay = startPool(sandbox);
    for (const command of ['runtime', 'runtime.cmd'])
      expect((await bay.connect(command, { command, args: [] }))?.error?.code).toBe('COMMAND_NOT_FOUND');
    expect((await bay.connect('path', { command: './runtime.cmd', args: [] }))?.error?.code).toBe(
      'PROCESS_EXITED',
    );
  });
});

test.for([`'npx'`, `'"npx"'`])("cmd.exe's words for a missing %s give the hint", (name) => {
  const launch = { kind: 'stdio', command: 'cmd', args: [], env: {}, cwd: '.' };
  const output = `${name} is not recognized as an internal or external command,`;
  expect(hintsFor({ launch }, { code: 'PROCESS_EXITED' }, output)).toEqual([
    { code: 'missing-runtime', subject: 'npx' },
  ]);
});
