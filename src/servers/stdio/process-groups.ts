import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SingleFlight } from '../../base/single-flight.ts';

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

const listing = new SingleFlight<ProcessRow[]>();

async function listProcesses(): Promise<ProcessRow[]> {
  const options = { env: { PATH: '/bin:/usr/bin' }, timeout: 2000 };
  const columns = ['-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='];
  const { stdout } = await promisify(execFile)('ps', ['-A', ...columns], options);
  return [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

/** The groups of every process that is in one of `groups`, or descends from one that is. */
export async function groupsUnder(groups: number[]): Promise<number[]> {
  const rows = await listing.run('all', listProcesses).catch(() => []);
  const children = Map.groupBy(rows, ({ parent }) => parent);
  const tree = new Set(rows.filter(({ group }) => groups.includes(group)));
  for (const { pid } of tree) for (const child of children.get(pid) ?? []) tree.add(child);
  return [...new Set(tree.values().map(({ group }) => group))];
}

/** Whether the group was there to be signalled. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
