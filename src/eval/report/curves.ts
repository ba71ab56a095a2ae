import { groupBy } from '../group-by.js';
import type { Result } from '../run.js';
import { rocCurve } from '../statistics/auroc.js';
import { type JudgedAnswer, precisionCurve } from '../statistics/precision.js';
import { formatShare, type Share, shareOf } from '../statistics/share.js';
import { type AnswerSummary, byLabel, candidateAnswers, gateScore, type GateSummary } from '../summary.js';
import type { Chart, Point } from './chart.js';

const BINS = 10;

export function gateCharts(results: readonly Result[], gate: GateSummary): Chart[] {
  const { answerable, unanswerable } = byLabel(results);
  if (answerable.length === 0 || unanswerable.length === 0) return [];
  const doubt = (result: Result) => -gateScore(result);
  const roc = rocCurve(unanswerable.map(doubt), answerable.map(doubt));
  const scored = [...answerable, ...unanswerable].map((result) => ({
    confidence: gateScore(result),
    right: result.answerable,
  }));
  return [
    {
      title: 'ROC',
      caption: 'Every threshold of the gate. The ring is the one in force.',
      xLabel: 'Answerable questions refused',
      yLabel: 'Unanswerable questions caught',
      line: roc.map(({ falsePositives, truePositives }) => [falsePositives, truePositives]),
      inForce: pointOf(gate.falseRefusals, gate.caught),
      diagonal: true,
    },
    {
      title: 'Calibration of the gate',
      xLabel: 'Answerability',
      yLabel: 'Questions that are answerable',
      ...reliability(scored),
    },
  ];
}

export function answerCharts(results: readonly Result[], threshold: number, answers: AnswerSummary): Chart[] {
  const judged = results.filter(({ right }) => right !== null);
  const covered = new Map(precisionCurve(candidateAnswers(judged, threshold)).map(({ cut, given }) => [cut, given]));
  // A cut that only an unanswerable question reaches lowers precision, and leaves coverage where it was.
  let coverage = 0;
  const line = precisionCurve(candidateAnswers(results, threshold)).map(({ cut, given, right }): Point => {
    coverage = covered.get(cut) ?? coverage;
    return [coverage / judged.length, right / given];
  });
  return [
    {
      title: 'Precision against coverage',
      caption: 'Every min_confidence, at the threshold in force. The ring is the one in force.',
      xLabel: 'Answerable questions answered',
      yLabel: 'Answers that are right',
      line: judged.length === 0 ? [] : line,
      inForce: pointOf(answers.coverage, answers.precision),
    },
    {
      title: 'Calibration of the answers',
      xLabel: 'Confidence',
      yLabel: 'Queries that are right',
      ...reliability(candidateAnswers(judged, 0)),
    },
  ];
}

function reliability(items: readonly JudgedAnswer[]): Pick<Chart, 'caption' | 'line' | 'dots' | 'diagonal'> {
  const sorted = items.toSorted((a, b) => a.confidence - b.confidence);
  const bins = groupBy(sorted, ({ confidence }) => Math.min(BINS - 1, Math.floor(confidence * BINS)));
  const dots = [...bins.values()].map((bin) => {
    const meanConfidence = bin.reduce((sum, { confidence }) => sum + confidence, 0) / bin.length;
    const share = shareOf(bin, ({ right }) => right);
    return { at: [meanConfidence, share.count / share.total] as const, label: formatShare(share) };
  });
  return {
    caption: 'A dot per tenth of the score; point at one for its count. Under the diagonal, the score is too sure.',
    line: dots.map(({ at }) => at),
    dots,
    diagonal: true,
  };
}

function pointOf(x: Share, y: Share): Point | undefined {
  return x.total > 0 && y.total > 0 ? [x.count / x.total, y.count / y.total] : undefined;
}
