import type { Result } from './run.js';
import { cutForPrecision } from './statistics/precision.js';
import { formatPercent, type Share, shareOf } from './statistics/share.js';
import { thresholdForFalseRefusals } from './statistics/threshold.js';
import { byLabel, candidateAnswers, gateScore } from './summary.js';

export interface ThresholdChoice {
  readonly threshold: number;
  readonly falseRefusals: Share;
  readonly caught: Share;
}

export interface ConfidenceChoice {
  readonly minConfidence: number;
  readonly precision: Share;
  readonly coverage: Share;
}

/** With fewer, the interval of any rate is too wide to act on. */
export const FEWEST_QUESTIONS = 20;

export function chooseThreshold(results: readonly Result[], falseRefusalRate: number): ThresholdChoice {
  const { answerable, unanswerable } = byLabel(results);
  requireEnough(answerable.length, 'answerable questions');
  const cut = thresholdForFalseRefusals(answerable.map(gateScore), falseRefusalRate) ?? 0;
  const threshold = clearOfScores(cut, [...answerable, ...unanswerable].map(gateScore));
  const isRefused = (result: Result) => gateScore(result) < threshold;
  return { threshold, falseRefusals: shareOf(answerable, isRefused), caught: shareOf(unanswerable, isRefused) };
}

/** The results come from a run with `min_confidence` at 0. */
export function chooseConfidence(results: readonly Result[], threshold: number, precision: number): ConfidenceChoice {
  const judged = results.filter(({ right }) => right !== null);
  requireEnough(judged.length, 'questions with SQL');
  const answers = answersGiven(results, threshold, 0);
  const cut = cutForPrecision(answers, precision);
  if (cut === null) throw new Error(`no min_confidence makes ${formatPercent(precision)} of these answers right`);

  const minConfidence = clearOfScores(
    cut,
    answers.map(({ confidence }) => confidence),
  );
  return {
    minConfidence,
    precision: shareOf(answersGiven(results, threshold, minConfidence), ({ right }) => right),
    coverage: { count: answersGiven(judged, threshold, minConfidence).length, total: judged.length },
  };
}

function answersGiven(results: readonly Result[], threshold: number, minConfidence: number) {
  // With `min_confidence` at 0, only a rule that no setting lifts gives any other code.
  const allowed = results.filter(({ explanation }) => [null, 'QA001'].includes(explanation?.code ?? null));
  return candidateAnswers(allowed, threshold).filter(({ confidence }) => confidence >= minConfidence);
}

function requireEnough(count: number, what: string): void {
  if (count < FEWEST_QUESTIONS)
    throw new Error(`calibration needs ${FEWEST_QUESTIONS} ${what} or more, and has ${count}`);
}

/** Halfway to the next lower score, so that another processor's rounding tips no question over. */
export function clearOfScores(cut: number, scores: readonly number[]): number {
  const nextLower = scores.toSorted((a, b) => a - b).findLast((score) => score < cut) ?? cut;
  return Math.floor(((cut + nextLower) / 2) * 1e6) / 1e6;
}
