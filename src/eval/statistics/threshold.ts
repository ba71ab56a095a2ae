/** The highest threshold that refuses at most `rate` of answerable questions. A score under it is refused. */
export function thresholdForFalseRefusals(answerableScores: readonly number[], rate: number): number | null {
  const sorted = answerableScores.toSorted((a, b) => a - b);
  // The small term keeps 0.29 × 100 from rounding down to 28.
  const allowed = Math.floor(rate * sorted.length + 1e-9);
  return sorted[Math.min(allowed, sorted.length - 1)] ?? null;
}
