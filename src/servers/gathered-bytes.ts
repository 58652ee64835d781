const FEW_BYTES = 256 * 1024;

/**
 * Collects the chunks of one message. Those of a long one are copied together as they come, while the sender is
 * still writing, so that neither they nor a second copy of the whole take up fresh memory.
 */
export class GatheredBytes {
  length = 0;
  readonly #limit: number;
  #parts: Buffer[] = [];
  #whole?: ArrayBuffer;

  /** The caller adds no more than `limit`. */
  constructor(limit: number) {
    this.#limit = limit;
  }

  add(part: Buffer): void {
    this.#parts.push(part);
    this.length += part.length;
    if (this.length <= FEW_BYTES) return;
    const whole = (this.#whole ??= new ArrayBuffer(0, { maxByteLength: this.#limit }));
    let at = whole.byteLength;
    whole.resize(this.length);
    for (const each of this.#parts.splice(0)) {
      new Uint8Array(whole).set(each, at);
      at += each.length;
    }
  }

  /** Empties it. The bytes last only while `read` runs. */
  take<Value>(read: (bytes: Buffer) => Value): Value {
    const only = this.#whole
      ? Buffer.from(this.#whole, 0, this.length)
      : this.#parts.length === 1 && this.#parts[0];
    const value = read(only || Buffer.concat(this.#parts));
    this.#whole?.resize(0);
    this.#parts = [];
    this.#whole = undefined;
    this.length = 0;
    return value;
  }
}
