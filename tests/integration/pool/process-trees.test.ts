import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { describe, test } from 'vitest';
import { GuardedGroups } from '../../../src/servers/stdio/reaper.ts';
import { fixtureServer, isRunning, stdioServer } from '../../support/mcp-servers.ts';
import { startPool } from '../../support/pool.ts';
import { Sandbox } from '../../support/sandbox.ts';

const onWindows = process.platform === 'win32';

function startApp(sandbox: Sandbox, entry: object) {
  const holder = [fixtureServer('pool-holder.ts'), sandbox.home, JSON.stringify(entry)];
  const app = spawn(process.execPath, holder, { env: sandbox.env });
  const lines = createInterface(app.stdout)[Symbol.asyncIterator]();
  return Object.assign(app, { said: async () => (await lines.next()).value });
}

describe.concurrent.for(['attached', 'detached', 'daemon'] as const)(
  'a child that ignores the end of its input and SIGTERM (%s)',
  (child) => {
    test.for(['disconnect', 'quit', 'crash'])('is gone after a %s', async (end, { expect }) => {
      await using sandbox = new Sandbox();
      await using bay = startPool(sandbox);
      const server = stdioServer(sandbox, { child, stubborn: end === 'disconnect' });
      await bay.connect('a', server.entry);
      await expect.poll(() => server.pids().filter(isRunning)).toHaveLength(2);
      if (end === 'disconnect') bay.pool.release(bay.session);
      if (end === 'crash') process.kill(server.pids()[0], 'SIGKILL');
      if (end === 'quit') await bay.pool.dispose();
      await expect.poll(() => server.pids().filter(isRunning)).toEqual([]);
    });

    test.for([true, false])(
      'is gone after a SIGKILL of the app (stubborn server: %s)',
      async (stubborn, { expect }) => {
        await using sandbox = new Sandbox();
        const server = stdioServer(sandbox, { child, stubborn });
        using app = startApp(sandbox, server.entry);
        await expect.poll(() => server.pids().filter(isRunning)).toHaveLength(2);
        app.kill('SIGKILL');
        await expect.poll(() => server.pids().filter(isRunning)).toEqual([]);
      },
    );
  },
);

describe.concurrent.skipIf(onWindows)('process groups', () => {
  test.for(['server', 'app'])(
    'a child with a group and an environment of its own, as a browser has, is gone after a SIGKILL of the %s',
    async (victim, { expect }) => {
      await using sandbox = new Sandbox();
      const server = stdioServer(sandbox, { child: 'detached', childEnv: null });
      using app = startApp(sandbox, server.entry);
      expect([await app.said(), await app.said()]).toEqual(['connected', 'surveyed']);
      await expect.poll(() => server.pids().filter(isRunning)).toHaveLength(2);
      const [parent, child] = server.pids();
      process.kill(victim === 'app' ? (app.pid as number) : parent, 'SIGKILL');
      await expect.poll(() => [parent, child].filter(isRunning)).toEqual([]);
    },
  );

  test("one server's end leaves its neighbour's daemon alone", async ({ expect }) => {
    await using sandbox = new Sandbox();
    await using bay = startPool(sandbox);
    const [first, second] = [1, 2].map(() => stdioServer(sandbox, { child: 'daemon' }));
    bay.pool.sync(bay.session, [bay.want('a', first.entry), bay.want('b', second.entry)]);
    await expect.poll(() => [...first.pids(), ...second.pids()].filter(isRunning)).toHaveLength(4);
    bay.pool.sync(bay.session, [bay.want('b', second.entry)]);
    await expect.poll(() => first.pids().filter(isRunning)).toEqual([]);
    expect(second.pids().map(isRunning)).toEqual([true, true]);
  });

  test.for([
    { XPC_SERVICE_NAME: 'application.com.example.editor.1.2' },
    { GIO_LAUNCHED_DESKTOP_FILE: '/usr/share/applications/editor.desktop' },
  ])(
    'an application that the desktop opened for the server is left open (%o)',
    async (childEnv, { expect }) => {
      await using sandbox = new Sandbox();
      await using bay = startPool(sandbox);
      const server = stdioServer(sandbox, { child: 'daemon', childEnv });
      await bay.connect('a', server.entry);
      await expect.poll(() => server.pids().filter(isRunning)).toHaveLength(2);
      // The parent that leaves at once is the only link to the server.
      await expect.poll(() => server.received('left')).toHaveLength(1);
      await bay.pool.dispose();
      const running = server.pids().map(isRunning);
      if (running[1]) process.kill(server.pids()[1], 'SIGKILL');
      expect(running).toEqual([false, true]);
    },
  );

  test('a program that was already running is not taken for a tree because it was handed the mark', async ({
    expect,
  }) => {
    const groups = new GuardedGroups();
    const [mark] = Object.entries(groups.env).map((pair) => pair.join('='));
    const script = 'read -r mark; env "$mark" sh -c "echo handed; read -r line"; :';
    using editor = spawn('/bin/sh', ['-c', script], { detached: true, env: { PATH: process.env.PATH } });
    editor.stdin.write(`${mark}\n`);
    await once(editor.stdout, 'data');
    await groups.discover();
    const taken = groups.size;
    groups.release();
    editor.stdin.end();
    expect(taken).toBe(0);
  });
});
