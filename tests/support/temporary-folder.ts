import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Gives a run one temporary folder, so that what a failed test or a killed process leaves goes with it. */
export default async function useOwnTemporaryFolder() {
  const folder = await mkdtemp(path.join(tmpdir(), 'sourcebay-'));
  process.env[process.platform === 'win32' ? 'TEMP' : 'TMPDIR'] = folder;
  return () => rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
