import { z } from 'zod';
import type { RefusalKind } from '../../prompt/prompt.js';
import type { Value } from '../onnx/graph.js';
import { NORM_EPSILON, type Layers } from './layers.js';

const HEAD_SIZE = 64;

export const probeShapeSchema = z.strictObject({
  /** The width of the model's states. */
  input: z.int().positive(),
  width: z.int().positive().multipleOf(HEAD_SIZE),
  blocks: z.int().nonnegative(),
});

export type ProbeShape = z.infer<typeof probeShapeSchema>;

export interface Parameter {
  readonly dims: readonly number[];
  readonly values: Float32Array;
}

export interface Probe {
  readonly shape: ProbeShape;
  /** The outputs of the second head, in order. */
  readonly kinds: readonly RefusalKind[];
  readonly parameters: Readonly<Record<string, Parameter>>;
}

/** Supplies a parameter: a constant when scoring, an input when training. Names end in `weight`, `gain` or `bias`. */
export type ParameterSource = (name: string, dims: readonly number[]) => Value;

export interface Logits {
  /** [question, 1] */
  readonly answerable: Value;
  /** [question, kind] */
  readonly kinds: Value;
}

/**
 * The Tri-Residual Gated Encoder of LatentRefusal (arXiv 2601.10398), on a padded batch of questions.
 * Each block adds attention, an MLP and a SwiGLU gate to its input. The mean over tokens feeds two linear heads.
 */
export class Trge {
  constructor(
    private readonly layers: Layers,
    private readonly parameter: ParameterSource,
    private readonly shape: ProbeShape,
  ) {}

  /** `dropout` scales the normalised input, value by value. */
  logits(kindCount: number, dropout?: Value): Logits {
    const { layers } = this;
    const { graph } = layers;
    const { input, width, blocks } = this.shape;
    const states = graph.input('states', ['questions', 'tokens', input]);
    const padding = graph.input('padding', ['questions', 1, 1, 'tokens']);
    const batchDims = graph.op('Shape', [states], { end: 2 });
    const batchOf = (...dims: number[]) => graph.op('Concat', [batchDims, graph.ints(...dims)], { axis: 0 });
    const byHead = batchOf(width / HEAD_SIZE, HEAD_SIZE);

    const ones = graph.constant(new Float32Array(input).fill(1));
    const normed = graph.op('LayerNormalization', [graph.reshape(states, -1, input), ones], NORM_EPSILON);
    let rows = this.linear('input', dropout ? layers.multiply(normed, dropout) : normed, input, width);
    for (let block = 0; block < blocks; block++) {
      rows = this.residual(`${block}.attention`, rows, (name, x) => this.attention(name, x, byHead, padding));
      rows = this.residual(`${block}.mlp`, rows, (name, x) => this.mlp(name, x));
      rows = this.residual(`${block}.swiglu`, rows, (name, x) => this.swiglu(name, x));
    }

    // The softmax of the padding gives each real token an equal share.
    const shares = graph.op('Softmax', [graph.reshape(padding, 0, 1, -1)]);
    const mean = layers.product(shares, layers.reshape(rows, batchOf(width)));
    const pooled = this.norm('pooled', this.asRows(mean));
    return {
      answerable: this.linear('answerable', pooled, width, 1),
      kinds: this.linear('kinds', pooled, width, kindCount),
    };
  }

  private residual(name: string, rows: Value, branch: (name: string, normed: Value) => Value): Value {
    return this.layers.add(rows, branch(name, this.norm(name, rows)));
  }

  private attention(name: string, rows: Value, byHead: Value, padding: Value): Value {
    const { layers } = this;
    const { width } = this.shape;
    const heads = (part: string, order: number[]) =>
      layers.transpose(layers.reshape(this.linear(`${name}.${part}`, rows, width, width), byHead), order);
    const scores = layers.product(heads('query', [0, 2, 1, 3]), heads('key', [0, 2, 3, 1]), HEAD_SIZE ** -0.5);
    const mixed = layers.product(layers.softmax(layers.add(scores, padding)), heads('value', [0, 2, 1, 3]));
    return this.linear(`${name}.out`, this.asRows(layers.transpose(mixed, [0, 2, 1, 3])), width, width);
  }

  private mlp(name: string, rows: Value): Value {
    const { width } = this.shape;
    const inner = 2 * width;
    return this.linear(`${name}.out`, this.layers.silu(this.linear(`${name}.up`, rows, width, inner)), inner, width);
  }

  private swiglu(name: string, rows: Value): Value {
    const { width } = this.shape;
    const inner = 1.5 * width;
    const gate = this.layers.silu(this.linear(`${name}.gate`, rows, width, inner));
    const gated = this.layers.multiply(gate, this.linear(`${name}.up`, rows, width, inner));
    return this.linear(`${name}.out`, gated, inner, width);
  }

  private linear(name: string, rows: Value, from: number, to: number): Value {
    return this.layers.linear(rows, this.parameter(`${name}.weight`, [from, to]), this.parameter(`${name}.bias`, [to]));
  }

  private norm(name: string, rows: Value): Value {
    const dims = [this.shape.width];
    return this.layers.norm(rows, this.parameter(`${name}.norm.gain`, dims), this.parameter(`${name}.norm.bias`, dims));
  }

  private asRows(value: Value): Value {
    return this.layers.reshape(value, this.layers.graph.ints(-1, this.shape.width));
  }
}
