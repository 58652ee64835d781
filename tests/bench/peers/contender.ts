import type { Sandbox } from '../../support/sandbox.ts';

export type ServerEntry = { command: string; args: string[] } | { url: string };

export interface Setup extends Pick<Sandbox, 'home' | 'workspace' | 'env'> {
  servers: Record<string, ServerEntry>;
  /** Where the peers are installed. */
  modules: { libraries: string; hub: string };
  /** For Sourcebay: connect although a list is saved, and load the lazy parts of its code before the clock starts. */
  connect?: boolean;
  preload?: boolean;
  /** For the floor over HTTP: also open the stream for change notices and, if the generation is unknown, ask for it. */
  conforming?: 'known' | 'unknown';
}

export interface Contender {
  /** Gets the tools for one more chat, and says how many there are. */
  openSession(): Promise<number>;
  call(server: string, tool: string, input: Record<string, unknown>): Promise<unknown>;
  close(): Promise<unknown>;
}

/** Loads the code, which is not timed, and starts no server. */
export type Entrant = (setup: Setup) => Promise<Contender>;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
