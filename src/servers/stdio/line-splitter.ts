import { GatheredBytes } from '../gathered-bytes.ts';

const NEWLINE = 0x0a;
const KEPT_BYTES = 16 * 1024;

export interface LineHandlers {
  line(text: string): void;
  /** Of a line past the limit only the two ends are kept. */
  overlong(head: string, tail: string): void;
}

/** Cuts bytes into lines in linear time, holding little more than `limit` of them. */
export class LineSplitter {
  readonly #limit: number;
  readonly #handlers: LineHandlers;
  readonly #line: GatheredBytes;
  #overlong?: { head: string; tail: Buffer };

  constructor(limit: number, handlers: LineHandlers) {
    this.#limit = limit;
    this.#handlers = handlers;
    this.#line = new GatheredBytes(limit);
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.#add(chunk.subarray(start, end));
      this.flush();
      start = end + 1;
    }
    if (start < chunk.length) this.#add(chunk.subarray(start));
  }

  /** Ends the current line. */
  flush(): void {
    const overlong = this.#overlong;
    this.#overlong = undefined;
    if (overlong) this.#handlers.overlong(overlong.head, overlong.tail.toString());
    else if (this.#line.length > 0) this.#handlers.line(this.#line.take(String));
  }

  #add(part: Buffer): void {
    if (!this.#overlong && this.#line.length + part.length <= this.#limit) return this.#line.add(part);
    const overlong = (this.#overlong ??= this.#line.take((bytes) => ({
      head: Buffer.concat([bytes, part], Math.min(KEPT_BYTES, bytes.length + part.length)).toString(),
      tail: Buffer.from(bytes.subarray(-KEPT_BYTES)),
    })));
    overlong.tail = Buffer.concat([overlong.tail, part]).subarray(-KEPT_BYTES);
  }
}
