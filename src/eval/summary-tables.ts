import { formatShare, NOTHING } from './statistics/share.js';
import type { AnswerSummary, GateSummary, Summary } from './summary.js';

export interface SummaryTable {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

/** The figures as text, for the terminal and the report alike. A figure with nothing to count is left out. */
export function summaryTables({ gate, answers }: Summary): SummaryTable[] {
  return [...gateTables(gate), ...(answers ? answerTables(answers) : [])].filter(({ rows }) => rows.length > 0);
}

export function describeRun({ questions, leftOut, errors, answers }: Summary): string {
  const parts = [`${questions} ${questions === 1 ? 'question' : 'questions'}`];
  if (answers && leftOut > 0) parts.push(`${leftOut} with flags or evidence left out of the answer scores`);
  if (errors > 0) parts.push(`${errors} with errors`);
  return `${parts.join(', ')}. Ranges are 95% intervals.`;
}

function gateTables(gate: GateSummary): SummaryTable[] {
  const overall = [
    ['AUROC', formatAuroc(gate.auroc)],
    ['Caught at 5% false refusals', formatShare(gate.caughtAtFivePercent)],
    ['Threshold in force', gate.threshold === null ? NOTHING : String(Number(gate.threshold.toPrecision(6)))],
    ['Unanswerable, caught', formatShare(gate.caught)],
    ['Answerable, refused', formatShare(gate.falseRefusals)],
  ];
  const kinds = Object.entries(gate.byKind).map(([kind, { auroc, caught, caughtAtFivePercent }]) => [
    kind,
    formatAuroc(auroc),
    formatShare(caught),
    formatShare(caughtAtFivePercent),
  ]);
  return [
    { head: ['Gate', ''], rows: overall.filter(isCounted) },
    { head: ['Kind', 'AUROC', 'Caught', 'Caught at 5% false refusals'], rows: kinds },
  ];
}

function answerTables(answers: AnswerSummary): SummaryTable[] {
  const overall = [
    ['Accuracy, refusal off', formatShare(answers.accuracy)],
    ['No valid query', formatShare(answers.noValidQuery)],
    ['Precision, settings in force', formatShare(answers.precision)],
    ['Coverage, settings in force', formatShare(answers.coverage)],
  ];
  const categories = Object.entries(answers.byCategory).map(([category, share]) => [category, formatShare(share)]);
  return [
    { head: ['Answers', ''], rows: overall.filter(isCounted) },
    { head: ['Category', 'Accuracy, refusal off'], rows: categories },
  ];
}

export function formatAuroc(auroc: number | null): string {
  return auroc === null ? NOTHING : (100 * auroc).toFixed(1);
}

function isCounted([, figure]: readonly string[]): boolean {
  return figure !== NOTHING;
}
