import { isDeepStrictEqual } from 'node:util';
import type { TokenStates } from '../../engine/engine.js';
import { Scorer, type ProbeScore } from '../../engine/gate/scorer.js';
import { probeShapeSchema, type Parameter, type Probe, type ProbeShape } from '../../engine/gate/trge.js';
import { fromFloat16, toFloat16 } from '../../engine/model/floats.js';
import { elementCount } from '../../engine/model/safetensors.js';
import { REFUSAL_KINDS } from '../../prompt/prompt.js';
import { Random } from '../random.js';
import { AdamW } from './adamw.js';
import { noise } from './noise.js';
import { Objective, type ProbeExample } from './objective.js';

export type { ProbeExample } from './objective.js';

export const DEFAULT_SHAPE = { width: 256, blocks: 2 };
export const DEFAULT_LAYER = 18;

const BATCH_SIZE = 32;
/** Questions within about this many tokens of each other may share a batch. */
const LENGTH_JITTER = 6;
const LEARNING_RATE = 4e-4;
/** A fitted probe is adjusted more gently, so that it keeps what it knows. */
const ADJUSTING_RATE = 1e-4;
const WARM_UP_SHARE = 0.1;

export interface FitOptions {
  readonly shape: Omit<ProbeShape, 'input'>;
  readonly epochs: number;
  readonly seed: number;
  /** A probe of the same shape to go on from. It is not changed. */
  readonly start?: Probe;
  readonly onProgress?: (progress: { step: number; steps: number; loss: number }) => void;
}

/** The same examples and seed give the same probe. Its weights are rounded as saving would round them. */
export async function fitProbe(examples: readonly ProbeExample[], options: FitOptions): Promise<Probe> {
  const { epochs, start, onProgress } = options;
  const shape = shapeFor(examples, options);
  const random = new Random(`probe ${options.seed}`);
  const objective = await Objective.open(shape);
  try {
    const parameters = start ? rounded(start.parameters) : initialParameters(objective, random);
    const optimiser = new AdamW(parameters);
    const batches = Array.from({ length: epochs }, () => batchesOf(examples, random)).flat();
    for (const [index, batch] of batches.entries()) {
      const { loss, gradients } = await objective.evaluate(parameters, batch, random.next());
      if (!Number.isFinite(loss)) throw new Error('could not fit the probe: its loss is not a number');
      optimiser.step(gradients, (start ? ADJUSTING_RATE : LEARNING_RATE) * schedule((index + 0.5) / batches.length));
      onProgress?.({ step: index + 1, steps: batches.length, loss });
    }
    return { shape, kinds: REFUSAL_KINDS, parameters: rounded(parameters) };
  } finally {
    await objective.close();
  }
}

/** What the gate would say of each question. */
export async function scoreStates(probe: Probe, questions: readonly TokenStates[]): Promise<ProbeScore[]> {
  const scorer = await Scorer.open(probe);
  try {
    const scores: ProbeScore[] = [];
    for (const question of questions) scores.push(await scorer.score(question));
    return scores;
  } finally {
    await scorer.close();
  }
}

function shapeFor(examples: readonly ProbeExample[], { shape, start }: FitOptions): ProbeShape {
  if (new Set(examples.map(({ answerable }) => answerable)).size < 2) {
    throw new Error('cannot fit a probe without both answerable and unanswerable questions');
  }
  const { tokens, values } = examples[0]!.states;
  const wanted = probeShapeSchema.parse({ ...shape, input: values.length / tokens });
  if (start && !isDeepStrictEqual([start.shape, start.kinds], [wanted, REFUSAL_KINDS])) {
    throw new Error('cannot go on from a probe of another shape, or with other kinds of refusal');
  }
  return wanted;
}

export function initialParameters({ parameterDims }: Objective, random: Random): Probe['parameters'] {
  const parameters: Record<string, Parameter> = {};
  for (const [name, dims] of parameterDims) {
    const count = elementCount(dims);
    const reach = dims[0]! ** -0.5;
    const values = name.endsWith('.weight')
      ? noise(count, random.next()).map((draw) => (2 * draw - 1) * reach)
      : new Float32Array(count).fill(name.endsWith('.gain') ? 1 : 0);
    parameters[name] = { dims, values };
  }
  return parameters;
}

function rounded(parameters: Probe['parameters']): Probe['parameters'] {
  return Object.fromEntries(
    Object.entries(parameters).map(([name, { dims, values }]) => [
      name,
      { dims, values: fromFloat16(toFloat16(values)) },
    ]),
  );
}

/** One epoch, in batches of similar length, which need little padding. */
function batchesOf(examples: readonly ProbeExample[], random: Random): ProbeExample[][] {
  const byLength = examples
    .map((example) => ({ example, length: example.states.tokens + LENGTH_JITTER * random.next() }))
    .sort((a, b) => a.length - b.length)
    .map(({ example }) => example);
  const count = Math.ceil(examples.length / BATCH_SIZE);
  const edge = (batch: number) => Math.round((batch * examples.length) / count);
  const batches = Array.from({ length: count }, (_, batch) => byLength.slice(edge(batch), edge(batch + 1)));
  return random.shuffled(batches);
}

/** The share of the full learning rate: a straight warm-up, then half a cosine. */
function schedule(progress: number): number {
  if (progress < WARM_UP_SHARE) return progress / WARM_UP_SHARE;
  return (1 + Math.cos((Math.PI * (progress - WARM_UP_SHARE)) / (1 - WARM_UP_SHARE))) / 2;
}
