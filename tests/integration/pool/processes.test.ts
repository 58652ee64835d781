import { chmodSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { StdioChannel } from '../../../src/servers/stdio/stdio-channel.ts';
import { startHost } from '../../support/host.ts';
import { isRunning, stdioServer } from '../../support/mcp-servers.ts';
import { startPool } from '../../support/pool.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { SteppedClock } from '../../support/stepped-clock.ts';

test('noise, split characters and a flood with no line end leave the protocol intact', async () => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  await bay.connect('a', stdioServer(sandbox, { noisy: true }).entry);
  expect(await bay.call('a', 'echo', { text: '你好 🌊\u2028é' })).toBe('你好 🌊\u2028é');
  const printed = bay.log('a').map(({ text }) => text);
  expect(printed).toEqual(expect.arrayContaining(['ready', '{"level":"info"}', 'no line end']));
  expect(printed.join('').length).toBeLessThan(10_000);
});

test('a crash fails the call once, backs off, and recovers while a neighbour keeps its process', async () => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  const failWhile = path.join(sandbox.workspace, 'broken');
  const [server, neighbour] = [stdioServer(sandbox, { failWhile }), stdioServer(sandbox)];
  const wants = [bay.want('a', server.entry, { start: 'now' }), bay.want('b', neighbour.entry)];
  bay.pool.sync(bay.session, wants);
  await Promise.all([bay.settled('a'), bay.settled('b')]);
  sandbox.write({ broken: '' });

  await expect(bay.call('a', 'exit')).rejects.toThrow('exited with code 7. The call may have run.');
  expect(bay.view('a')).toMatchObject({ state: 'reconnecting', attempt: 1, retryAt: bay.clock.now() + 1000 });
  bay.pool.sync(bay.session, wants);
  await expect(bay.call('a', 'echo')).rejects.toThrow('The call did not run.');

  bay.clock.advance(1000);
  await expect.poll(() => bay.view('a')).toMatchObject({ attempt: 2, retryAt: bay.clock.now() + 2000 });
  rmSync(failWhile);
  bay.pool.retry(bay.session, 'a');
  expect((await bay.settled('a'))?.state).toBe('connected');
  expect(server.received('tools/call')).toHaveLength(1);
  expect(neighbour.pids().map(isRunning)).toEqual([true]);
});

test('a retry stops when the declaration has changed, and a grant outside policy is single-shot', async () => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  const server = stdioServer(sandbox);
  let changed = false;
  const revalidate = async () =>
    changed ? { code: 'DECLARATION_CHANGED' as const, message: 'Changed.' } : undefined;
  await bay.connect('a', server.entry, { revalidate });
  changed = true;
  await bay.call('a', 'exit').catch(() => undefined);
  bay.clock.advance(1000);
  await expect
    .poll(() => bay.view('a'))
    .toMatchObject({ state: 'failed', error: { code: 'DECLARATION_CHANGED' } });
  expect(server.pids()).toHaveLength(1);

  expect((await bay.connect('a', server.entry, { retries: false }))?.state).toBe('connected');
  await bay.call('a', 'exit').catch(() => undefined);
  expect(bay.view('a')).toMatchObject({ state: 'failed', error: { code: 'PROCESS_EXITED' } });
});

test('a missing or forbidden command pauses, and its row shows no argument', async () => {
  await using sandbox = new Sandbox({ 'server.sh': '#!/bin/sh\n' });
  await using bay = startPool(sandbox);
  chmodSync(path.join(sandbox.workspace, 'server.sh'), 0o644);
  expect(await bay.connect('a', { command: 'absent-runtime run --key hunter2/abc', args: [] })).toMatchObject(
    {
      state: 'failed',
      error: { code: 'COMMAND_NOT_FOUND', message: 'The command "absent-runtime …" was not found.' },
    },
  );
  expect(await bay.connect('b', { command: './server.sh', args: [] })).toMatchObject({
    state: 'failed',
    error: { code: 'COMMAND_NOT_PERMITTED' },
  });
});

test('a server that froze during sleep loses its green on waking and is restarted once', async () => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  const server = stdioServer(sandbox);
  await bay.connect('a', server.entry);
  process.kill(server.pids()[0], 'SIGSTOP');

  bay.pool.recheck();
  bay.clock.advance(1500);
  await expect.poll(() => bay.view('a')?.unverifiedSince).toBeDefined();
  bay.clock.advance(1200 + 1500);
  await expect.poll(() => bay.view('a')?.state).toBe('reconnecting');
  bay.clock.advance(1000);
  await expect.poll(() => bay.view('a')?.state).toBe('connected');
  expect(server.pids().map(isRunning)).toEqual([false, true]);
});

test('a message over 128 MiB fails its call and no other', async () => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  await bay.connect('a', stdioServer(sandbox).entry);
  const [huge, large] = [129, 32].map((mebibytes) => bay.call('a', 'big', { bytes: mebibytes * 2 ** 20 }));
  await expect(huge).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('128 MiB'),
  });
  expect((await large).length).toBe(32 * 2 ** 20);
});

test('an exit that cannot be confirmed blocks retries until it is seen', async () => {
  await using sandbox = new Sandbox();
  await using bay = startPool(sandbox);
  const server = stdioServer(sandbox, { stubborn: true });
  await bay.connect('a', server.entry);
  // The server takes real seconds to end, while the pool's own clock runs out at once.
  bay.pool.reconnect(sandbox.workspace, 'a');
  bay.clock.advance(8000);
  bay.pool.retry(bay.session, 'a');
  expect(bay.view('a')).toMatchObject({ state: 'failed', error: { code: 'CLOSE_UNCONFIRMED' } });
  await expect(bay.call('a', 'echo')).rejects.toMatchObject({ code: 'CLOSE_UNCONFIRMED' });

  await expect.poll(() => bay.view('a')?.state).toBe('connected');
  expect(server.pids().map(isRunning)).toEqual([false, true]);
});

test('a disconnected server that has not exited is not shown as off until it has', async () => {
  await using sandbox = new Sandbox();
  sandbox.write({ '.mcp.json': { mcpServers: { a: stdioServer(sandbox, { stubborn: true }).entry } } });
  const clock = new SteppedClock();
  await using host = startHost(sandbox, { clock });
  await host.trust();
  await host.request('sources.connect', { ...host.session, source: 'a' });
  await expect.poll(() => host.row('a')).toMatchObject({ state: 'connected' });
  const disconnected = host.request('sources.disconnect', { ...host.session, source: 'a' });
  await expect.poll(() => host.row('a'), { interval: 1 }).toMatchObject({ state: 'off' });
  clock.advance(8000);
  expect(await host.row('a')).toMatchObject({ state: 'failed', error: { code: 'CLOSE_UNCONFIRMED' } });
  await disconnected;
  await expect.poll(() => host.row('a')).toMatchObject({ state: 'off' });
});

test('a server that asks a question after the end of its input is not waited for', async () => {
  await using sandbox = new Sandbox();
  const question = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'roots/list' });
  const script = `setInterval(() => {}, 1000); process.stdin.resume().on('end', () => console.log('${question}'))`;
  const launch = { command: process.execPath, args: ['-e', script], cwd: sandbox.workspace, env: {} };
  const lost = vi.fn();
  const context = { signal: new AbortController().signal, log() {}, lost };
  const channel = new StdioChannel({ ...launch, environment: async () => sandbox.env }, context);
  await channel.start();
  // The time that a server is given to leave never runs out here.
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await channel.close();
  expect(lost.mock.calls[0][0].message).toBe('The server was ended by SIGTERM.');
});
