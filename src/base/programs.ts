import { accessSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from './data-folder.ts';

const WINDOWS_EXTENSIONS = '.COM;.EXE;.BAT;.CMD';

/** `existsSync` follows links, which the aliases of Windows Store programs do not allow. */
function isThere(file: string): boolean {
  try {
    accessSync(file);
    return true;
  } catch {
    return false;
  }
}

/** The first of `names` in the first folder that has one. A relative folder would mean the open project. */
export function findProgram(
  names: string[],
  env: Environment,
  ...otherFolders: string[]
): string | undefined {
  return [...(env.PATH ?? env.Path ?? '').replaceAll('"', '').split(path.delimiter), ...otherFolders]
    .filter((folder) => path.isAbsolute(folder))
    .values()
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find(isThere);
}

/**
 * What to start for a command, if there is such a program. Windows looks in the working folder before the PATH,
 * so a project's own `npx.cmd` would run in place of the `npx` that the user approved.
 */
export function programFor(command: string, env: Environment): string | undefined {
  if (process.platform !== 'win32' || command !== path.basename(command)) return command;
  const extensions = (env.PATHEXT || WINDOWS_EXTENSIONS).split(';').filter(Boolean);
  const names = extensions.map((extension) => command + extension);
  return findProgram(path.extname(command) ? [command, ...names] : names, env);
}
