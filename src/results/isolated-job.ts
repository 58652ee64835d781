import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { SourcebayError, toFailure, type Failure } from '../contract/errors.ts';

export const JOB_TIMEOUT_MS = 15_000;
const JOB_HEAP_MB = 1024;

interface JobOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

export type Job<Input, Output> = (input: Input, options?: JobOptions) => Promise<Output>;

type Reply<Output> = { output: Output } | { failure: Failure };

/**
 * Makes `work` run on a thread of its own, which is ended when it takes too long. This is for work whose cost
 * a model or a server controls, such as a regular expression.
 *
 * The thread loads `moduleUrl`, the defining module's `import.meta.url`. Import that module only with
 * `import()`, so that it stays a file of its own in the bundle.
 */
export function isolatedJob<Input, Output>(
  moduleUrl: string,
  work: (input: Input) => Output | Promise<Output>,
): Job<Input, Output> {
  if (!isMainThread && workerData?.moduleUrl === moduleUrl) {
    void Promise.resolve(workerData.input as Input)
      .then(work)
      .then(
        (output) => parentPort?.postMessage({ output }),
        (error) => parentPort?.postMessage({ failure: toFailure(error) }),
      );
  }

  return async (input, { signal, timeoutMs = JOB_TIMEOUT_MS } = {}) => {
    const deadline = AbortSignal.timeout(timeoutMs);
    const worker = new Worker(new URL(moduleUrl), {
      workerData: { moduleUrl, input },
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: JOB_HEAP_MB },
    });
    try {
      const [reply] = (await once(worker, 'message', {
        signal: AbortSignal.any(signal ? [signal, deadline] : [deadline]),
      })) as [Reply<Output>];
      if ('failure' in reply) throw SourcebayError.from(reply.failure);
      return reply.output;
    } catch (error) {
      if (!deadline.aborted) throw error;
      const message = `Stopped after ${timeoutMs / 1000} s. Try something simpler or narrower.`;
      throw new SourcebayError('LIMIT_EXCEEDED', message);
    } finally {
      worker.on('error', () => undefined);
      await worker.terminate();
    }
  };
}
