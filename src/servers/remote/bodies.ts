import { createParser, type ParserCallbacks } from 'eventsource-parser';
import type { StreamedReply } from '../../net/replies.ts';
import { MAX_MESSAGE_BYTES, messageTooLarge } from '../channel.ts';
import { GatheredBytes } from '../gathered-bytes.ts';

export const EVENT_STREAM = 'text/event-stream';

export function isEventStream({ headers }: StreamedReply): boolean {
  return headers.get('content-type')?.toLowerCase().startsWith(EVENT_STREAM) ?? false;
}

export async function readWhole({ stream }: StreamedReply): Promise<string> {
  const body = new GatheredBytes(MAX_MESSAGE_BYTES);
  for await (const chunk of stream) {
    if (body.length + chunk.length > MAX_MESSAGE_BYTES) throw messageTooLarge();
    body.add(chunk);
  }
  return body.take((bytes) => new TextDecoder().decode(bytes));
}

/** Runs until the stream ends. */
export async function readEvents({ stream }: StreamedReply, callbacks: ParserCallbacks): Promise<void> {
  const parser = createParser({
    ...callbacks,
    maxBufferSize: MAX_MESSAGE_BYTES,
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded') throw messageTooLarge();
    },
  });
  const decoder = new TextDecoder();
  for await (const chunk of stream) parser.feed(decoder.decode(chunk, { stream: true }));
}
