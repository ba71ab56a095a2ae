export interface JudgedAnswer {
  readonly confidence: number;
  readonly right: boolean;
}

export interface PrecisionPoint {
  /** Answers with at least this confidence are given. */
  readonly cut: number;
  readonly given: number;
  readonly right: number;
}

/** A point per distinct confidence, from the surest down. */
export function precisionCurve(answers: readonly JudgedAnswer[]): PrecisionPoint[] {
  const ranked = answers.toSorted((a, b) => b.confidence - a.confidence);
  const points: PrecisionPoint[] = [];
  let right = 0;
  ranked.forEach((answer, index) => {
    if (answer.right) right++;
    if (ranked[index + 1]?.confidence !== answer.confidence) {
      points.push({ cut: answer.confidence, given: index + 1, right });
    }
  });
  return points;
}

/** The lowest confidence at which the answers given reach a precision. Null when none does. */
export function cutForPrecision(answers: readonly JudgedAnswer[], precision: number): number | null {
  return precisionCurve(answers).findLast(({ given, right }) => right / given >= precision)?.cut ?? null;
}
