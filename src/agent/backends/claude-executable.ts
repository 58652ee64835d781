import path from 'node:path';
import { homeFolder, type Environment } from '../../base/data-folder.ts';
import { findProgram } from '../../base/programs.ts';

/** The user's own Claude Code: on the PATH, or where its installer puts it. It is looked for, not run. */
export function findClaudeCode(env: Environment): string | undefined {
  const name = process.platform === 'win32' ? 'claude.exe' : 'claude';
  return findProgram([name], env, path.join(homeFolder(env), '.local', 'bin'));
}
