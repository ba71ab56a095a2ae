import type { Attributes, Graph, Value } from '../onnx/graph.js';

export const NORM_EPSILON = { epsilon: { float: 1e-5 } };

/** The operations that a probe is made of. Training extends each with its gradient. */
export class Layers {
  constructor(readonly graph: Graph) {}

  /** Of rows. */
  linear(input: Value, weights: Value, bias: Value): Value {
    return this.graph.op('Gemm', [input, weights, bias]);
  }

  /** Of batches of matrices. */
  product(a: Value, b: Value, scale = 1): Value {
    return this.fusedProduct(a, b, scale, {});
  }

  /** `b` has the shape of `a`, or is not learnt. */
  add(a: Value, b: Value): Value {
    return this.graph.op('Add', [a, b]);
  }

  multiply(a: Value, b: Value): Value {
    return this.graph.op('Mul', [a, b]);
  }

  silu(input: Value): Value {
    return this.graph.op('QuickGelu', [input], { alpha: { float: 1 } });
  }

  softmax(input: Value): Value {
    return this.graph.op('Softmax', [input]);
  }

  norm(input: Value, gain: Value, bias: Value): Value {
    return this.graph.op('LayerNormalization', [input, gain, bias], NORM_EPSILON);
  }

  reshape(input: Value, shape: Value): Value {
    return this.graph.op('Reshape', [input, shape]);
  }

  transpose(input: Value, order: readonly number[]): Value {
    return this.graph.op('Transpose', [input], { perm: order });
  }

  protected fusedProduct(a: Value, b: Value, scale: number, attributes: Attributes): Value {
    return this.graph.op('FusedMatMul', [a, b], { alpha: { float: scale }, ...attributes });
  }
}
