import { HEADER_BYTES, LENGTH_BYTES, ProtocolViolation } from './message.js';

const EMPTY: Buffer = Buffer.alloc(0);

/**
 * Finds the messages in a stream of chunks. Its user looks at each, then passes or drops it. Passed messages go to
 * `forward` uncopied, neighbours as one slice, and a message of any size streams through as it arrives.
 */
export class Framer {
  /** The current message's type, once `next` has returned true. */
  type = 0;
  /** The length of the current message's body. */
  length = 0;

  private chunk = EMPTY;
  private offset = 0;
  /** From here to `offset`, `chunk` has been passed and not yet forwarded. */
  private passedFrom = 0;
  private readonly waiting: Buffer[] = [];
  private waitingBytes = 0;
  /** How much of the last message is still to arrive. */
  private unfinished = 0;
  private isPassing = false;

  constructor(private readonly forward: (bytes: Buffer) => void) {}

  /** Bytes that have arrived, and been neither passed nor dropped. */
  get backlog(): number {
    return this.chunk.length - this.offset + this.waitingBytes;
  }

  /** Part of a message has been forwarded, so nothing else may be written to the receiver yet. */
  get isMidMessage(): boolean {
    return this.unfinished > 0 && this.isPassing;
  }

  push(chunk: Buffer): void {
    this.waiting.push(chunk);
    this.waitingBytes += chunk.length;
  }

  /** Whether the next message's header has arrived. It stays the next message until it is passed or dropped. */
  next(): boolean {
    this.advance();
    if (this.unfinished > 0 || !this.gather(HEADER_BYTES)) return false;
    this.type = this.chunk.readUInt8(this.offset);
    this.length = this.chunk.readInt32BE(this.offset + 1) - LENGTH_BYTES;
    if (this.length < 0) throw new ProtocolViolation('invalid message length');
    return true;
  }

  /** The current message's body, or its first `limit` bytes. Undefined until they have arrived. */
  body(limit = Infinity): Buffer | undefined {
    const size = HEADER_BYTES + Math.min(this.length, limit);
    return this.gather(size) ? this.chunk.subarray(this.offset + HEADER_BYTES, this.offset + size) : undefined;
  }

  pass(): void {
    this.consume(true);
  }

  drop(): void {
    this.flush();
    this.consume(false);
  }

  /** Forwards what has been passed. */
  flush(): void {
    if (this.offset > this.passedFrom) this.forward(this.chunk.subarray(this.passedFrom, this.offset));
    this.passedFrom = this.offset;
    if (this.offset === this.chunk.length) this.load(EMPTY);
  }

  /** The types of the next few messages, as far as they came in the same chunk. */
  upcoming(count: number): number[] {
    const types: number[] = [];
    for (let at = this.offset; types.length < count && at + HEADER_BYTES <= this.chunk.length;) {
      types.push(this.chunk.readUInt8(at));
      at += 1 + this.chunk.readUInt32BE(at + 1);
    }
    return types;
  }

  private consume(isPassing: boolean): void {
    this.unfinished = HEADER_BYTES + this.length;
    this.isPassing = isPassing;
    this.advance();
  }

  private advance(): void {
    while (this.unfinished > 0 && this.gather(1)) {
      const step = Math.min(this.unfinished, this.chunk.length - this.offset);
      this.offset += step;
      this.unfinished -= step;
      if (!this.isPassing) this.passedFrom = this.offset;
    }
  }

  /** Puts the next `size` bytes side by side. It copies only once they have all arrived, so time stays linear. */
  private gather(size: number): boolean {
    if (this.chunk.length - this.offset >= size) return true;
    if (this.backlog < size) return false;
    this.flush();
    const rest = this.chunk.subarray(this.offset);
    const parts = this.takeWaiting(size - rest.length);
    if (rest.length > 0) parts.unshift(rest);
    this.load(parts.length > 1 ? Buffer.concat(parts) : (parts[0] ?? EMPTY));
    return true;
  }

  private takeWaiting(size: number): Buffer[] {
    let count = 0;
    let taken = 0;
    while (taken < size) taken += this.waiting[count++]?.length ?? 0;
    this.waitingBytes -= taken;
    return this.waiting.splice(0, count);
  }

  private load(chunk: Buffer): void {
    this.chunk = chunk;
    this.offset = 0;
    this.passedFrom = 0;
  }
}
