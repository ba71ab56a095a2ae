import assert from 'node:assert/strict';
import { test } from 'node:test';
import { calibrationFor, isBetter } from '../../src/train/assessment.js';

const steps = (count: number, from: number, step: number) => Array.from({ length: count }, (_, at) => from + at * step);

/** Scores whose AUROC is `percent`. */
const withAuroc = (percent: number) => ({ good: steps(100, 0, 1).map((at) => (at < percent ? 1 : 0)), bad: [0.5] });
const sets = (...percents: number[]) => percents.map(withAuroc);

test('a probe is better only if it gains overall, and no set pays much for that', () => {
  assert.equal(isBetter(sets(95, 90), sets(90, 90)), true);
  assert.equal(isBetter(sets(90, 90), sets(90, 90)), false);
  assert.equal(isBetter(sets(99, 87), sets(80, 90)), false);
});

test('the threshold keeps false refusals down in each set that is large enough to tell', () => {
  const confident = { good: steps(100, 0.8, 0.001), bad: [0.1] };
  const doubtful = { good: steps(100, 0.4, 0.001), bad: [] };
  const { threshold, scoreDeciles } = calibrationFor([confident, doubtful, { good: [0.2], bad: [] }]);
  assert.equal(doubtful.good.filter((score) => score < threshold).length, 4);
  assert.equal(scoreDeciles.length, 9);
  assert.deepEqual(scoreDeciles, scoreDeciles.toSorted());
});
