import { randomUUID } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { readdir, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SourcebayError } from '../contract/errors.ts';
import { digest } from './digest.ts';
import { errnoOf, makePrivateFolder, notWritable } from './files.ts';

// A lock is a folder in which each process that wants it leaves a claim, and whoever then finds no other
// claim holds it. A claim names its process, so a killed holder is seen at once, which lock libraries
// cannot do. Its name is never used again, so clearing it away cannot hit a later holder's.

/** A claim that is not renewed for this long is given up, whatever has become of its process. */
const STALE_MS = 10_000;
const PATIENCE_MS = 45_000;
const LONGEST_PAUSE_MS = 50;

const ignore = (): void => undefined;

/** Where a process id means what it does here. A container or a network disk shows other processes' files. */
function processSpace(): string {
  try {
    return digest([hostname(), readlinkSync('/proc/self/ns/pid')]).slice(0, 12);
  } catch {
    return digest([hostname()]).slice(0, 12);
  }
}

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === 'ESRCH';
  }
}

/** Its age is told from `own`, just written, since a network disk's clock need not agree with this one. */
async function isAbandoned(claim: string, own: string, ownSpace: string): Promise<boolean> {
  const [space, pid] = path.basename(claim).split('.');
  if (space === ownSpace && hasExited(Number(pid))) return true;
  const stats = await stat(claim).catch(ignore);
  return !stats || Math.abs((await stat(own)).mtimeMs - stats.mtimeMs) > STALE_MS;
}

/** Whether no claim but `own` stands. Abandoned ones are cleared away. */
async function isUncontested(own: string, space: string): Promise<boolean> {
  const folder = path.dirname(own);
  for (const name of await readdir(folder)) {
    const claim = path.join(folder, name);
    if (claim === own) continue;
    if (!(await isAbandoned(claim, own, space))) return false;
    await rm(claim, { force: true, recursive: true });
  }
  return true;
}

/** Gives the claim if it holds the lock. Two that meet both step back. */
async function tryClaim(folder: string, space: string): Promise<string | undefined> {
  const claim = path.join(folder, `${space}.${process.pid}.${randomUUID()}`);
  try {
    await makePrivateFolder(folder);
    await writeFile(claim, '');
    if (await isUncontested(claim, space)) return claim;
  } catch (error) {
    // The last holder takes the folder with it.
    if (errnoOf(error) !== 'ENOENT') throw error;
  }
  await rm(claim, { force: true });
  return undefined;
}

async function acquire(file: string): Promise<string> {
  const space = processSpace();
  const giveUpAt = performance.now() + PATIENCE_MS;
  try {
    await makePrivateFolder(path.dirname(file));
    for (let pause = 5; performance.now() < giveUpAt; pause = Math.min(pause * 1.3, LONGEST_PAUSE_MS)) {
      const claim = await tryClaim(`${file}.lock`, space);
      if (claim) return claim;
      await sleep(pause * Math.random());
    }
  } catch (error) {
    throw notWritable(file, error);
  }
  throw new SourcebayError('BUSY', `Another Sourcebay process is holding ${file}. Try again.`);
}

async function holding<Value>(file: string, work: () => Promise<Value>): Promise<Value> {
  const claim = await acquire(file);
  const renewal = setInterval(
    () => writeFile(claim, '.', { flag: 'r+' }).catch(ignore),
    STALE_MS / 4,
  ).unref();
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    await rm(claim).catch(ignore);
    await rmdir(path.dirname(claim)).catch(ignore);
  }
}

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` while no other caller, in this process or another, holds the lock on `file`. */
export function withLock<Value>(file: string, work: () => Promise<Value>): Promise<Value> {
  const result = (queues.get(file) ?? Promise.resolve()).then(() => holding(file, work));
  const settled: Promise<unknown> = result
    .catch(ignore)
    .then(() => queues.get(file) === settled && queues.delete(file));
  queues.set(file, settled);
  return result;
}
