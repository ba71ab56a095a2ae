import { groupBy } from './group-by.js';
import { isLeftOut } from './questions.js';
import type { Result } from './run.js';
import { auroc } from './statistics/auroc.js';
import type { JudgedAnswer } from './statistics/precision.js';
import { type Share, shareOf } from './statistics/share.js';
import { thresholdForFalseRefusals } from './statistics/threshold.js';

export interface Separation {
  readonly auroc: number | null;
  /** Unanswerable questions that the gate refused, at the threshold in force. */
  readonly caught: Share;
  /** The same, at the threshold that refuses at most 5% of the answerable ones. */
  readonly caughtAtFivePercent: Share;
}

export interface GateSummary extends Separation {
  readonly threshold: number | null;
  readonly falseRefusals: Share;
  readonly byKind: Readonly<Record<string, Separation>>;
}

export interface AnswerSummary {
  /** With refusal off: the best valid query counts, however unsure. */
  readonly accuracy: Share;
  readonly noValidQuery: Share;
  /** Right ones among the answers given at the settings in force. Answering an unanswerable question is wrong. */
  readonly precision: Share;
  /** Answerable questions that got an answer at the settings in force. */
  readonly coverage: Share;
  readonly byCategory: Readonly<Record<string, Share>>;
}

export interface Summary {
  readonly questions: number;
  readonly leftOut: number;
  readonly errors: number;
  readonly gate: GateSummary;
  /** Null when only the gate ran. */
  readonly answers: AnswerSummary | null;
}

const USUAL_FALSE_REFUSALS = 0.05;

export function summarise(results: readonly Result[], gateOnly: boolean): Summary {
  return {
    questions: results.length,
    leftOut: results.filter(isLeftOut).length,
    errors: results.filter(({ error }) => error !== undefined).length,
    gate: summariseGate(results),
    answers: gateOnly ? null : summariseAnswers(results),
  };
}

/** The results that reached a decision, by their label. */
export function byLabel(results: readonly Result[]): { answerable: Result[]; unanswerable: Result[] } {
  const decided = results.filter(({ explanation }) => explanation !== null);
  return {
    answerable: decided.filter(({ answerable }) => answerable),
    unanswerable: decided.filter(({ answerable }) => !answerable),
  };
}

/** A question that a rule settles before the probe reads it counts as certain. */
export function gateScore(result: Result): number {
  return result.explanation?.answerability ?? (isRefusedByGate(result) ? 0 : 1);
}

export function isRefusedByGate({ explanation }: Result): boolean {
  return explanation?.code === 'QA001';
}

export function isAnswered({ explanation }: Result): boolean {
  return explanation?.decision === 'answer';
}

/** Whether an answer to it is known to be right or wrong. */
export function canBeJudged(result: Result): boolean {
  return result.answerable ? result.right !== null : !isLeftOut(result);
}

/** What would be answered at a threshold if `min_confidence` were 0. */
export function candidateAnswers(results: readonly Result[], threshold: number): JudgedAnswer[] {
  return results
    .filter((result) => canBeJudged(result) && result.explanation?.sql && gateScore(result) >= threshold)
    .map(({ explanation, right }) => ({ confidence: explanation?.confidence ?? 1, right: right === true }));
}

function summariseGate(results: readonly Result[]): GateSummary {
  const { answerable, unanswerable } = byLabel(results);
  const scores = answerable.map(gateScore);
  const usualThreshold = thresholdForFalseRefusals(scores, USUAL_FALSE_REFUSALS);
  const separation = (refusable: readonly Result[]): Separation => ({
    auroc: auroc(scores, refusable.map(gateScore)),
    caught: shareOf(refusable, isRefusedByGate),
    caughtAtFivePercent:
      usualThreshold === null
        ? { count: 0, total: 0 }
        : shareOf(refusable, (result) => gateScore(result) < usualThreshold),
  });
  return {
    threshold: results.find(({ explanation }) => explanation)?.explanation?.threshold ?? null,
    falseRefusals: shareOf(answerable, isRefusedByGate),
    ...separation(unanswerable),
    byKind: perCategory(unanswerable, separation),
  };
}

function summariseAnswers(results: readonly Result[]): AnswerSummary {
  const judged = results.filter(({ right }) => right !== null);
  const accuracy = (group: readonly Result[]) => shareOf(group, ({ right }) => right === true);
  return {
    accuracy: accuracy(judged),
    noValidQuery: shareOf(judged, ({ explanation }) => !explanation?.sql),
    precision: accuracy(results.filter(canBeJudged).filter(isAnswered)),
    coverage: shareOf(judged, isAnswered),
    byCategory: perCategory(judged, accuracy),
  };
}

function perCategory<Figure>(results: readonly Result[], figure: (group: Result[]) => Figure): Record<string, Figure> {
  const labelled = results.filter(({ category }) => category !== undefined);
  const groups = [...groupBy(labelled, ({ category }) => String(category))].sort(([a], [b]) => a.localeCompare(b));
  return Object.fromEntries(groups.map(([category, group]) => [category, figure(group)]));
}
