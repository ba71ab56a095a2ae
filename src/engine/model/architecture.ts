import { z } from 'zod';
import { EngineError } from '../engine.js';
import { readJson } from './files.js';
import { ropeScalingSchema, type Rope } from './rope.js';

export interface Architecture {
  readonly layers: number;
  readonly width: number;
  readonly mlpWidth: number;
  readonly heads: number;
  readonly keyHeads: number;
  readonly headSize: number;
  readonly vocabulary: number;
  readonly normEpsilon: number;
  /** The output head is the embedding table. */
  readonly tiedHead: boolean;
  /** Queries and keys are normalised head by head. */
  readonly headNorms: boolean;
  readonly rope: Rope;
}

const MODEL_TYPES = ['llama', 'qwen2', 'qwen3'];

const count = z.int().positive();

const configSchema = z.object({
  num_hidden_layers: count,
  hidden_size: count,
  intermediate_size: count,
  num_attention_heads: count,
  num_key_value_heads: count.nullish(),
  head_dim: count.nullish(),
  vocab_size: count,
  rms_norm_eps: z.number().positive().default(1e-6),
  tie_word_embeddings: z.boolean().default(false),
  rope_theta: z.number().positive().default(10_000),
  rope_scaling: ropeScalingSchema.nullish(),
  // Newer configs hold the base and the scaling together.
  rope_parameters: z.object({ rope_theta: z.number().positive() }).and(ropeScalingSchema).nullish(),
  hidden_act: z.literal('silu', 'only "silu" is supported').optional(),
  partial_rotary_factor: z.literal(1, 'partial rotation is not supported').nullish(),
  use_sliding_window: z.literal(false, 'sliding windows are not supported').nullish(),
  quantization_config: z.null('quantised weights are not supported').optional(),
});

/** Reads a model's `config.json`. */
export function readArchitecture(path: string): Architecture {
  const { model_type: type } = readJson(path, z.object({ model_type: z.string() }));
  if (!MODEL_TYPES.includes(type)) {
    throw new EngineError('setup', `models of type "${type}" are not supported, only ${MODEL_TYPES.join(', ')}`);
  }
  const config = readJson(path, configSchema);
  return {
    layers: config.num_hidden_layers,
    width: config.hidden_size,
    mlpWidth: config.intermediate_size,
    heads: config.num_attention_heads,
    keyHeads: config.num_key_value_heads ?? config.num_attention_heads,
    headSize: config.head_dim ?? config.hidden_size / config.num_attention_heads,
    vocabulary: config.vocab_size,
    normEpsilon: config.rms_norm_eps,
    tiedHead: config.tie_word_embeddings,
    headNorms: type === 'qwen3',
    rope: {
      theta: config.rope_parameters?.rope_theta ?? config.rope_theta,
      scaling: config.rope_parameters ?? config.rope_scaling ?? { rope_type: 'default' },
    },
  };
}
