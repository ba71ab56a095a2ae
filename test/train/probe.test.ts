import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Layers } from '../../src/engine/gate/layers.js';
import { paddedBatch } from '../../src/engine/gate/scorer.js';
import { Trge } from '../../src/engine/gate/trge.js';
import { Graph } from '../../src/engine/onnx/graph.js';
import { floatsOf, openSession } from '../../src/engine/onnx/session.js';
import { REFUSAL_KINDS } from '../../src/prompt/prompt.js';
import { fitProbe, initialParameters, scoreStates, type ProbeExample } from '../../src/train/probe/fit.js';
import { Objective } from '../../src/train/probe/objective.js';
import { Random } from '../../src/train/random.js';

const INPUT = 16;
const shape = { width: 64, blocks: 1 };
const random = new Random('probe');

/** Noise, in which one token of an unanswerable question stands out in a way that tells its kind. */
function examples(count: number): ProbeExample[] {
  return Array.from({ length: count }, (_, i) => {
    const tokens = 2 + (i % 5);
    const values = new Float32Array(tokens * INPUT).map(() => random.next() - 0.5);
    const kind = ([undefined, 'write', undefined, 'off_topic'] as const)[i % 4];
    const mark = Math.floor(random.next() * tokens) * INPUT + (kind === 'write' ? 0 : 4);
    if (kind) values.fill(3, mark, mark + 4);
    return { states: { tokens, values }, answerable: !kind, kind };
  });
}

describe('the objective', () => {
  it('has the gradient that finite differences give, for every parameter', async () => {
    const objective = await Objective.open({ input: INPUT, width: 128, blocks: 2 });
    const parameters = initialParameters(objective, random);
    const batch = examples(4);
    const { gradients } = await objective.evaluate(parameters, batch, 1);
    const step = 0.02;
    for (const [name, { dims, values }] of Object.entries(parameters)) {
      const gradient = gradients[name]!;
      // Along the gradient to check its size, and at random to find what it leaves out.
      const direction = gradient.map((slope) => Math.sign(slope) + 2 * random.next() - 1);
      const length = Math.sqrt(direction.reduce((sum, value) => sum + value * value, 0));
      const lossAt = async (distance: number) => {
        const moved = values.map((value, i) => value + (distance * direction[i]!) / length);
        return (await objective.evaluate({ ...parameters, [name]: { dims, values: moved } }, batch, 1)).loss;
      };
      const measured = ((await lossAt(step)) - (await lossAt(-step))) / (2 * step);
      const claimed = gradient.reduce((sum, slope, i) => sum + (slope * direction[i]!) / length, 0);
      assert.ok(
        Math.abs(measured - claimed) < 2e-5 + 0.01 * Math.abs(measured),
        `${name}: ${claimed}, not ${measured}`,
      );
    }
  });

  it('teaches the kind of refusals only', async () => {
    const objective = await Objective.open({ input: INPUT, ...shape });
    const batch = examples(2).map(({ states }, i) =>
      i ? { states, answerable: false } : { states, answerable: true, kind: 'write' as const },
    );
    const { gradients } = await objective.evaluate(initialParameters(objective, random), batch, 1);
    assert.ok(gradients['kinds.weight']!.every((slope) => slope === 0));
  });
});

it('scores a question the same when padding follows it', async () => {
  const graph = new Graph();
  const parameters = initialParameters(await Objective.open({ input: INPUT, ...shape }), random);
  const constant = (name: string, dims: readonly number[]) => graph.constant(parameters[name]!.values, dims);
  graph.output(
    'logits',
    new Trge(new Layers(graph), constant, { input: INPUT, ...shape }).logits(REFUSAL_KINDS.length).answerable,
  );
  const session = await openSession(graph.serialise());
  const questions = examples(5).map(({ states }) => states);
  const firstOf = async (count: number) =>
    floatsOf(await session.run(paddedBatch(questions.slice(0, count), INPUT)), 'logits')[0]!;
  assert.ok(Math.abs((await firstOf(1)) - (await firstOf(5))) < 1e-5);
});

describe('fitting', () => {
  it('learns the decision and the kind, on questions it did not see', async () => {
    const probe = await fitProbe(examples(320), { shape, epochs: 20, seed: 1 });
    const unseen = examples(40);
    const scores = await scoreStates(
      probe,
      unseen.map(({ states }) => states),
    );
    const right = scores.filter(
      ({ answerability, kind }, i) => (answerability > 0.5 ? undefined : kind) === unseen[i]!.kind,
    );
    assert.ok(right.length >= 35, `${right.length} of 40`);
  });

  it('repeats for a seed, and goes on from a probe without changing it', async () => {
    const set = examples(40);
    const fit = (seed: number) => fitProbe(set, { shape, epochs: 2, seed });
    const start = await fit(1);
    const next = await fitProbe(set, { shape, epochs: 1, seed: 2, start });
    assert.deepEqual(start, await fit(1));
    assert.notDeepEqual(start, await fit(2));
    const moves = next.parameters['input.weight']!.values.map((value, i) =>
      Math.abs(value - start.parameters['input.weight']!.values[i]!),
    );
    assert.ok(Math.max(...moves) > 0 && Math.max(...moves) < 1e-3);
    await assert.rejects(
      fitProbe(set, { shape: { width: 128, blocks: 1 }, epochs: 1, seed: 1, start }),
      /another shape/,
    );
  });

  it('needs questions of both classes', () =>
    assert.rejects(fitProbe(examples(1), { shape, epochs: 1, seed: 1 }), /both answerable and unanswerable/));
});

it('fails, and gives no score, for states that are not numbers', async () => {
  const probe = await fitProbe(examples(2), { shape, epochs: 1, seed: 1 });
  const broken = { tokens: 1, values: new Float32Array(INPUT).fill(NaN) };
  await assert.rejects(scoreStates(probe, [broken]), /not a number/);
});
