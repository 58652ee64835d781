import type { SessionRef } from '../contract/common.ts';
import type { HostClient } from '../contract/index.ts';

/**
 * One page's use of a host. The host keeps a chat's sources ready while a page shows it, and a page that is closed,
 * reloaded or cut off cannot say that it no longer does.
 */
export class Visit {
  readonly #send: HostClient['request'];
  readonly #shown = new Map<unknown, SessionRef>();

  constructor(send: HostClient['request']) {
    this.#send = send;
  }

  readonly request: HostClient['request'] = async (name, input) => {
    const { workspace, sessionId } = { ...(input as SessionRef) };
    if (name === 'status.close' && !this.#shown.delete(sessionId)) return undefined as never;
    const reply = this.#send(name, input);
    if (name === 'status.open') {
      // After a lost link a page opens its chat again, and is still one viewer.
      if (this.#shown.has(sessionId)) this.#close({ workspace, sessionId });
      this.#shown.set(sessionId, { workspace, sessionId });
    }
    return reply;
  };

  end(): void {
    for (const session of this.#shown.values()) this.#close(session);
    this.#shown.clear();
  }

  #close(session: SessionRef): void {
    this.#send('status.close', session).catch(() => undefined);
  }
}
