import { createHash } from 'node:crypto';

/** Choices that a seed repeats. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  /** From 0, up to but not including 1. */
  next(): number {
    return createHash('md5').update(`${this.seed}:${this.draws++}`).digest().readUInt32LE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[Math.floor(this.next() * items.length)];
  }

  pickWeighted<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item {
    let left = this.next() * items.reduce((sum, item) => sum + weightOf(item), 0);
    return items.find((item) => (left -= weightOf(item)) < 0) ?? items[0]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const keyed = items.map((item) => ({ item, key: this.next() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
