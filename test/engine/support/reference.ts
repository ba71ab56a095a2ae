import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// A transformer in plain loops over unquantised weights. It shares no code with the engine, which it is there to check.

type Vector = Float64Array;
type Tensors = Map<string, () => Float32Array>;

export interface RopeScaling {
  rope_type: string;
  factor: number;
  original_max_position_embeddings?: number;
  low_freq_factor?: number;
  high_freq_factor?: number;
}

export interface Config {
  model_type: string;
  num_hidden_layers: number;
  hidden_size: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  head_dim?: number;
  rms_norm_eps: number;
  rope_theta: number;
  rope_scaling?: RopeScaling | null;
  tie_word_embeddings: boolean;
}

function decode(dtype: string, bytes: ArrayBuffer): Float32Array {
  if (dtype === 'F32') return new Float32Array(bytes);
  const halves = new Uint16Array(bytes);
  const words = new Uint32Array(halves.length);
  const values = new Float32Array(words.buffer);
  for (let i = 0; i < halves.length; i++) {
    const bits = halves[i]!;
    words[i] = dtype === 'BF16' ? bits << 16 : ((bits & 0x8000) << 16) | ((bits & 0x7fff) << 13);
    if (dtype === 'F16') values[i]! *= 2 ** (127 - 15);
  }
  return values;
}

function readTensors(paths: string[]): Tensors {
  const tensors: Tensors = new Map();
  for (const file of paths.map((path) => readFileSync(path))) {
    const start = 8 + file.readUInt32LE();
    const header: Record<string, { dtype: string; data_offsets: number[] }> = JSON.parse(
      file.toString('utf8', 8, start),
    );
    for (const [name, { dtype, data_offsets }] of Object.entries(header)) {
      tensors.set(name, () => decode(dtype, new Uint8Array(file.subarray(start).subarray(...data_offsets)).buffer));
    }
  }
  return tensors;
}

function times(matrix: Float32Array, x: Vector): Vector {
  const y = new Float64Array(matrix.length / x.length);
  for (let row = 0, at = 0; row < y.length; row++) {
    let even = 0;
    let odd = 0;
    for (let i = 0; i < x.length; i += 2, at += 2) {
      even += matrix[at]! * x[i]!;
      odd += matrix[at + 1]! * x[i + 1]!;
    }
    y[row] = even + odd;
  }
  return y;
}

const plus = (a: Vector, b: ArrayLike<number>) => a.map((value, i) => value + b[i]!);
const dot = (a: Vector, b: Vector) => a.reduce((sum, value, i) => sum + value * b[i]!, 0);

function logSoftmax(x: Vector): Vector {
  const top = x.reduce((a, b) => Math.max(a, b));
  const total = top + Math.log(x.reduce((sum, value) => sum + Math.exp(value - top), 0));
  return x.map((value) => value - total);
}

/** The size of the difference, as a share of the size of `expected`. */
export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  const wanted = Float64Array.from(expected);
  const difference = wanted.map((value, i) => value - actual[i]!);
  return Math.sqrt(dot(difference, difference) / dot(wanted, wanted));
}

export class Reference {
  private readonly config: Config;
  private readonly tensors: Tensors;
  private readonly headSize: number;

  constructor(folder: string, adapter?: string) {
    this.config = JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8'));
    this.headSize = this.config.head_dim ?? this.config.hidden_size / this.config.num_attention_heads;
    const shards = readdirSync(folder).filter((file) => file.endsWith('.safetensors'));
    this.tensors = readTensors([...shards.map((file) => join(folder, file)), ...(adapter ? [adapter] : [])]);
  }

  /** Every token's states after each layer. */
  run(ids: readonly number[]): Vector[][] {
    const width = this.config.hidden_size;
    const table = this.get('model.embed_tokens.weight');
    let states: Vector[] = ids.map((id) => Float64Array.from(table.subarray(id * width, (id + 1) * width)));
    return Array.from({ length: this.config.num_hidden_layers }, (_, layer) => {
      states = this.attention(layer, states).map((change, i) => plus(change, states[i]!));
      states = this.mlp(layer, states).map((change, i) => plus(change, states[i]!));
      return states;
    });
  }

  logProbabilities(lastStates: Vector[]): Vector[] {
    const head = this.get(this.config.tie_word_embeddings ? 'model.embed_tokens.weight' : 'lm_head.weight');
    return this.norm('model.norm', lastStates).map((x) => logSoftmax(times(head, x)));
  }

  private get(name: string): Float32Array {
    return this.tensors.get(name)!();
  }

  private norm(name: string, xs: Vector[]): Vector[] {
    const gain = this.get(`${name}.weight`);
    return xs.map((x) => {
      const size = Math.sqrt(dot(x, x) / x.length + this.config.rms_norm_eps);
      return x.map((value, i) => (value / size) * gain[i]!);
    });
  }

