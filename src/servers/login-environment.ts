import { spawn } from 'node:child_process';
import path from 'node:path';
import { homeFolder, type Environment } from '../base/data-folder.ts';
import { GuardedGroups } from './stdio/reaper.ts';

const LIMIT_MS = 5000;
const MAX_OUTPUT = 4 * 1024 * 1024;
const MARK = '_SOURCEBAY_ENVIRONMENT_';
const SCRIPT = `printf ${MARK}; /usr/bin/env -0; printf ${MARK}`;

const known = new WeakMap<Environment, Promise<Environment>>();

function askShell(shell: string, env: Environment, limitMs: number): Promise<string> {
  return new Promise((resolve) => {
    // Detached, so that an interactive shell cannot take over the terminal.
    const child = spawn(shell, ['-ilc', SCRIPT], {
      cwd: homeFolder(env),
      env: { ...env, DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTART: 'false' },
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    child.on('error', () => resolve(''));
    const { pid } = child;
    if (pid === undefined) return;
    const group = new GuardedGroups(pid);
    const giveUp = (): void => group.signal('SIGKILL');
    const timer = setTimeout(() => (giveUp(), finish()), limitMs);
    let output = '';
    function finish(): void {
      clearTimeout(timer);
      group.release();
      child.stdout.destroy();
      child.unref();
      resolve(output.split(MARK, 3).slice(1, -1).join(''));
    }
    child.on('close', finish);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > MAX_OUTPUT) giveUp();
      // A daemon that the profile started may keep the pipe open for ever.
      else if (output.split(MARK).length > 2) finish();
    });
  });
}

function merge(own: Environment, listing: string): Environment {
  const entries = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]);
  const login: Environment = Object.fromEntries(entries);
  if (!login.PATH) return own;
  // Folders that only this process has, such as an active virtual environment, stay in front.
  const folders = login.PATH.split(path.delimiter);
  const extra = (own.PATH?.split(path.delimiter) ?? []).filter((folder) => !folders.includes(folder));
  const merged = { ...login, ...own, PATH: [...extra, ...folders].join(path.delimiter) };
  known.set(merged, Promise.resolve(merged));
  return merged;
}

/**
 * `env` with what the user's shell profile adds, which an app started from a dock does not get.
 * The shell runs once; if it fails or hangs, `env` is used as it is.
 */
export function loginEnvironment(env: Environment, limitMs = LIMIT_MS): Promise<Environment> {
  if (process.platform === 'win32' || !env.SHELL) return Promise.resolve(env);
  const result =
    known.get(env) ??
    askShell(env.SHELL, env, limitMs).then(
      (listing) => merge(env, listing),
      () => env,
    );
  known.set(env, result);
  return result;
}
