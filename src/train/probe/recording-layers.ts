import { Layers, NORM_EPSILON } from '../../engine/gate/layers.js';
import type { Value } from '../../engine/onnx/graph.js';

/** Turns the gradient of an operation's result into that of one input. */
type Rule = (gradient: Value) => Value;

/** Layers that note each operation, so that the backward pass can be added to the same graph. */
export class RecordingLayers extends Layers {
  private readonly tape: { result: Value; input: Value; rule: Rule }[] = [];
  /** The parameters, and all that is computed from them. Nothing else needs a gradient. */
  private readonly learnt = new Set<Value>();
  /** For the backward pass, whose operations are not recorded. */
  private readonly plain = new Layers(this.graph);

  learn(parameter: Value): Value {
    this.learnt.add(parameter);
    return parameter;
  }

  /** The gradient of every learnt value, from those of the outputs. */
  backward(outputs: ReadonlyMap<Value, Value>): Map<Value, Value> {
    const gradients = new Map(outputs);
    for (const { result, input, rule } of this.tape.toReversed()) {
      const share = rule(gradients.get(result)!);
      const earlier = gradients.get(input);
      gradients.set(input, earlier ? this.plain.add(earlier, share) : share);
    }
    return gradients;
  }

  override linear(input: Value, weights: Value, bias: Value): Value {
    return this.record(super.linear(input, weights, bias), [
      ...this.productRules(input, weights, 1),
      [bias, (gradient) => this.sumRows(gradient)],
    ]);
  }

  override product(a: Value, b: Value, scale = 1): Value {
    return this.record(super.product(a, b, scale), this.productRules(a, b, scale));
  }

  override add(a: Value, b: Value): Value {
    return this.record(super.add(a, b), [
      [a, (gradient) => gradient],
      [b, (gradient) => gradient],
    ]);
  }

  override multiply(a: Value, b: Value): Value {
    return this.record(super.multiply(a, b), [
      [a, (gradient) => this.plain.multiply(gradient, b)],
      [b, (gradient) => this.plain.multiply(gradient, a)],
    ]);
  }

  override silu(input: Value): Value {
    const { plain } = this;
    const result = super.silu(input);
    const rule: Rule = (gradient) => {
      const sigmoid = this.graph.op('Sigmoid', [input]);
      return plain.multiply(gradient, plain.add(sigmoid, this.subtract(result, plain.multiply(result, sigmoid))));
    };
    return this.record(result, [[input, rule]]);
  }

  override softmax(input: Value): Value {
    const { plain } = this;
    const result = super.softmax(input);
    const rule: Rule = (gradient) =>
      plain.multiply(result, this.subtract(gradient, this.alongRows('ReduceSum', plain.multiply(gradient, result))));
    return this.record(result, [[input, rule]]);
  }

  override norm(input: Value, gain: Value, bias: Value): Value {
    const { plain } = this;
    const [result, mean, inverseDeviation] = this.graph.multiOp(
      'LayerNormalization',
      [input, gain, bias],
      NORM_EPSILON,
      3,
    );
    const normed = plain.multiply(this.subtract(input, mean!), inverseDeviation!);
    const inputRule: Rule = (gradient) => {
      const scaled = plain.multiply(gradient, gain);
      const centred = this.subtract(scaled, this.alongRows('ReduceMean', scaled));
      const along = plain.multiply(normed, this.alongRows('ReduceMean', plain.multiply(scaled, normed)));
      return plain.multiply(this.subtract(centred, along), inverseDeviation!);
    };
    return this.record(result!, [
      [input, inputRule],
      [gain, (gradient) => this.sumRows(plain.multiply(gradient, normed))],
      [bias, (gradient) => this.sumRows(gradient)],
    ]);
  }

  override reshape(input: Value, shape: Value): Value {
    const rule: Rule = (gradient) => this.plain.reshape(gradient, this.graph.op('Shape', [input]));
    return this.record(super.reshape(input, shape), [[input, rule]]);
  }

  override transpose(input: Value, order: readonly number[]): Value {
    const inverse = order.map((_, axis) => order.indexOf(axis));
    return this.record(super.transpose(input, order), [[input, (gradient) => this.plain.transpose(gradient, inverse)]]);
  }

  private record(result: Value, rules: [input: Value, rule: Rule][]): Value {
    for (const [input, rule] of rules.filter(([input]) => this.learnt.has(input))) {
      this.tape.push({ result, input, rule });
      this.learnt.add(result);
    }
    return result;
  }

  private productRules(a: Value, b: Value, scale: number): [Value, Rule][] {
    return [
      [a, (gradient) => this.fusedProduct(gradient, b, scale, { transB: 1 })],
      [b, (gradient) => this.fusedProduct(a, gradient, scale, { transA: 1 })],
    ];
  }

  private subtract(a: Value, b: Value): Value {
    return this.graph.op('Sub', [a, b]);
  }

  private alongRows(reduction: 'ReduceSum' | 'ReduceMean', value: Value): Value {
    return this.graph.op(reduction, [value, this.graph.ints(-1)]);
  }

  private sumRows(value: Value): Value {
    return this.graph.op('ReduceSum', [value, this.graph.ints(0)], { keepdims: 0 });
  }
}