  /** Applies each named matrix, and the adapter's change to them, which it keeps under `stack`. */
  private project(layer: number, stack: string, names: string[], xs: Vector[]): Vector[][] {
    const [a, b] = ['a', 'b'].map((part) => this.tensors.get(`${layer}.${stack}.${part}`)?.());
    const changes = a && b && xs.map((x) => times(b, times(a, x)));
    let offset = 0;
    return names.map((name) => {
      const matrix = this.get(`model.layers.${layer}.${name}.weight`);
      const bias = this.tensors.get(`model.layers.${layer}.${name}.bias`)?.();
      let ys = xs.map((x) => times(matrix, x));
      if (bias) ys = ys.map((y) => plus(y, bias));
      if (changes) ys = ys.map((y, i) => plus(y, changes[i]!.subarray(offset)));
      offset += ys[0]!.length;
      return ys;
    });
  }

  private mlp(layer: number, states: Vector[]): Vector[] {
    const input = this.norm(`model.layers.${layer}.post_attention_layernorm`, states);
    const [gates, ups] = this.project(layer, 'up', ['mlp.gate_proj', 'mlp.up_proj'], input);
    const inner = gates!.map((gate, t) => gate.map((value, i) => (value / (1 + Math.exp(-value))) * ups![t]![i]!));
    return this.project(layer, 'down', ['mlp.down_proj'], inner)[0]!;
  }

  private attention(layer: number, states: Vector[]): Vector[] {
    const { num_attention_heads: heads, num_key_value_heads: keyHeads, model_type: type } = this.config;
    const size = this.headSize;
    const input = this.norm(`model.layers.${layer}.input_layernorm`, states);
    const [q, k, v] = this.project(layer, 'qkv', ['self_attn.q_proj', 'self_attn.k_proj', 'self_attn.v_proj'], input);
    const headOf = (xs: Vector[], head: number) => xs.map((x) => x.subarray(head * size, (head + 1) * size));
    const prepare = (xs: Vector[], norm: string) =>
      (type === 'qwen3' ? this.norm(`model.layers.${layer}.self_attn.${norm}`, xs) : xs).map((x, at) =>
        this.rotate(x, at),
      );

    const mixed = states.map(() => new Float64Array(heads * size));
    for (let head = 0; head < heads; head++) {
      const shared = Math.floor(head / (heads / keyHeads));
      const keys = prepare(headOf(k!, shared), 'k_norm');
      const values = headOf(v!, shared);
      prepare(headOf(q!, head), 'q_norm').forEach((query, t) => {
        const scores = Float64Array.from(keys.slice(0, t + 1), (key) => dot(query, key) / Math.sqrt(size));
        logSoftmax(scores).forEach((share, seen) => {
          for (let i = 0; i < size; i++) mixed[t]![head * size + i]! += Math.exp(share) * values[seen]![i]!;
        });
      });
    }
    return this.project(layer, 'o', ['self_attn.o_proj'], mixed)[0]!;
  }

  private rotate(x: Vector, position: number): Vector {
    const half = x.length / 2;
    const scaling = this.config.rope_scaling;
    const gain = scaling?.rope_type === 'yarn' ? 0.1 * Math.log(scaling.factor) + 1 : 1;
    return x.map((value, i) => {
      const angle = position * this.frequency(i % half);
      return gain * (value * Math.cos(angle) + (i < half ? -x[i + half]! : x[i - half]!) * Math.sin(angle));
    });
  }

  private frequency(pair: number): number {
    const { rope_theta: theta, rope_scaling: scaling } = this.config;
    const plain = 1 / theta ** ((2 * pair) / this.headSize);
    if (!scaling) return plain;
    const stretched = plain / scaling.factor;
    if (scaling.rope_type === 'linear') return stretched;
    const context = scaling.original_max_position_embeddings!;
    if (scaling.rope_type === 'llama3') {
      const wavelength = (2 * Math.PI) / plain;
      const [low, high] = [scaling.low_freq_factor!, scaling.high_freq_factor!];
      if (wavelength < context / high) return plain;
      if (wavelength > context / low) return stretched;
      const smooth = (context / wavelength - low) / (high - low);
      return (1 - smooth) * stretched + smooth * plain;
    }
    const [fast, slow] = [32, 1].map(
      (turns) => (this.headSize * Math.log(context / (turns * 2 * Math.PI))) / (2 * Math.log(theta)),
    );
    const [low, high] = [Math.max(Math.floor(fast!), 0), Math.ceil(slow!)];
    const share = Math.min(Math.max((pair - low) / (high - low), 0), 1);
    return share * stretched + (1 - share) * plain;
  }
}
