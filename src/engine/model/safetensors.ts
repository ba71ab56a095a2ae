import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { setupError } from './files.js';
import { bytesOf, fromBfloat16, fromFloat16 } from './floats.js';

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100_000_000;

const FORMATS = {
  F32: { bytes: 4, decode: (buffer: ArrayBuffer) => new Float32Array(buffer) },
  F16: { bytes: 2, decode: (buffer: ArrayBuffer) => fromFloat16(new Uint16Array(buffer)) },
  BF16: { bytes: 2, decode: (buffer: ArrayBuffer) => fromBfloat16(new Uint16Array(buffer)) },
};

const size = z.int().nonnegative();
const entrySchema = z.object({
  dtype: z.enum(['F32', 'F16', 'BF16'], 'weights must be F32, F16 or BF16'),
  shape: z.array(size),
  data_offsets: z.tuple([size, size]),
});

type Entry = z.infer<typeof entrySchema>;

export interface TensorData {
  readonly dtype: Entry['dtype'];
  readonly shape: readonly number[];
  readonly data: ArrayBufferView;
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, length) => count * length, 1);
}

/** A tensor that stays on disk until some of its rows are asked for. */
export class StoredTensor {
  readonly shape: readonly number[];
  private readonly dtype: Entry['dtype'];

  constructor(
    private readonly descriptor: number,
    private readonly position: number,
    entry: Entry,
  ) {
    this.shape = entry.shape;
    this.dtype = entry.dtype;
  }

  rows(first = 0, count = this.shape[0] ?? 1): Float32Array {
    return FORMATS[this.dtype].decode(this.read(first, count));
  }

  raw(): TensorData {
    return { dtype: this.dtype, shape: this.shape, data: new Uint8Array(this.read(0, this.shape[0] ?? 1)) };
  }

  private read(first: number, count: number): ArrayBuffer {
    const rowBytes = elementCount(this.shape.slice(1)) * FORMATS[this.dtype].bytes;
    return readBytes(this.descriptor, this.position + first * rowBytes, count * rowBytes);
  }
}

export class SafetensorsFile {
  readonly tensors = new Map<string, StoredTensor>();
  private readonly descriptor: number;

  constructor(path: string) {
    this.descriptor = openSync(path, 'r');
    try {
      this.readHeader();
    } catch (error) {
      this.close();
      throw setupError(`could not read weights from "${path}"`, error);
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private readHeader(): void {
    const length = Number(Buffer.from(readBytes(this.descriptor, 0, LENGTH_BYTES)).readBigUInt64LE());
    if (length > MAX_HEADER_BYTES) throw new Error('it is not a safetensors file');
    const header: object = JSON.parse(Buffer.from(readBytes(this.descriptor, LENGTH_BYTES, length)).toString());
    const start = LENGTH_BYTES + length;
    const available = fstatSync(this.descriptor).size - start;
    for (const [name, value] of Object.entries(header)) {
      if (name === '__metadata__') continue;
      const entry = entrySchema.parse(value);
      const [from, to] = entry.data_offsets;
      if (to > available || to - from !== elementCount(entry.shape) * FORMATS[entry.dtype].bytes) {
        throw new Error(`tensor "${name}" is cut short`);
      }
      this.tensors.set(name, new StoredTensor(this.descriptor, start + from, entry));
    }
  }
}

function readBytes(descriptor: number, position: number, length: number): ArrayBuffer {
  const bytes = new Uint8Array(length);
  if (readSync(descriptor, bytes, 0, length, position) < length) throw new Error('the file is cut short');
  return bytes.buffer;
}

export function encodeSafetensors(tensors: Readonly<Record<string, TensorData>>): Buffer {
  const header: Record<string, Entry> = {};
  let offset = 0;
  for (const [name, { dtype, shape, data }] of Object.entries(tensors)) {
    header[name] = { dtype, shape: [...shape], data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([length, json, ...Object.values(tensors).map(({ data }) => bytesOf(data))]);
}
