import koffi from 'koffi';
import type { ProcessTree } from './process-tree.ts';

const kernel = koffi.load('kernel32.dll');
const createJob = kernel.func('void * __stdcall CreateJobObjectW(void *, void *)');
const setLimits = kernel.func('int __stdcall SetInformationJobObject(void *, int, void *, uint32)');
const openProcess = kernel.func('void * __stdcall OpenProcess(uint32, int, uint32)');
const assign = kernel.func('int __stdcall AssignProcessToJobObject(void *, void *)');
const terminate = kernel.func('int __stdcall TerminateProcess(void *, uint32)');
const close = kernel.func('int __stdcall CloseHandle(void *)');

// From winnt.h.
const EXTENDED_LIMITS = { kind: 9, size: process.arch === 'ia32' ? 112 : 144, flagsAt: 16 };
const KILL_ON_JOB_CLOSE = 0x2000;
const SET_QUOTA_AND_TERMINATE = 0x0101;

/**
 * On Windows a tree is a job, which the system ends when its handle is closed. Node's own job holds only direct
 * children, and for `npx` that is just `cmd.exe`. No process may break away, since a server on Node lets every
 * grandchild go that it can.
 */
export class JobTree implements ProcessTree {
  readonly options = { detached: false, env: {} };
  #handles?: { job: unknown; server: unknown };

  hold(pid: number): void {
    const { job, server } = (this.#handles = {
      job: createJob(null, null),
      server: openProcess(SET_QUOTA_AND_TERMINATE, 0, pid),
    });
    const limits = Buffer.alloc(EXTENDED_LIMITS.size);
    limits.writeUInt32LE(KILL_ON_JOB_CLOSE, EXTENDED_LIMITS.flagsAt);
    setLimits(job, EXTENDED_LIMITS.kind, limits, limits.length);
    assign(job, server);
  }

  async end(ask: () => Promise<void>): Promise<void> {
    await ask();
    if (!this.#handles) return;
    const { job, server } = this.#handles;
    this.#handles = undefined;
    // For a server that Windows would not put into the job.
    terminate(server, 1);
    close(server);
    close(job);
  }
}
