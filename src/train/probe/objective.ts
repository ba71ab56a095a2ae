import { Tensor, type InferenceSession } from 'onnxruntime-node';
import type { TokenStates } from '../../engine/engine.js';
import { paddedBatch } from '../../engine/gate/scorer.js';
import { Trge, type Logits, type ParameterSource, type Probe, type ProbeShape } from '../../engine/gate/trge.js';
import { Graph, type Value } from '../../engine/onnx/graph.js';
import { floatsOf, openSession } from '../../engine/onnx/session.js';
import { REFUSAL_KINDS, type RefusalKind } from '../../prompt/prompt.js';
import { noise } from './noise.js';
import { RecordingLayers } from './recording-layers.js';

const LABEL_SMOOTHING = 0.1;
const INPUT_DROPOUT = 0.2;
/** Naming the reason matters less than the decision, which shares its layers. */
const KIND_LOSS_WEIGHT = 0.25;

export interface ProbeExample {
  readonly states: TokenStates;
  readonly answerable: boolean;
  /** Ignored for an answerable question. */
  readonly kind?: RefusalKind;
}

export interface Evaluation {
  /** The mean over the batch. */
  readonly loss: number;
  readonly gradients: Readonly<Record<string, Float32Array>>;
}

/** A probe's loss and its gradients, as one graph of the forward and the backward pass. */
export class Objective {
  private constructor(
    private readonly session: InferenceSession,
    private readonly shape: ProbeShape,
    readonly parameterDims: ReadonlyMap<string, readonly number[]>,
  ) {}

  static async open(shape: ProbeShape): Promise<Objective> {
    const graph = new Graph();
    const layers = new RecordingLayers(graph);
    const parameterDims = new Map<string, readonly number[]>();
    const parameter: ParameterSource = (name, dims) => {
      parameterDims.set(name, dims);
      return layers.learn(graph.input(name, dims));
    };
    const dropout = graph.input('dropout', ['rows', shape.input]);
    const logits = new Trge(layers, parameter, shape).logits(REFUSAL_KINDS.length, dropout);
    const gradients = layers.backward(addLoss(graph, logits));
    for (const name of parameterDims.keys()) graph.output(gradientName(name), gradients.get(name)!);
    return new Objective(await openSession(graph.serialise()), shape, parameterDims);
  }

  /** `seed` chooses the inputs to drop. */
  async evaluate(parameters: Probe['parameters'], batch: readonly ProbeExample[], seed: number): Promise<Evaluation> {
    const { input } = this.shape;
    const questions = batch.map(({ states }) => states);
    const { states, padding } = paddedBatch(questions, input);
    const weights = Object.entries(parameters).map(([name, { dims, values }]) => [name, new Tensor(values, dims)]);
    const results = await this.session.run({
      ...Object.fromEntries(weights),
      ...targetsOf(batch),
      states,
      padding,
      dropout: new Tensor(dropoutScales(states.size, seed), [states.size / input, input]),
    });
    const gradients = Object.keys(parameters).map((name) => [name, floatsOf(results, gradientName(name))]);
    return { loss: floatsOf(results, 'loss')[0]!, gradients: Object.fromEntries(gradients) };
  }

  close(): Promise<void> {
    return this.session.release();
  }
}

function gradientName(parameter: string): string {
  return `gradient of ${parameter}`;
}

/** Outputs the cross-entropy of both heads, and returns its gradient at their logits. */
function addLoss(graph: Graph, { answerable, kinds }: Logits): Map<Value, Value> {
  const target = graph.input('target', ['questions', 1]);
  const kindTarget = graph.input('kindTarget', ['questions', REFUSAL_KINDS.length]);
  const share = graph.input('share', [1]);
  const times = (a: Value, b: Value) => graph.op('Mul', [a, b]);
  const minus = (a: Value, b: Value) => graph.op('Sub', [a, b]);

  const decisionLoss = minus(graph.op('Softplus', [answerable]), times(answerable, target));
  const kindFit = times(graph.op('LogSoftmax', [kinds]), kindTarget);
  graph.output('loss', times(minus(graph.op('ReduceSum', [decisionLoss]), graph.op('ReduceSum', [kindFit])), share));

  const kindWeight = graph.op('ReduceSum', [kindTarget, graph.ints(1)]);
  return new Map([
    [answerable, times(minus(graph.op('Sigmoid', [answerable]), target), share)],
    [kinds, times(minus(times(graph.op('Softmax', [kinds]), kindWeight), kindTarget), share)],
  ]);
}

/** A question with no kind has a row of zeros, which leaves the second head alone. */
function targetsOf(batch: readonly ProbeExample[]): Record<string, Tensor> {
  const target = batch.map(({ answerable }) => (answerable ? 1 - LABEL_SMOOTHING / 2 : LABEL_SMOOTHING / 2));
  const kindTarget = batch.flatMap(({ answerable, kind }) =>
    REFUSAL_KINDS.map((each) => (!answerable && each === kind ? KIND_LOSS_WEIGHT : 0)),
  );
  return {
    target: new Tensor('float32', target, [batch.length, 1]),
    kindTarget: new Tensor('float32', kindTarget, [batch.length, REFUSAL_KINDS.length]),
    share: new Tensor('float32', [1 / batch.length]),
  };
}

function dropoutScales(count: number, seed: number): Float32Array {
  const scales = noise(count, seed);
  for (let i = 0; i < count; i++) scales[i] = scales[i]! < INPUT_DROPOUT ? 0 : 1 / (1 - INPUT_DROPOUT);
  return scales;
}
