import { LRUCache } from 'lru-cache';

const WINDOW = 200;
const FEWEST_QUESTIONS = 30;

/** Each role's recent gate scores, against those at calibration. */
export class ScoreDrift {
  // Keyed by question, so that a dashboard repeating one counts once.
  private readonly recent = new Map<string, LRUCache<string, number>>();

  /** `deciles` are the nine scores that cut those at calibration into tenths. */
  constructor(private readonly deciles: readonly number[]) {}

  add(role: string, question: string, score: number): void {
    const scores = this.recent.get(role) ?? new LRUCache({ max: WINDOW });
    this.recent.set(role, scores.set(question, score));
  }

  /** From 0 to 0.9, for each role that has asked enough: the Kolmogorov-Smirnov distance, taken at the deciles. */
  byRole(): [role: string, drift: number][] {
    return [...this.recent]
      .filter(([, scores]) => scores.size >= FEWEST_QUESTIONS)
      .map(([role, scores]) => [role, this.distance([...scores.values()])]);
  }

  private distance(scores: readonly number[]): number {
    const gaps = this.deciles.map((decile, index) => {
      const shareBelow = scores.filter((score) => score < decile).length / scores.length;
      return Math.abs(shareBelow - (index + 1) / 10);
    });
    return Math.max(...gaps);
  }
}
