import { spawn, type ChildProcess } from 'node:child_process';
import type { SpawnedProcess, SpawnOptions } from '@anthropic-ai/claude-agent-sdk/core';
import { GuardedGroups } from '../../servers/stdio/reaper.ts';

const STDERR_TAIL = 500;

/** The SDK lets its process run on for seconds after a stop, and for ever after a crash of ours. */
export class ClaudeProcess {
  stderr = '';
  #child?: ChildProcess;

  readonly spawn = ({ command, args, cwd, env }: SpawnOptions): SpawnedProcess => {
    // On Windows, Node itself ends a direct child when this process dies.
    const detached = process.platform !== 'win32';
    const child = spawn(command, args, { cwd, env, detached, windowsHide: true });
    if (detached && child.pid !== undefined) {
      const group = new GuardedGroups(child.pid);
      child.once('exit', () => group.release());
    }
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-STDERR_TAIL)));
    return (this.#child = child);
  };

  /** It keeps nothing that a gentler end would save. */
  async kill(): Promise<void> {
    const child = this.#child;
    if (child?.kill('SIGKILL')) await new Promise((resolve) => child.once('exit', resolve));
  }
}
