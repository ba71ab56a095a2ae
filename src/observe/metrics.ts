import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { ScoreDrift } from './drift.js';
import type { Observer } from './observer.js';

export interface Metrics extends Observer {
  readonly registry: Registry;
}

const SECONDS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** No label holds anything that a client typed, so the number of series is bounded by the number of roles. */
export function createMetrics(scoreDeciles: readonly number[]): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  const questions = new Counter({
    name: 'askgate_questions_total',
    help: 'Questions, by how they ended.',
    labelNames: ['role', 'mode', 'decision', 'code', 'source'],
    registers,
  });
  const denials = new Counter({
    name: 'askgate_denials_total',
    help: 'Plain statements that the policy turned away.',
    labelNames: ['role', 'code'],
    registers,
  });
  const stages = new Histogram({
    name: 'askgate_stage_seconds',
    help: 'Time per question in each stage.',
    labelNames: ['stage', 'decision'],
    buckets: SECONDS,
    registers,
  });
  const connections = new Gauge({ name: 'askgate_connections', help: 'Clients that are logged in.', registers });
  const drift = new ScoreDrift(scoreDeciles);
  registry.registerMetric(driftGauge(drift));

  return {
    registry,
    question({ role, mode, decision, code, source, question, answerability, ms }) {
      questions.inc({ role, mode, decision, code: code ?? '', source: source ?? '' });
      for (const [stage, time] of Object.entries(ms)) stages.observe({ stage, decision }, time / 1000);
      // The gate never reads a verified question, so its score is no measurement.
      if (typeof answerability === 'number' && source !== 'verified') drift.add(role, question, answerability);
    },
    denial: ({ role, code }) => denials.inc({ role, code }),
    connection() {
      connections.inc();
      return () => connections.dec();
    },
  };
}

function driftGauge(drift: ScoreDrift): Gauge<'role'> {
  return new Gauge({
    name: 'askgate_score_drift',
    help: "Distance of a role's recent gate scores from those at calibration.",
    labelNames: ['role'],
    registers: [],
    collect() {
      for (const [role, distance] of drift.byRole()) this.set({ role }, distance);
    },
  });
}
