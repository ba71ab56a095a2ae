import { wilsonInterval } from './wilson.js';

export interface Share {
  readonly count: number;
  readonly total: number;
}

/** Stands for a figure with nothing to count. */
export const NOTHING = '-';

export function shareOf<Item>(items: readonly Item[], counts: (item: Item) => boolean): Share {
  return { count: items.filter(counts).length, total: items.length };
}

export function formatPercent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

/** Such as "69.1% (434 of 628; 65.4% to 72.6%)", with the 95% interval. */
export function formatShare({ count, total }: Share): string {
  if (total === 0) return NOTHING;
  const { low, high } = wilsonInterval(count, total);
  return `${formatPercent(count / total)} (${count} of ${total}; ${formatPercent(low)} to ${formatPercent(high)})`;
}
