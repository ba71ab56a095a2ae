import { MAX_PROMPT_TOKENS, MAX_SQL_TOKENS } from '../limits.js';
import type { Graph, Value } from '../onnx/graph.js';
import type { Architecture } from './architecture.js';
import { ropeTables } from './rope.js';
import type { LayerWeights, Linear } from './weights.js';

/**
 * Writes the graph of a run of layers. Its tokens attend to the schema's keys and values, which it only reads,
 * and to the tail: the tokens since the schema, under a mask. It returns the keys and values of the new tokens alone.
 *
 * A "slot" is one layer's keys or its values. The tail is laid out [token, slot and key head, value],
 * so that it is one input, and adding a token is appending a row.
 */
export class StageGraph {
  private hidden: Value;
  private readonly tailSlots: Value[];
  private readonly newSlots: Value[] = [];
  private readonly rotation: Value[];
  private readonly mask: Value;
  private readonly spans: Value;

  constructor(
    private readonly graph: Graph,
    private readonly architecture: Architecture,
    layers: number,
  ) {
    const { width, keyHeads, headSize, rope } = architecture;
    const positions = MAX_PROMPT_TOKENS + MAX_SQL_TOKENS;
    const tables = ropeTables(rope, headSize, positions).map((table) =>
      graph.constant(table, [positions, headSize / 2]),
    );
    const tail = graph.input('tail', ['tail', 2 * layers * keyHeads, headSize]);
    this.hidden = graph.input('hidden', [1, 'tokens', width]);
    this.tailSlots = graph.split(tail, 1, new Array<number>(2 * layers).fill(keyHeads));
    this.rotation = [graph.input('positions', [1, 'tokens'], 'int64'), ...tables];
    this.mask = graph.input('mask', ['queries', 'tailAndTokens']);
    this.spans = graph.input('spans', [2], 'int64');
  }

  addLayer(weights: LayerWeights): void {
    const { graph } = this;
    const attended = this.attention(this.norm(this.hidden, weights.attentionNorm), weights);
    this.hidden = graph.op('Add', [this.hidden, attended]);
    this.hidden = graph.op('Add', [this.hidden, this.mlp(this.norm(this.hidden, weights.mlpNorm), weights)]);
  }

  /** Ends the lower stage. */
  outputStates(): void {
    this.outputNewSlots();
    this.graph.output('states', this.hidden);
  }

  /** Ends the upper stage with the likeliest next tokens after the wanted rows, so that no logits are copied out. */
  outputNextTokens(norm: Float32Array, head: Linear): void {
    const { graph } = this;
    this.outputNewSlots();
    const wanted = graph.op('Gather', [this.hidden, graph.input('wanted', ['wanted'], 'int64')], { axis: 1 });
    const all = graph.op('LogSoftmax', [this.linear(this.norm(wanted, norm), head)]);
    const [logProbabilities, ids] = graph.multiOp('TopK', [all, graph.input('choices', [1], 'int64')], {}, 2);
    graph.output('logProbabilities', logProbabilities!);
    graph.output('ids', ids!);
  }

  private outputNewSlots(): void {
    this.graph.output('added', this.graph.op('Concat', this.newSlots, { axis: 1 }));
  }

  private attention(input: Value, weights: LayerWeights): Value {
    const { graph } = this;
    const { heads, keyHeads, headSize } = this.architecture;
    const sizes = [heads, keyHeads, keyHeads].map((count) => count * headSize);
    const [q, k, v] = graph.split(this.linear(input, weights.qkv), 2, sizes);
    const byKeyHead = (value: Value) => graph.reshape(value, -1, keyHeads, headSize);
    const queries = byKeyHead(this.rotate(q!, heads, weights.queryNorm));
    const keys = this.addSlot(byKeyHead(this.rotate(k!, keyHeads, weights.keyNorm)));
    const values = this.addSlot(byKeyHead(v!));

    const scoring = { transBatchA: 1, transB: 1, alpha: { float: headSize ** -0.5 } };
    const schemaScores = graph.op('FusedMatMul', [queries, keys.schema], scoring);
    const unmasked = graph.op('FusedMatMul', [queries, keys.tail], { ...scoring, transBatchB: 1 });
    const tailScores = graph.op('Add', [unmasked, this.mask]);
    const shares = graph.op('Softmax', [graph.op('Concat', [schemaScores, tailScores], { axis: 2 })]);
    const [schemaShares, tailShares] = graph.multiOp('Split', [shares, this.spans], { axis: 2 }, 2);
    const mixed = graph.op('Add', [
      graph.op('MatMul', [schemaShares!, values.schema]),
      graph.op('FusedMatMul', [tailShares!, values.tail], { transBatchB: 1 }),
    ]);
    return this.linear(graph.op('Transpose', [mixed], { perm: [1, 0, 2] }), weights.attentionOut);
  }

  private addSlot(added: Value): { schema: Value; tail: Value } {
    const { keyHeads, headSize } = this.architecture;
    const slot = this.newSlots.push(added) - 1;
    return {
      schema: this.graph.input(`schema${slot}`, [keyHeads, 'schema', headSize]),
      tail: this.graph.op('Concat', [this.tailSlots[slot]!, added], { axis: 0 }),
    };
  }

  private rotate(input: Value, heads: number, headNorm?: Float32Array): Value {
    const { graph } = this;
    const { headSize } = this.architecture;
    const normed = headNorm
      ? graph.reshape(this.norm(graph.reshape(input, -1, headSize), headNorm), 1, -1, heads * headSize)
      : input;
    return graph.op('RotaryEmbedding', [normed, ...this.rotation], { num_heads: heads });
  }

  private mlp(input: Value, weights: LayerWeights): Value {
    const { graph } = this;
    const { mlpWidth } = this.architecture;
    const [gate, up] = graph.split(this.linear(input, weights.gateAndUp), 2, [mlpWidth, mlpWidth]);
    const silu = graph.op('QuickGelu', [gate!], { alpha: { float: 1 } });
    return this.linear(graph.op('Mul', [silu, up!]), weights.down);
  }

  private norm(input: Value, scale: Float32Array): Value {
    const attributes = { axis: -1, epsilon: { float: this.architecture.normEpsilon } };
    return this.graph.op('SimplifiedLayerNormalization', [input, this.graph.constant(scale)], attributes);
  }

  private linear(input: Value, { matrix, bias }: Linear): Value {
    const product = matrix.multiply(this.graph, input);
    return bias ? this.graph.op('Add', [product, this.graph.constant(bias)]) : product;
  }
}
