import { execFile, type ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { SingleFlight } from '../../base/single-flight.ts';
import { guardGroup } from './reaper.ts';

const POLL_MS = 10;
const run = promisify(execFile);

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

const listing = new SingleFlight<ProcessRow[]>();

async function listProcesses(): Promise<ProcessRow[]> {
  const options = { env: { PATH: '/bin:/usr/bin' }, timeout: 2000 };
  const { stdout } = await run('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], options);
  return [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

/** The leader's group, and those that its descendants have made for themselves, as browsers do. */
async function groupsUnder(leader: number): Promise<number[]> {
  if (process.platform === 'win32') return [];
  const rows = await listing.run('all', listProcesses).catch(() => []);
  const tree = new Set(rows.filter(({ group }) => group === leader));
  for (const { pid } of tree) rows.filter(({ parent }) => parent === pid).forEach((row) => tree.add(row));
  return [...new Set([leader, ...[...tree].map(({ group }) => group)])];
}

/** Whether the group was there to be signalled. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

async function until(done: () => boolean, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  while (!done() && performance.now() < deadline) await sleep(POLL_MS);
}

/** Closes stdin, then terminates, then kills, giving the first half of `graceMs` and the second all of it. */
export async function endTree(child: ChildProcess, pid: number, graceMs: number): Promise<void> {
  const exited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  if (process.platform === 'win32') {
    // Windows finds a tree only through its living root, so the root cannot be asked to leave first.
    if (!exited())
      await run('taskkill', ['/pid', `${pid}`, '/t', '/f'], { windowsHide: true }).catch(() => child.kill());
    return;
  }
  let groups = await groupsUnder(pid);
  const unguards = groups.map(guardGroup);
  const remaining = (signal: NodeJS.Signals | 0): number =>
    (groups = groups.filter((group) => signalGroup(group, signal))).length;
  child.stdin?.end();
  await until(exited, graceMs / 2);
  remaining('SIGTERM');
  await until(() => remaining(0) === 0, graceMs);
  remaining('SIGKILL');
  for (const unguard of unguards) unguard();
}
