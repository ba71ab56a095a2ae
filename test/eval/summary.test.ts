import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chooseConfidence, chooseThreshold } from '../../src/eval/calibration.js';
import { htmlReport } from '../../src/eval/report/report.js';
import { summarise } from '../../src/eval/summary.js';
import { result } from './results.js';

const RESULTS = [
  result({ score: 0.9, confidence: 0.9, right: true, category: 'easy' }),
  result({ score: 0.8, confidence: 0.8, right: false, category: 'hard', question: '<img src=x onerror=alert(1)>' }),
  result({ score: 0.7, right: false, category: 'hard' }),
  result({ score: 0.4, confidence: 0.9, right: true, category: 'easy' }),
  result({ score: 0.9, confidence: 0.9, flags: ['tie'] }),
  result({ score: 0.6, confidence: 0.9, answerable: false, category: 'missing_column' }),
  result({ score: 0.1, confidence: 0.9, answerable: false, category: 'off_topic' }),
  result({ score: 0, answerable: false, explanation: null, error: 'question is too long' }),
];

test('the gate is scored on every question that got a decision, flagged ones too', () => {
  const { gate, errors } = summarise(RESULTS, false);
  assert.equal(errors, 1);
  assert.equal(gate.auroc?.toFixed(3), '0.900');
  assert.deepEqual(gate.falseRefusals, { count: 1, total: 5 });
  assert.deepEqual(gate.caught, { count: 1, total: 2 });
  assert.equal(gate.byKind.off_topic?.auroc, 1);
  assert.deepEqual(gate.byKind.missing_column?.caughtAtFivePercent, { count: 0, total: 1 });
});

test('accuracy ignores refusals, and precision counts an answer to an unanswerable question as wrong', () => {
  assert.deepEqual(summarise(RESULTS, false).answers, {
    accuracy: { count: 2, total: 4 },
    noValidQuery: { count: 1, total: 4 },
    precision: { count: 1, total: 3 },
    coverage: { count: 2, total: 4 },
    byCategory: { easy: { count: 2, total: 2 }, hard: { count: 0, total: 2 } },
  });
});

test('the report has its four charts, needs nothing else, and shows a question as text', () => {
  const page = htmlReport('<b>dev</b>', RESULTS, summarise(RESULTS, false));
  assert.equal(page.match(/<svg /g)?.length, 4);
  assert.match(page, /Wrong answers \(1\).*&#60;img src=x/s);
  assert.doesNotMatch(page, /<img|<b>|<script|https?:|NaN|undefined/);
});

test('a report on one kind of question leaves out what it cannot draw', () => {
  const unanswerable = RESULTS.filter(({ answerable }) => !answerable);
  assert.doesNotMatch(htmlReport('dev', unanswerable, summarise(unanswerable, false)), /<svg|NaN/);
});

// Scores and confidences from 1/32 to 1. Only the eight surest answers and one more are right.
const GRADED = Array.from({ length: 32 }, (_, index) =>
  result({ score: (index + 1) / 32, confidence: (index + 1) / 32, right: index >= 24 || index === 22 }, 0),
);

test('calibration picks the threshold for a false-refusal rate', () => {
  const { threshold, falseRefusals } = chooseThreshold(GRADED, 0.1);
  assert.deepEqual({ threshold, falseRefusals }, { threshold: 3.5 / 32, falseRefusals: { count: 3, total: 32 } });
});

test('calibration picks the confidence for a precision', () => {
  assert.deepEqual(chooseConfidence(GRADED, 0.5, 0.9), {
    minConfidence: 22.5 / 32,
    precision: { count: 9, total: 10 },
    coverage: { count: 10, total: 32 },
  });
});

test('calibration refuses too few questions, and a precision out of reach', () => {
  assert.throws(() => chooseThreshold(RESULTS, 0.05), /needs 20 answerable questions or more, and has 5/);
  assert.throws(() => chooseConfidence(GRADED.slice(0, 22), 0, 0.9), /no min_confidence makes 90.0%/);
});
