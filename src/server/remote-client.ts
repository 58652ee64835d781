import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import type { Clock, Undo } from '../base/clock.ts';
import type { HostClient, MethodName } from '../contract/index.ts';
import { toReply } from '../contract/link.ts';
import {
  BEAT_MS,
  CLOSE_CODES,
  type ClientFrame,
  type HostFrame,
  type KeptFrame,
} from '../contract/socket.ts';
import { Visit } from './visit.ts';

const MAX_BACKLOG_CHARACTERS = 64 * 1024 * 1024;
const KEPT_WHILE_AWAY_MS = 5 * 60_000;

const clientFrame: z.ZodType<ClientFrame> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('request'), id: z.int(), name: z.string().max(200), input: z.unknown() }),
  z.object({ type: z.literal('ack'), seen: z.int() }),
]);

function parseFrame(text: string): ClientFrame | undefined {
  try {
    return clientFrame.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** One browser tab or attached app. It outlives its socket, and keeps what the other side has not yet seen. */
export class RemoteClient {
  readonly id = randomUUID();
  readonly #visit: Visit;
  readonly #clock: Clock;
  readonly #undo: Undo[];
  #socket?: WebSocket;
  #stopBeat?: Undo;
  #backlog: { number: number; text: string }[] = [];
  #backlogCharacters = 0;
  #lastNumber = 0;
  #lastRequest = 0;
  #silentMs = 0;
  #dropped = false;

  constructor(host: HostClient, clock: Clock, onDrop: () => void) {
    this.#visit = new Visit(host.request);
    this.#clock = clock;
    this.#undo = [host.subscribe((event) => this.#deliver({ type: 'event', event })), onDrop];
    this.#beatLater();
  }

  /** `seen` is the last numbered frame that arrived over an earlier socket. */
  adopt(socket: WebSocket, seen: number): void {
    this.#hangUp();
    this.#socket = socket;
    this.#silentMs = 0;
    socket.on('message', (data) => this.#socket === socket && this.#receive(String(data)));
    // The socket reports a message that is too large, or that breaks its framing, and closes itself.
    socket.on('error', () => this.#socket === socket && this.drop());
    socket.on('close', () => this.#socket === socket && (this.#socket = undefined));
    this.#forgetUpTo(seen);
    this.#send({ type: 'welcome', client: this.id, lastRequest: this.#lastRequest });
    for (const { text } of this.#backlog) socket.send(text);
  }

  /** If it comes back after this, it is a new client and fetches everything again. */
  drop(): void {
    this.#dropped = true;
    this.#hangUp();
    this.#stopBeat?.();
    this.#backlog = [];
    this.#visit.end();
    for (const undo of this.#undo) undo();
  }

  #receive(text: string): void {
    this.#silentMs = 0;
    const frame = parseFrame(text);
    if (!frame) {
      this.#socket?.close(CLOSE_CODES.malformed, 'The message is not a request or an acknowledgement.');
      return this.drop();
    }
    if (frame.type === 'ack') return this.#forgetUpTo(frame.seen);
    this.#lastRequest = frame.id;
    void toReply(() => this.#visit.request(frame.name as MethodName, frame.input as never)).then((reply) =>
      this.#deliver({ type: 'reply', id: frame.id, reply }),
    );
  }

  #deliver(frame: KeptFrame): void {
    if (this.#dropped) return;
    const behind = Math.max(this.#backlogCharacters, this.#socket?.bufferedAmount ?? 0);
    if (behind > MAX_BACKLOG_CHARACTERS) return this.drop();
    const number = ++this.#lastNumber;
    const text = JSON.stringify({ ...frame, number } satisfies HostFrame);
    this.#backlog.push({ number, text });
    this.#backlogCharacters += text.length;
    this.#socket?.send(text);
  }

  #forgetUpTo(seen: number): void {
    this.#backlog = this.#backlog.filter(({ number }) => number > seen);
    this.#backlogCharacters = this.#backlog.reduce((sum, { text }) => sum + text.length, 0);
  }

  #beatLater(): void {
    this.#stopBeat = this.#clock.after(BEAT_MS, () => {
      this.#silentMs += BEAT_MS;
      if (this.#silentMs > KEPT_WHILE_AWAY_MS) return this.drop();
      if (this.#silentMs > 4 * BEAT_MS) this.#hangUp();
      this.#send({ type: 'beat' });
      this.#beatLater();
    });
  }

  #send(frame: HostFrame): void {
    this.#socket?.send(JSON.stringify(frame));
  }

  /** A socket that is already closing is left to say why. */
  #hangUp(): void {
    if (this.#socket?.readyState === this.#socket?.OPEN) this.#socket?.terminate();
    this.#socket = undefined;
  }
}
