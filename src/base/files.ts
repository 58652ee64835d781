import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, SourcebayError } from '../contract/errors.ts';

export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** Changes whenever the file is written, replaced, made or removed. */
export function fileStamp(file: string): string {
  try {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.ctimeNs}` : 'absent';
  } catch (error) {
    return errnoOf(error) ?? 'unreadable';
  }
}

/** Whether `target` is `folder` or lies under it. Resolve links in both first. */
export function isInside(folder: string, target: string): boolean {
  const relative = path.relative(folder, target);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Even a stat of a Windows network path contacts the host that it names, which an untrusted project chose. */
export function isOnAnotherHost(file: string, workspace: string): boolean {
  const rootOf = (name: string): string => path.win32.parse(path.win32.normalize(name)).root.toLowerCase();
  return /^[\\/]{2}/.test(file) && rootOf(file) !== rootOf(workspace);
}

export function notWritable(file: string, cause: unknown): SourcebayError {
  return new SourcebayError('FILE_NOT_WRITABLE', `Could not write ${file}: ${messageOf(cause)}`, { cause });
}

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

/** Replaces a file in the data folder in one step, flushed to disk and readable by its owner alone. */
export async function writePrivateFile(file: string, content: string | Buffer): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    await makePrivateFolder(path.dirname(file));
    await writeFileAtomic(file, content, { mode: 0o600 });
  } catch (error) {
    throw notWritable(file, error);
  }
}
