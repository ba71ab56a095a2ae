import type { Adapter } from './adapter.js';
import type { Architecture } from './architecture.js';
import type { Checkpoint } from './checkpoint.js';
import { concatFloats } from './floats.js';
import { QuantisedMatrix } from './quantise.js';
import type { StoredTensor } from './safetensors.js';

export interface Linear {
  readonly matrix: QuantisedMatrix;
  readonly bias?: Float32Array;
}

export interface LayerWeights {
  readonly attentionNorm: Float32Array;
  readonly qkv: Linear;
  readonly queryNorm?: Float32Array;
  readonly keyNorm?: Float32Array;
  readonly attentionOut: Linear;
  readonly mlpNorm: Float32Array;
  readonly gateAndUp: Linear;
  readonly down: Linear;
}

interface FloatLinear {
  readonly values: Float32Array;
  readonly columns: number;
  readonly bias?: Float32Array;
}

const HEAD_ROWS_AT_ONCE = 4096;

/** A checkpoint's weights in the form that the graphs use: fused, with the adapter merged, and quantised. */
export class Weights {
  constructor(
    readonly architecture: Architecture,
    private readonly checkpoint: Checkpoint,
    private readonly adapter?: Adapter,
  ) {}

  embeddings(): StoredTensor {
    return this.checkpoint.get('model.embed_tokens.weight', [this.architecture.vocabulary, this.architecture.width]);
  }

  async layer(index: number): Promise<LayerWeights> {
    const { width, mlpWidth, heads, keyHeads, headSize, headNorms } = this.architecture;
    const norm = (name: string, size: number) =>
      this.checkpoint.get(`model.layers.${index}.${name}.weight`, [size]).rows();
    const qkv = await this.fuse(index, 'qkv', width, {
      'self_attn.q_proj': heads * headSize,
      'self_attn.k_proj': keyHeads * headSize,
      'self_attn.v_proj': keyHeads * headSize,
    });
    const out = await this.fuse(index, 'o', heads * headSize, { 'self_attn.o_proj': width });
    this.interleaveHeads(qkv.values, headSize * width);
    if (qkv.bias) this.interleaveHeads(qkv.bias, headSize);
    for (let row = 0; row < width; row++) this.interleaveHeads(out.values.subarray(row * out.columns), headSize);
    return {
      attentionNorm: norm('input_layernorm', width),
      qkv: quantise(qkv),
      queryNorm: headNorms ? norm('self_attn.q_norm', headSize) : undefined,
      keyNorm: headNorms ? norm('self_attn.k_norm', headSize) : undefined,
      attentionOut: quantise(out),
      mlpNorm: norm('post_attention_layernorm', width),
      gateAndUp: quantise(await this.fuse(index, 'up', width, { 'mlp.gate_proj': mlpWidth, 'mlp.up_proj': mlpWidth })),
      down: quantise(await this.fuse(index, 'down', mlpWidth, { 'mlp.down_proj': width })),
    };
  }

  finalNorm(): Float32Array {
    return this.checkpoint.get('model.norm.weight', [this.architecture.width]).rows();
  }

  head(): Linear {
    const { vocabulary, width, tiedHead } = this.architecture;
    const tensor = tiedHead ? this.embeddings() : this.checkpoint.get('lm_head.weight', [vocabulary, width]);
    const matrix = new QuantisedMatrix(vocabulary, width);
    for (let row = 0; row < vocabulary; row += HEAD_ROWS_AT_ONCE) {
      matrix.setRows(row, tensor.rows(row, Math.min(HEAD_ROWS_AT_ONCE, vocabulary - row)));
    }
    return { matrix };
  }

  /** Stacks the matrices that read the same input. `name` is the adapter's name for the stack. */
  private async fuse(
    layer: number,
    name: string,
    columns: number,
    rowsOf: Record<string, number>,
  ): Promise<FloatLinear> {
    const parts = Object.entries(rowsOf).map(([part, rows]) => ({ path: `model.layers.${layer}.${part}`, rows }));
    const stacked = concatFloats(
      parts.map(({ path, rows }) => this.checkpoint.get(`${path}.weight`, [rows, columns]).rows()),
    );
    const values = (await this.adapter?.merge(`${layer}.${name}`, stacked, columns)) ?? stacked;
    if (!parts.some(({ path }) => this.checkpoint.find(`${path}.bias`))) return { values, columns };
    const bias = concatFloats(parts.map(({ path, rows }) => this.checkpoint.get(`${path}.bias`, [rows]).rows()));
    return { values, columns, bias };
  }

  /**
   * A checkpoint keeps together the query heads that share a key head. Dealt out in turn instead,
   * queries have the same layout as keys, and attention needs no transposing to pair them.
   */
  private interleaveHeads(values: Float32Array, valuesPerHead: number): void {
    const { heads, keyHeads } = this.architecture;
    const group = heads / keyHeads;
    const original = values.slice(0, heads * valuesPerHead);
    for (let head = 0; head < heads; head++) {
      const place = (head % group) * keyHeads + Math.floor(head / group);
      values.set(original.subarray(head * valuesPerHead, (head + 1) * valuesPerHead), place * valuesPerHead);
    }
  }
}

function quantise({ values, columns, bias }: FloatLinear): Linear {
  return { matrix: new QuantisedMatrix(values.length / columns, columns).setRows(0, values), bias };
}
