const Z_95 = 1.959964;

export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** Wilson's 95% interval for a proportion. Unlike the normal one, it holds near 0 and 1 and for few trials. */
export function wilsonInterval(count: number, total: number): Interval {
  const squared = Z_95 ** 2;
  const centre = (count + squared / 2) / (total + squared);
  const variance = total === 0 ? 0 : (count * (total - count)) / total;
  const margin = (Z_95 * Math.sqrt(variance + squared / 4)) / (total + squared);
  return { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}
