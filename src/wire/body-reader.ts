import { ProtocolViolation } from './message.js';

/** Reads the fields of a message's body in order, and never past its end. */
export class BodyReader {
  private offset = 0;

  constructor(private readonly body: Buffer) {}

  bytes(count: number): Buffer {
    if (count < 0 || this.offset + count > this.body.length) {
      throw new ProtocolViolation('insufficient data left in message');
    }
    this.offset += count;
    return this.body.subarray(this.offset - count, this.offset);
  }

  byte(): number {
    return this.bytes(1).readUInt8();
  }

  uint16(): number {
    return this.bytes(2).readUInt16BE();
  }

  uint32(): number {
    return this.bytes(4).readUInt32BE();
  }

  /** The bytes before the next zero. */
  terminated(): Buffer {
    const end = this.body.indexOf(0, this.offset);
    if (end < 0) throw new ProtocolViolation('invalid string in message');
    return this.bytes(end + 1 - this.offset).subarray(0, -1);
  }

  cstring(): string {
    return this.terminated().toString();
  }

  /** A parameter's or a column's value: a length, -1 for NULL, then the bytes. */
  value(): Buffer | null {
    const length = this.bytes(4).readInt32BE();
    return length === -1 ? null : this.bytes(length);
  }

  /** A 16-bit count, then that many items. */
  list<Item>(readItem: () => Item): Item[] {
    return Array.from({ length: this.uint16() }, readItem);
  }

  /** Items up to a zero byte. */
  listUntilZero<Item>(readItem: () => Item): Item[] {
    const items: Item[] = [];
    while (this.body[this.offset] !== 0) items.push(readItem());
    this.offset++;
    return items;
  }

  rest(): Buffer {
    return this.bytes(this.body.length - this.offset);
  }
}
