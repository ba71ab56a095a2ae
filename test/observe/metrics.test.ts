import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ScoreDrift } from '../../src/observe/drift.js';
import { createMetrics } from '../../src/observe/metrics.js';
import { DENIAL, QUESTION } from './records.js';

const DECILES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

test("metrics count questions, denials and connections, and hold none of the client's text", async () => {
  const metrics = createMetrics(DECILES);
  for (let count = 0; count < 30; count++) metrics.question({ ...QUESTION, question: `Acme ${count}` });
  metrics.question({ ...QUESTION, source: 'verified', answerability: 0, ms: { ...QUESTION.ms, model: 500 } });
  metrics.denial(DENIAL);
  metrics.connection();
  metrics.connection()();

  const page = await metrics.registry.metrics();
  assert.match(page, /^askgate_questions_total\{role="support",mode="ask",decision="answer",.*\} 30$/m);
  assert.match(page, /^askgate_denials_total\{role="support",code="42601"\} 1$/m);
  assert.match(page, /^askgate_stage_seconds_bucket\{le="0.1",stage="model",decision="answer"\} 30$/m);
  assert.match(page, /^askgate_connections 1$/m);
  assert.match(page, /^askgate_score_drift\{role="support"\} 0.9$/m);
  assert.doesNotMatch(page, /Acme/);
});

test('drift is 0 for scores like those at calibration, and follows the latest questions of each role', () => {
  const drift = new ScoreDrift(DECILES);
  const ask = (role: string, day: string, scale: number) => {
    for (let step = 0; step < 200; step++) drift.add(role, `${day} ${step}`, (scale * (step + 0.5)) / 200);
  };
  const distances = () => drift.byRole().map(([role, distance]) => `${role} ${distance.toFixed(2)}`);
  ask('analyst', 'monday', 1);
  ask('support', 'monday', 0.5);
  assert.deepEqual(distances(), ['analyst 0.00', 'support 0.50']);
  ask('support', 'tuesday', 1);
  assert.deepEqual(distances(), ['analyst 0.00', 'support 0.00']);
});

test('one question repeated is no drift', () => {
  const drift = new ScoreDrift(DECILES);
  for (let count = 0; count < 100; count++) drift.add('dashboard', 'orders today', 0.99);
  assert.deepEqual(drift.byRole(), []);
});
