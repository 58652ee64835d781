import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { withLock } from '../../../src/base/lock.ts';
import { Sandbox } from '../../support/sandbox.ts';

function startProcess(sandbox: Sandbox, body: string) {
  const script = `import fs from 'node:fs/promises';
    const { withLock } = await import(${JSON.stringify(new URL('../../../src/base/lock.ts', import.meta.url))});
    ${body}`;
  return spawn(process.execPath, ['--input-type=module', '-e', script], {
    cwd: sandbox.workspace,
    env: sandbox.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
}

it('lets one process in at a time, also when all of them find a killed holder', async () => {
  await using sandbox = new Sandbox({ count: '0' });
  const holder = startProcess(
    sandbox,
    `await withLock('count', () => new Promise(() => { process.stdin.resume(); console.log('held'); }));`,
  );
  await once(holder.stdout, 'data');
  // Renewed for as long as the test could last, so that only the process's end can free it.
  const folder = path.join(sandbox.workspace, 'count.lock');
  const claim = path.join(folder, readdirSync(folder)[0] ?? '');
  const renewal = setInterval(() => {
    try {
      utimesSync(claim, new Date(), new Date());
    } catch {
      // It has been cleared away.
    }
  }, 500);
  onTestFinished(() => clearInterval(renewal));
  const counters = Array.from({ length: 3 }, () =>
    startProcess(
      sandbox,
      `console.log('waiting');
      for (let turn = 0; turn < 100; turn++)
        await withLock('count', async () => fs.writeFile('count', String(Number(await fs.readFile('count')) + 1)));`,
    ),
  );
  const ended = Promise.all(counters.map((counter) => once(counter, 'exit')));
  await Promise.all(counters.map((counter) => once(counter.stdout, 'data')));
  expect(sandbox.read('count')).toBe('0');
  holder.kill('SIGKILL');
  expect((await ended).map(([code]) => code)).toEqual([0, 0, 0]);
  expect(sandbox.read('count')).toBe('300');
  expect(existsSync(folder)).toBe(false);
});

it("waits for another machine's claim, whatever its process id, until that is no longer renewed", async () => {
  const claim = 'file.lock/elsewhere.99999999.claim';
  await using sandbox = new Sandbox({ [claim]: '' });
  const entered = withLock(path.join(sandbox.workspace, 'file'), async () => 'entered');
  expect(await Promise.race([entered, sleep(200, 'waiting')])).toBe('waiting');
  utimesSync(path.join(sandbox.workspace, claim), 0, 0);
  expect(await entered).toBe('entered');
});

it("waits for a fresh claim although this machine's clock is far from the disk's", async () => {
  const claim = 'file.lock/elsewhere.1.claim';
  await using sandbox = new Sandbox({ [claim]: '' });
  vi.setSystemTime(Date.now() + 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  const entered = withLock(path.join(sandbox.workspace, 'file'), async () => 'entered');
  expect(await Promise.race([entered, sleep(200, 'waiting')])).toBe('waiting');
  utimesSync(path.join(sandbox.workspace, claim), 0, 0);
  expect(await entered).toBe('entered');
});
