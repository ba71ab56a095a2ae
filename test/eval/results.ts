import type { Result } from '../../src/eval/run.js';

interface Sketch extends Partial<Result> {
  readonly score: number;
  /** Left out when no valid query was found. */
  readonly confidence?: number;
}

/** A result of a run whose threshold is 0.5, and whose min_confidence is given. */
export function result({ score, confidence, ...fields }: Sketch, minConfidence = 0.7): Result {
  const isUnsure = confidence === undefined || confidence < minConfidence;
  const codeAfterGate = isUnsure ? 'QA002' : null;
  const code = score < 0.5 ? 'QA001' : codeAfterGate;
  return {
    id: 'id',
    question: 'How many?',
    answerable: true,
    sql: ['SELECT 1'],
    flags: [],
    right: null,
    explanation: {
      decision: code ? 'refuse' : 'answer',
      code,
      answerability: score,
      threshold: 0.5,
      confidence: confidence ?? null,
      source: 'generated',
      sql: confidence === undefined ? null : 'SELECT 2',
      reason: null,
    },
    ...fields,
  };
}
