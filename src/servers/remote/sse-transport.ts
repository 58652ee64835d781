import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { SourcebayError } from '../../contract/errors.ts';
import { destinationOf, resolveFrom } from '../../net/addresses.ts';
import { EVENT_STREAM, isEventStream, readEvents } from './bodies.ts';
import { brokenOff, statusFailure } from './failures.ts';
import { HttpTransport } from './http-transport.ts';

/** HTTP+SSE: one stream is the session and carries every reply, so it is never opened again. */
export class SseTransport extends HttpTransport {
  async start(): Promise<void> {
    const reply = await this.request({ method: 'GET', headers: { accept: EVENT_STREAM } });
    if (!reply.ok || !isEventStream(reply)) {
      await reply.body?.cancel();
      throw reply.ok
        ? new SourcebayError('PROTOCOL_ERROR', 'The server did not answer with an event stream.')
        : statusFailure(this.url, reply.status);
    }
    const own = new URL(this.url);
    const named = Promise.withResolvers<undefined>();
    let started = false;
    const ended = (error?: unknown): void => {
      const failure = brokenOff(error, 'The server closed its event stream.');
      if (!started) named.reject(failure);
      else if (!this.closed.aborted) this.context.lost(failure);
    };
    void readEvents(reply, {
      onEvent: ({ event = 'message', data }) => {
        if (event === 'message') this.deliver(data);
        if (event !== 'endpoint') return;
        const target = resolveFrom(own, data);
        if (!target || destinationOf(target) !== destinationOf(own)) {
          throw new SourcebayError(
            'PROTOCOL_ERROR',
            'The server asked for messages to go to another origin.',
          );
        }
        this.url = target.href;
        started = true;
        named.resolve(undefined);
      },
    }).then(ended, ended);
    await named.promise;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const headers = { 'content-type': 'application/json' };
    const reply = await this.request({ method: 'POST', headers, body: JSON.stringify(message) });
    if (!reply.ok) throw this.refusal(reply, await this.refusalText(reply), true);
    reply.stream.resume();
  }
}
