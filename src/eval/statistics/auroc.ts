export interface RocPoint {
  /** The share of negatives that score at or above a cut. */
  readonly falsePositives: number;
  /** The share of positives that do. */
  readonly truePositives: number;
}

/** From (0, 0) to (1, 1), a point per distinct score. Empty unless both classes have scores. */
export function rocCurve(positives: readonly number[], negatives: readonly number[]): RocPoint[] {
  if (positives.length === 0 || negatives.length === 0) return [];
  const ranked = [
    ...positives.map((score) => ({ score, isPositive: true })),
    ...negatives.map((score) => ({ score, isPositive: false })),
  ].sort((a, b) => b.score - a.score);

  const points = [{ falsePositives: 0, truePositives: 0 }];
  let positivesSeen = 0;
  ranked.forEach(({ score, isPositive }, index) => {
    if (isPositive) positivesSeen++;
    if (ranked[index + 1]?.score === score) return;
    const negativesSeen = index + 1 - positivesSeen;
    points.push({ falsePositives: negativesSeen / negatives.length, truePositives: positivesSeen / positives.length });
  });
  return points;
}

/** The chance that a positive outscores a negative, ties counting half. Null unless both classes have scores. */
export function auroc(positives: readonly number[], negatives: readonly number[]): number | null {
  const [first, ...rest] = rocCurve(positives, negatives);
  if (!first) return null;
  let area = 0;
  let previous = first;
  for (const point of rest) {
    area += ((point.falsePositives - previous.falsePositives) * (point.truePositives + previous.truePositives)) / 2;
    previous = point;
  }
  return area;
}
