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
const FEWEST_QUESTIONS = 20;

export function chooseThreshold(results: readonly Result[], falseRefusalRate: number): ThresholdChoice {
  const { answerable, unanswerable } = byLabel(results);
  requireEnough(answerable.length, 'answerable questions');
  const threshold = roundedDown(thresholdForFalseRefusals(answerable.map(gateScore), falseRefusalRate) ?? 0);
  const isRefused = (result: Result) => gateScore(result) < threshold;
  return { threshold, falseRefusals: shareOf(answerable, isRefused), caught: shareOf(unanswerable, isRefused) };
}

/** The results come from a run with `min_confidence` at 0. */
export function chooseConfidence(results: readonly Result[], threshold: number, precision: number): ConfidenceChoice {
  const judged = results.filter(({ right }) => right !== null);
  requireEnough(judged.length, 'questions with SQL');
  const cut = cutForPrecision(answersGiven(results, threshold, 0), precision);
  if (cut === null) throw new Error(`no min_confidence makes ${formatPercent(precision)} of these answers right`);

  const minConfidence = roundedDown(cut);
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

/** Short enough to read in a config, and never above the score that it was taken from. */
function roundedDown(score: number): number {
  return Math.floor(score * 1e6) / 1e6;
}
