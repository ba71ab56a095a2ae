import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { seededSample } from '../../src/eval/sample.js';
import { auroc } from '../../src/eval/statistics/auroc.js';
import { cutForPrecision } from '../../src/eval/statistics/precision.js';
import { thresholdForFalseRefusals } from '../../src/eval/statistics/threshold.js';
import { wilsonInterval } from '../../src/eval/statistics/wilson.js';

const SEEDED = { seed: 1 };
const tiedScores = fc.array(fc.integer({ min: 0, max: 12 }), { minLength: 1, maxLength: 40 });

test('AUROC is the share of pairs in the right order, with ties counting half', () => {
  const property = fc.property(tiedScores, tiedScores, (positives, negatives) => {
    const pairs = positives.flatMap((positive) =>
      negatives.map((negative) => (Math.sign(positive - negative) + 1) / 2),
    );
    const expected = pairs.reduce((sum, pair) => sum + pair) / pairs.length;
    assert.ok(Math.abs(auroc(positives, negatives)! - expected) < 1e-9);
  });
  fc.assert(property, SEEDED);
});

test('AUROC needs both classes', () => {
  assert.equal(auroc([0.9], []), null);
});

test('the threshold keeps to the false-refusal rate, and any higher one breaks it', () => {
  const property = fc.property(tiedScores, fc.integer({ min: 0, max: 99 }), (scores, percent) => {
    const threshold = thresholdForFalseRefusals(scores, percent / 100)!;
    const keepsToRate = (cut: number) => 100 * scores.filter((score) => score < cut).length <= percent * scores.length;
    assert.ok(keepsToRate(threshold));
    assert.ok(!keepsToRate(threshold + 0.5));
  });
  fc.assert(property, SEEDED);
});

test('the confidence cut is the lowest that reaches the precision, past a dip', () => {
  const answers = [true, false, true, true, false, false].map((right, rank) => ({ right, confidence: 10 - rank }));
  assert.equal(cutForPrecision(answers, 0.75), 7);
  assert.equal(cutForPrecision(answers, 0.9), 10);
});

test('answers of equal confidence are given together or not at all', () => {
  const answers = [true, false].map((right) => ({ right, confidence: 0.9 }));
  assert.equal(cutForPrecision(answers, 0.9), null);
});

test("each end of Wilson's interval lies 1.96 of its own standard errors from the share seen", () => {
  for (const end of Object.values(wilsonInterval(5, 100))) {
    const standardErrors = Math.abs(0.05 - end) / Math.sqrt((end * (1 - end)) / 100);
    assert.equal(standardErrors.toFixed(4), '1.9600');
  }
  assert.equal(wilsonInterval(0, 20).high.toFixed(3), '0.161');
});

test('a sample repeats, keeps its order, and lies within a larger one', () => {
  const items = Array.from({ length: 100 }, (_, index) => index);
  const small = seededSample(items, 10);
  assert.equal(small.length, 10);
  assert.notDeepEqual(small, items.slice(0, 10));
  assert.deepEqual(
    seededSample(items, 30).filter((item) => small.includes(item)),
    small,
  );
});
