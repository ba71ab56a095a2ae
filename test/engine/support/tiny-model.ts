import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { saveProbe } from '../../../src/engine/gate/probe-folder.js';
import { toFloat16 } from '../../../src/engine/model/floats.js';
import { elementCount, encodeSafetensors, type TensorData } from '../../../src/engine/model/safetensors.js';
import { startReader } from '../../../src/engine/start.js';
import { fitProbe } from '../../../src/train/probe/fit.js';
import { Random } from '../../../src/train/random.js';
import type { Config } from './reference.js';

export const TINY = { width: 64, mlpWidth: 96, layers: 3, layer: 2 };
export const TINY_PROMPT = { schema: 'table pets ( name text, age int )\n', question: 'Q: how many pets?\nA:' };

const SPECIALS = ['<|start|>', '<|end|>'];
const CHARACTERS = ['\n', ...Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i))];
const VOCABULARY = CHARACTERS.length + SPECIALS.length;

const root = mkdtempSync(join(tmpdir(), 'askgate-engine-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

export function scratchFolder(): string {
  return mkdtempSync(join(root, 'folder-'));
}

export interface TinyOptions {
  readonly config?: Partial<Config> & Record<string, unknown>;
  readonly dtype?: TensorData['dtype'];
  readonly shards?: number;
  /** The matrices that have one, such as `q_proj`. */
  readonly biases?: readonly string[];
  readonly seed?: string;
}

/** A folder laid out as on the hub, with random weights and a token for each ASCII character. */
export function tinyModel({
  config: overrides,
  dtype = 'BF16',
  shards = 1,
  biases = [],
  seed = '',
}: TinyOptions = {}): string {
  const folder = scratchFolder();
  const write = (file: string, value: unknown) => writeFileSync(join(folder, file), JSON.stringify(value));
  const config = {
    model_type: 'llama',
    num_hidden_layers: TINY.layers,
    hidden_size: TINY.width,
    intermediate_size: TINY.mlpWidth,
    num_attention_heads: 4,
    num_key_value_heads: 2,
    vocab_size: VOCABULARY,
    bos_token_id: CHARACTERS.length,
    rms_norm_eps: 1e-5,
    rope_theta: 1000,
    tie_word_embeddings: true,
    ...overrides,
  };
  write('config.json', config);
  write('tokenizer.json', {
    added_tokens: SPECIALS.map((content, i) => ({ id: CHARACTERS.length + i, content, special: true })),
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: { type: 'Fuse' },
    model: { type: 'BPE', vocab: Object.fromEntries(CHARACTERS.map((text, id) => [text, id])), merges: [] },
  });
  write('tokenizer_config.json', {
    eos_token: { content: '<|end|>' },
    chat_template: '{% for m in messages %}<|start|>{{ m.content }}{{ eos_token }}{% endfor %}<|start|>',
  });

  const tensors = Object.entries(randomTensors(shapesOf(config, biases), dtype, seed));
  const fileOf = (index: number) => (shards > 1 ? `model-${index % shards}.safetensors` : 'model.safetensors');
  for (let shard = 0; shard < shards; shard++) {
    const part = Object.fromEntries(tensors.filter((_, index) => index % shards === shard));
    writeFileSync(join(folder, fileOf(shard)), encodeSafetensors(part));
  }
  const weightMap = Object.fromEntries(tensors.map(([name], index) => [name, fileOf(index)]));
  if (shards > 1) write('model.safetensors.index.json', { weight_map: weightMap });
  return folder;
}

/** An adapter's file for the default tiny model. */
export function tinyAdapter(seed = ''): string {
  const { width, mlpWidth, layers } = TINY;
  const stacks = { qkv: [2 * width, width], o: [width, width], up: [2 * mlpWidth, width], down: [width, mlpWidth] };
  const shapes: Record<string, number[]> = {};
  for (let layer = 0; layer < layers; layer++) {
    for (const [name, [rows, columns]] of Object.entries(stacks)) {
      shapes[`${layer}.${name}.a`] = [2, columns!];
      shapes[`${layer}.${name}.b`] = [rows!, 2];
    }
  }
  const path = join(scratchFolder(), 'tuned.safetensors');
  writeFileSync(path, encodeSafetensors(randomTensors(shapes, 'F16', seed)));
  return path;
}

/** A probe's folder for a tiny model. */
export async function tinyProbe(model: string, adapter?: string): Promise<string> {
  const reader = await startReader({ model, adapter, layer: TINY.layer });
  const states = await reader.states(TINY_PROMPT.schema, [TINY_PROMPT.question, 'Q: hello\nA:']);
  await reader.close();
  const examples = states.map((each, i) => ({ states: each, answerable: i === 0 }));
  const probe = await fitProbe(examples, { shape: { width: 64, blocks: 1 }, epochs: 2, seed: 1 });
  const calibration = {
    threshold: 0.5,
    minConfidence: 0.25,
    scoreDeciles: [1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => n / 10),
  };
  const folder = scratchFolder();
  await saveProbe(folder, { probe, binding: reader.binding, calibration });
  return folder;
}

function shapesOf(config: Config, biases: readonly string[]): Record<string, number[]> {
  const { width, mlpWidth } = TINY;
  const head = config.head_dim ?? width / config.num_attention_heads;
  const queries = config.num_attention_heads * head;
  const keys = config.num_key_value_heads * head;
  const layerShapes = {
    input_layernorm: [width],
    post_attention_layernorm: [width],
    'self_attn.q_proj': [queries, width],
    'self_attn.k_proj': [keys, width],
    'self_attn.v_proj': [keys, width],
    'self_attn.o_proj': [width, queries],
    'mlp.gate_proj': [mlpWidth, width],
    'mlp.up_proj': [mlpWidth, width],
    'mlp.down_proj': [width, mlpWidth],
    ...(config.model_type === 'qwen3' && { 'self_attn.q_norm': [head], 'self_attn.k_norm': [head] }),
  };
  const shapes: Record<string, number[]> = {
    'model.embed_tokens.weight': [VOCABULARY, width],
    'model.norm.weight': [width],
  };
  if (!config.tie_word_embeddings) shapes['lm_head.weight'] = [VOCABULARY, width];
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    for (const [name, shape] of Object.entries(layerShapes)) {
      shapes[`model.layers.${layer}.${name}.weight`] = shape;
      if (biases.some((matrix) => name.endsWith(matrix))) shapes[`model.layers.${layer}.${name}.bias`] = [shape[0]!];
    }
  }
  return shapes;
}

function randomTensors(
  shapes: Record<string, number[]>,
  dtype: TensorData['dtype'],
  seed: string,
): Record<string, TensorData> {
  const random = new Random(seed);
  const tensors: Record<string, TensorData> = {};
  for (const [name, shape] of Object.entries(shapes)) {
    const centre = name.endsWith('norm.weight') ? 1 : 0;
    const spread = name.endsWith('.b') || shape.length === 1 ? 1 : 3.5 / Math.sqrt(shape[1]!);
    const values = new Float32Array(elementCount(shape)).map(() => centre + (random.next() - 0.5) * spread);
    const upperHalves = Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16);
    tensors[name] = { dtype, shape, data: { F32: values, F16: toFloat16(values), BF16: upperHalves }[dtype] };
  }
  return tensors;
}
