/** Conversions between float32 and the 16-bit formats of weight files. Node 20 has no Float16Array. */

const HALF_SIGN = 0x8000;
const HALF_INFINITY = 0x7c00;
const HALF_FRACTION_STEPS = 1024;
const HALF_MIN_EXPONENT = -14;

export function bytesOf(view: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength);
}

function halfValue(bits: number): number {
  const sign = bits & HALF_SIGN ? -1 : 1;
  const exponent = (bits & HALF_INFINITY) / HALF_FRACTION_STEPS;
  const fraction = (bits % HALF_FRACTION_STEPS) / HALF_FRACTION_STEPS;
  if ((bits & HALF_INFINITY) === HALF_INFINITY) return fraction ? NaN : sign * Infinity;
  if (exponent === 0) return sign * fraction * 2 ** HALF_MIN_EXPONENT;
  return sign * (1 + fraction) * 2 ** (exponent - 1 + HALF_MIN_EXPONENT);
}

function halfBits(value: number): number {
  if (Number.isNaN(value)) return HALF_INFINITY + 1;
  const size = Math.abs(value);
  const exponent = Math.min(Math.max(Math.floor(Math.log2(size)), HALF_MIN_EXPONENT), 16);
  // The leading one, and any carry from rounding, add themselves to the exponent's field.
  const steps = Math.round((size / 2 ** exponent) * HALF_FRACTION_STEPS);
  const bits = Math.min((exponent - HALF_MIN_EXPONENT) * HALF_FRACTION_STEPS + steps, HALF_INFINITY);
  return value < 0 ? bits | HALF_SIGN : bits;
}

const HALF_VALUES = new Float32Array(2 ** 16).map((_, bits) => halfValue(bits));

export function fromFloat16(halves: Uint16Array): Float32Array {
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = HALF_VALUES[halves[i]!]!;
  return values;
}

export function toFloat16(values: Float32Array): Uint16Array {
  return new Uint16Array(values.length).map((_, i) => halfBits(values[i]!));
}

export function fromBfloat16(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i]! << 16;
  return new Float32Array(bits.buffer);
}

export function concatFloats(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
