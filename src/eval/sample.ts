import { createHash } from 'node:crypto';

/** The same `size` items on every run, in their own order. A larger sample holds every smaller one. */
export function seededSample<Item>(items: readonly Item[], size: number): Item[] {
  const ranked = items
    .map((_, index) => ({ index, rank: createHash('sha256').update(String(index)).digest().readUInt32BE() }))
    .sort((a, b) => a.rank - b.rank);
  const chosen = new Set(ranked.slice(0, size).map(({ index }) => index));
  return items.filter((_, index) => chosen.has(index));
}
