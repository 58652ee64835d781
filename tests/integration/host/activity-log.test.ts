import { appendFileSync, globSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { systemClock } from '../../../src/base/clock.ts';
import { ActivityLog } from '../../../src/host/activity-log.ts';
import { Sandbox } from '../../support/sandbox.ts';

it('keeps the history when several hosts find the log full at once', async () => {
  await using sandbox = new Sandbox();
  const newLog = () => new ActivityLog(sandbox.dataFolder, systemClock);
  for (let round = 0; round < 10; round++) {
    const workspace = `${sandbox.workspace}-${round}`;
    const write = (subject: string) => {
      const log = newLog();
      log.record(workspace, { kind: 'call', source: 'one', subject });
      return log.flush();
    };
    await write('x'.repeat(2 ** 20 - 200));
    await Promise.all(Array.from({ length: 40 }, (_, host) => sleep(host / 8).then(() => write('later'))));
    expect((await newLog().list(workspace)).length).toBe(41);
  }
});

it('loses only the line that a crash has torn', async () => {
  await using sandbox = new Sandbox();
  const log = new ActivityLog(sandbox.dataFolder, systemClock);
  log.record(sandbox.workspace, { kind: 'call', subject: 'before' });
  await log.flush();
  const [file = ''] = globSync('**/activity.jsonl', { cwd: sandbox.dataFolder });
  appendFileSync(`${sandbox.dataFolder}/${file}`, '{"version":1,"at":');
  log.record(sandbox.workspace, { kind: 'call', subject: 'after' });
  expect((await log.list(sandbox.workspace)).map(({ subject }) => subject)).toEqual(['after', 'before']);
});
