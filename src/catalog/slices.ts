import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 4;

// Shared, so that many short passes in a row also pause.
let sliceStart = 0;

/** `items.map(convert)`, pausing so that a large catalog does not hold up other sessions' traffic. */
export async function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(convert(item));
    if (performance.now() - sliceStart > SLICE_MS) {
      await setImmediate();
      sliceStart = performance.now();
    }
  }
  return results;
}
