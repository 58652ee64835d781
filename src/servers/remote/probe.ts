import { setTimeout as sleep } from 'node:timers/promises';
import type { Exchange } from '../../net/replies.ts';
import { statusFailure, unreachable } from './failures.ts';

/** Some servers never answer HEAD, or drop it. */
const HEAD_START_MS = 600;

/** Resolves if anything but a gateway's error page answers at `url`. */
export async function probeUrl(
  send: Exchange,
  url: string,
  signal: AbortSignal,
  headers?: Record<string, string>,
): Promise<void> {
  // A URL can carry credentials of its own.
  const target = Object.assign(new URL(url), { username: '', password: '', search: '' });
  const [done, headFailed] = [new AbortController(), new AbortController()];
  const either = AbortSignal.any([signal, done.signal]);
  async function ask(method: string): Promise<void> {
    either.throwIfAborted();
    const reply = await send(target, { method, headers, redirect: 'manual', signal: either });
    await reply.body?.cancel();
    if ([502, 503, 504].includes(reply.status)) throw statusFailure(url, reply.status);
  }
  const head = ask('HEAD');
  head.catch(() => headFailed.abort());
  const get = (): Promise<void> => ask('GET');
  const turn = sleep(HEAD_START_MS, undefined, { signal: AbortSignal.any([either, headFailed.signal]) });
  try {
    await Promise.any([head, turn.then(get, get)]);
  } catch (error) {
    throw unreachable(url, (error as AggregateError).errors[0]);
  } finally {
    done.abort();
  }
}
