import { z } from 'zod';

const positive = z.number().positive();

const scalings = z.discriminatedUnion(
  'rope_type',
  [
    // Dynamic scaling starts past the length a model was trained on, which no prompt reaches.
    z.object({ rope_type: z.enum(['default', 'dynamic']) }),
    z.object({ rope_type: z.literal('linear'), factor: positive }),
    z.object({
      rope_type: z.literal('llama3'),
      factor: positive,
      low_freq_factor: positive,
      high_freq_factor: positive,
      original_max_position_embeddings: positive,
    }),
    z.object({
      rope_type: z.literal('yarn'),
      factor: positive,
      original_max_position_embeddings: positive,
      beta_fast: positive.default(32),
      beta_slow: positive.default(1),
      attention_factor: positive.nullish(),
    }),
  ],
  'only linear, dynamic, llama3 and yarn scaling are supported',
);

/** Older configs name the kind of scaling `type`. */
export const ropeScalingSchema = z
  .looseObject({})
  .transform((scaling): unknown => ({ ...scaling, rope_type: scaling.rope_type ?? scaling.type ?? 'default' }))
  .pipe(scalings);

export interface Rope {
  readonly theta: number;
  readonly scaling: z.infer<typeof scalings>;
}

/** The cosines and sines that rotate queries and keys: a row for each position, a column for each pair of a head. */
export function ropeTables(rope: Rope, headSize: number, positions: number): [cos: Float32Array, sin: Float32Array] {
  const pairs = headSize / 2;
  const frequencies = Array.from({ length: pairs }, (_, pair) => scaledFrequency(rope, pair, pairs));
  const { scaling } = rope;
  const gain = scaling.rope_type === 'yarn' ? (scaling.attention_factor ?? 1 + 0.1 * Math.log(scaling.factor)) : 1;
  const table = (wave: (angle: number) => number) =>
    new Float32Array(positions * pairs).map((_, i) => gain * wave(Math.floor(i / pairs) * frequencies[i % pairs]!));
  return [table(Math.cos), table(Math.sin)];
}

function scaledFrequency({ theta, scaling }: Rope, pair: number, pairs: number): number {
  const frequency = theta ** (-pair / pairs);
  const slowed = (share: number, factor: number) => frequency * (1 - share + share / factor);
  switch (scaling.rope_type) {
    case 'default':
    case 'dynamic':
      return frequency;
    case 'linear':
      return frequency / scaling.factor;
    case 'llama3': {
      const turns = (scaling.original_max_position_embeddings * frequency) / (2 * Math.PI);
      return slowed(1 - ramp(turns, scaling.low_freq_factor, scaling.high_freq_factor), scaling.factor);
    }
    case 'yarn': {
      const pairThatTurns = (turns: number) =>
        (pairs * Math.log(scaling.original_max_position_embeddings / (2 * Math.PI * turns))) / Math.log(theta);
      const first = Math.max(Math.floor(pairThatTurns(scaling.beta_fast)), 0);
      const last = Math.min(Math.ceil(pairThatTurns(scaling.beta_slow)), 2 * pairs - 1);
      return slowed(ramp(pair, first, last), scaling.factor);
    }
  }
}

/** Rises from 0 at `from` to 1 at `to`. */
function ramp(value: number, from: number, to: number): number {
  if (value <= from) return 0;
  return Math.min((value - from) / (to - from), 1);
}
