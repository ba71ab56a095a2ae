import type { Probe } from '../engine/gate/trge.js';
import { clearOfScores, FEWEST_QUESTIONS } from '../eval/calibration.js';
import { auroc } from '../eval/statistics/auroc.js';
import { thresholdForFalseRefusals } from '../eval/statistics/threshold.js';
import { scoreStates, type ProbeExample } from './probe/fit.js';

/** A probe's answerability for each question of a set, by label. */
export interface Scores {
  readonly good: readonly number[];
  readonly bad: readonly number[];
}

export const FALSE_REFUSALS = 0.045;
/** The most AUROC that one set may lose for the others' gain. */
const TOLERATED_LOSS = 0.01;

export async function scoresOf(probe: Probe, examples: readonly ProbeExample[]): Promise<Scores> {
  const scoresWhere = async (label: boolean) => {
    const states = examples.filter(({ answerable }) => answerable === label).map((example) => example.states);
    return (await scoreStates(probe, states)).map(({ answerability }) => answerability);
  };
  return { good: await scoresWhere(true), bad: await scoresWhere(false) };
}

export function aurocOf({ good, bad }: Scores): number | null {
  return auroc(good, bad);
}

/** Better over the sets together, and not clearly worse on any. Both lists hold the same sets. */
export function isBetter(after: readonly Scores[], before: readonly Scores[]): boolean {
  const gains = after.map((scores, at) => (aurocOf(scores) ?? 0) - (aurocOf(before[at]!) ?? 0));
  return gains.every((gain) => gain >= -TOLERATED_LOSS) && gains.reduce((sum, gain) => sum + gain, 0) > 0;
}

/** The highest threshold that keeps to FALSE_REFUSALS in every set large enough to tell, and the scores' deciles. */
export function calibrationFor(sets: readonly Scores[]): { threshold: number; scoreDeciles: number[] } {
  const cuts = sets
    .filter(({ good }) => good.length >= FEWEST_QUESTIONS)
    .map(({ good }) => thresholdForFalseRefusals(good, FALSE_REFUSALS)!);
  const good = sets.flatMap((set) => set.good).sort((a, b) => a - b);
  return {
    threshold: clearOfScores(Math.min(...cuts), [...good, ...sets.flatMap(({ bad }) => bad)]),
    scoreDeciles: [1, 2, 3, 4, 5, 6, 7, 8, 9].map((tenth) => good[Math.floor((tenth * good.length) / 10)]!),
  };
}
