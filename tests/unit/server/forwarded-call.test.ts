import type { ServerContext } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import {
  ForwardedCall,
  LONGEST_QUESTION_MS,
  type ParkedCalls,
} from '../../../src/server/gateway/forwarded-call.ts';
import { SteppedClock } from '../../support/stepped-clock.ts';

test('a call whose question the client never answers is cancelled and forgotten', async () => {
  const clock = new SteppedClock();
  const context = { mcpReq: { signal: new AbortController().signal } } as ServerContext;
  const parked: ParkedCalls = new Map();
  let cancelled: AbortSignal | undefined;

  await new ForwardedCall(context, parked, clock).start(
    { elicitation: { url: {} } },
    async ({ signal, onElicit }) => {
      cancelled = signal;
      await onElicit?.(
        { kind: 'url', message: 'Sign in', url: 'https://example.com' },
        signal as AbortSignal,
      );
      return { content: [] };
    },
  );
  expect([parked.size, cancelled?.aborted]).toEqual([1, false]);
  clock.advance(LONGEST_QUESTION_MS);
  expect([parked.size, cancelled?.aborted]).toEqual([0, true]);
});
