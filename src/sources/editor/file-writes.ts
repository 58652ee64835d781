import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir, rm, rmdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errnoOf, notWritable } from '../../base/files.ts';
import type { LocationRef } from '../../contract/drafts.ts';
import { messageOf, SourcebayError } from '../../contract/errors.ts';
import type { FileFormat } from '../../contract/presets.ts';
import { readBytes, realPathInside } from '../project-files.ts';

type Content = string | Buffer | undefined;

/** Undefined content is a file that does not exist. */
export interface FileWrite extends LocationRef {
  root: string;
  /** Absent for a guide or an icon. */
  format?: FileFormat;
  before: Content;
  after: Content;
}

/** Replacing a file by a rename would ignore its own permissions, so they are looked at first. */
export function isWritable(file: string): boolean {
  if (!existsSync(file)) return isWritable(path.dirname(file));
  try {
    accessSync(file, constants.W_OK);
    return (statSync(file).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

/** Lets a change be refused before anything that goes with it, such as a secret, is stored. */
export function checkWritable(writes: FileWrite[]): void {
  for (const { root, file } of writes) {
    if (!isWritable(realPathInside(root, file))) throw notWritable(file, 'it is read-only.');
  }
}

async function replace({ root, file }: FileWrite, from: Content, to: Content): Promise<void> {
  const real = realPathInside(root, file);
  const current = readBytes(real);
  if (current && from !== undefined ? !current.equals(Buffer.from(from)) : current !== from) {
    throw new SourcebayError('DECLARATION_CHANGED', `${file} was changed by another program just now.`);
  }
  try {
    if (to === undefined) {
      await rm(path.join(root, file));
      // Fails, as it should, where the folder holds anything else.
      if (path.dirname(file) !== '.') await rmdir(path.join(root, path.dirname(file))).catch(() => undefined);
    } else if (current && statSync(real).nlink > 1) {
      // A rename would part the file from its hard links.
      await writeFile(real, to).catch(async (error: unknown) => {
        await writeFile(real, current);
        throw error;
      });
    } else {
      await mkdir(path.dirname(real), { recursive: true });
      await writeFileAtomic(real, to);
    }
  } catch (error) {
    throw notWritable(file, errnoOf(error) === 'ENOSPC' ? 'the disk is full.' : error);
  }
}

/** Writes all of the files or, by putting the earlier ones back, none. */
export async function writeFiles(writes: FileWrite[]): Promise<void> {
  checkWritable(writes);
  const done: FileWrite[] = [];
  try {
    for (const write of writes) {
      await replace(write, write.before, write.after);
      done.unshift(write);
    }
  } catch (error) {
    for (const write of done) {
      await replace(write, write.after, write.before).catch((cause: unknown) => {
        throw notWritable(
          write.file,
          `it could not be put back (${messageOf(cause)}) after this: ${messageOf(error)}`,
        );
      });
    }
    throw error;
  }
}
