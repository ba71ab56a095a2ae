import { createHash } from 'node:crypto';

/** Numbers between 0 and 1 in 256 steps, the same for a seed. One long hash gives the millions that fitting draws. */
export function noise(count: number, seed: number): Float32Array {
  const values = new Float32Array(createHash('shake128', { outputLength: count }).update(String(seed)).digest());
  for (let i = 0; i < count; i++) values[i] = (values[i]! + 0.5) / 256;
  return values;
}
