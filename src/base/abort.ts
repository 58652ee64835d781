/** A reason for an abort that is routine. Without one, each abort makes an error and records its stack. */
export const NO_LONGER_NEEDED = new DOMException('This operation was aborted', 'AbortError');

/** Settles as `work` does, or rejects with the signal's reason as soon as that fires. */
export function orAbort<Value>(work: Promise<Value>, signal?: AbortSignal | null): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    // A combined signal is kept alive for as long as it has a listener, and `work` may never settle.
    else signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
