import { GroupTree } from './group-tree.ts';

/** A server and whatever it starts. All of it ends with this process, even if that is killed. */
export interface ProcessTree {
  /** What the server must be started with. */
  readonly options: { detached: boolean; env: Record<string, string> };
  /** Call it as soon as the server is started. */
  hold(pid: number): void;
  /** The server was asked something or has said something, so it may be starting a process. */
  stir?(): void;
  /** Lets the server leave by itself during `ask`, and then ends whatever is left. */
  end(ask: () => Promise<void>): Promise<void>;
}

/** This system's kind of tree. Each one made must be ended, even if its server could not be started. */
export async function systemTree(): Promise<new () => ProcessTree> {
  return process.platform === 'win32' ? (await import('./job-tree.ts')).JobTree : GroupTree;
}
