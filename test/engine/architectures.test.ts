import assert from 'node:assert/strict';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { languageOf } from '../../src/engine/decode/language.js';
import { readArchitecture } from '../../src/engine/model/architecture.js';
import { buildModel } from '../../src/engine/model/build.js';
import { Model } from '../../src/engine/model/model.js';
import { ropeTables } from '../../src/engine/model/rope.js';
import { Reference, relativeError } from './support/reference.js';
import { scratchFolder, TINY, TINY_PROMPT, tinyAdapter, tinyModel, type TinyOptions } from './support/tiny-model.js';

const { signal } = new AbortController();
/** Rounding to int8 moves these states by up to 4%. Leaving out the RoPE scaling moves them by 50%. */
const TOLERANCE = 0.08;

// Both parts are longer than one pass.
const prompt = { schema: TINY_PROMPT.schema.repeat(2), question: `Q: ${'which pets are the oldest? '.repeat(2)}\nA:` };

async function open(source: string, adapter?: string, layer = TINY.layer): Promise<Model> {
  const folder = join(scratchFolder(), 'build');
  await buildModel(folder, { source, adapter, layer, onLayer() {} });
  return Model.open(folder);
}

async function assertMatchesReference(source: string, adapter?: string) {
  const model = await open(source, adapter);
  const { frame, tokens } = model;
  const schema = [...frame.opening, ...tokens.encode(prompt.schema)];
  const written = tokens.encode('sel');
  const reference = new Reference(source, adapter);
  const layers = reference.run([...schema, ...tokens.encode(prompt.question), ...frame.closing, ...written]);

  const { values } = await model.read(prompt, signal);
  const states = layers[TINY.layer - 1]!.slice(schema.length, -written.length).flatMap((row) => [...row]);
  assert.equal(values.length, states.length);
  assert.ok(relativeError(values, states) < TOLERANCE, `states are off by ${relativeError(values, states)}`);

  const continuation = await model.continue(prompt, signal);
  const branches = [await continuation.begin(20)];
  for (const id of written)
    branches.push(...(await continuation.extend([{ path: branches.at(-1)!.path, ids: [id] }], 20)));
  const expected = reference.logProbabilities(layers.at(-1)!.slice(-branches.length));
  branches.forEach(({ next }, step) => {
    const miss = Math.max(...next.map(({ id, logProbability }) => Math.abs(logProbability - expected[step]![id]!)));
    assert.ok(miss < 0.3, `a log-probability is off by ${miss}`);
  });
}

describe('the int8 model matches a plain implementation', () => {
  const context = { original_max_position_embeddings: 256 };
  const llama3 = { rope_type: 'llama3', factor: 8, low_freq_factor: 1, high_freq_factor: 4, ...context };
  const models: Record<string, TinyOptions> = {
    'Llama with a tied head, in bfloat16': {},
    'Llama with no shared keys and biases everywhere': { config: { num_key_value_heads: 4 }, biases: ['_proj'] },
    'Llama with linear RoPE scaling': { config: { rope_scaling: { rope_type: 'linear', factor: 4 } } },
    'Llama 3 with its RoPE scaling and own head, in shards': {
      config: { rope_scaling: llama3, tie_word_embeddings: false },
      shards: 3,
    },
    'Qwen2 with YaRN, in float16': {
      config: { model_type: 'qwen2', rope_scaling: { rope_type: 'yarn', factor: 4, ...context } },
      biases: ['q_proj', 'k_proj', 'v_proj'],
      dtype: 'F16',
    },
    'Qwen3 with heads wider than the model, in float32': {
      config: { model_type: 'qwen3', head_dim: 32, num_attention_heads: 6 },
      dtype: 'F32',
    },
  };
  for (const [name, options] of Object.entries(models)) it(name, () => assertMatchesReference(tinyModel(options)));

  it('with an adapter merged in', () => assertMatchesReference(tinyModel(), tinyAdapter()));
});

it('reads RoPE settings as old and new configs spell them', () => {
  const ropeOf = (config: Record<string, unknown>) => readArchitecture(join(tinyModel({ config }), 'config.json')).rope;
  const old = ropeOf({ rope_theta: 500, rope_scaling: { type: 'linear', factor: 2 } });
  assert.deepEqual(old, { theta: 500, scaling: { rope_type: 'linear', factor: 2 } });
  const { theta, scaling } = ropeOf({ rope_parameters: { rope_theta: 500, rope_type: 'linear', factor: 2 } });
  assert.deepEqual(ropeTables({ theta, scaling }, 8, 4), ropeTables(old, 8, 4));
});

it('gives a branch the same next tokens alone as beside others', async () => {
  const model = await open(tinyModel());
  const lastOf = async (...rounds: number[][]) => {
    const continuation = await model.continue(prompt, signal);
    let branch = await continuation.begin(5);
    for (const ids of rounds) {
      const { path } = branch;
      const steps = ids.map((id) => ({ path, ids: [id] }));
      branch = (await continuation.extend(steps, 5)).at(-1)!;
    }
    return branch.next.map(({ logProbability }) => logProbability);
  };
  assert.ok(relativeError(await lastOf([7, 8, 40], [9, 41]), await lastOf([40], [41])) < 1e-3);
});

it('gives a line of tokens the same next tokens in one pass as in several, after rows were dropped', async () => {
  const model = await open(tinyModel());
  const lastOf = async (...passes: { ids: number[]; kept: number }[]) => {
    const continuation = await model.continue(prompt, signal);
    let branch = await continuation.begin(5);
    for (const { ids, kept } of passes) {
      continuation.keepOnly(branch.path);
      branch = (await continuation.extend([{ path: branch.path, ids }], 5))[kept - 1]!;
    }
    return branch.next.map(({ logProbability }) => logProbability);
  };
  const guessed = await lastOf({ ids: [40, 41, 7, 8], kept: 2 }, { ids: [42, 9], kept: 1 });
  const plain = await lastOf(...[40, 41, 42].map((id) => ({ ids: [id], kept: 1 })));
  assert.ok(relativeError(guessed, plain) < 1e-3);
});

it('neither guesses nor restricts the SQL of a model with no adapter', async () => {
  assert.equal(languageOf(await open(tinyModel()))(prompt).dialect, undefined);
  assert.ok(languageOf(await open(tinyModel(), tinyAdapter()))(prompt).dialect);
});

it('puts the chat template around the prompt of a model with no adapter', async () => {
  const { frame, tokens } = await open(tinyModel());
  assert.match(tokens.decode(frame.opening), /^<\|start\|>Answer the question/);
  assert.equal(tokens.decode(frame.closing), '<|end|><|start|>```sql\n');
  assert.equal(frame.closing.length, 2 + '```sql\n'.length);
  assert.deepEqual(frame.stops, ['```', '<|end|>']);
});

describe('a model that cannot run is turned down', () => {
  const configs: [TinyOptions['config'], RegExp][] = [
    [{ model_type: 'gpt2' }, /models of type "gpt2" are not supported, only llama, qwen2, qwen3/],
    [{ rope_scaling: { rope_type: 'longrope', factor: 2 } }, /only linear, dynamic, llama3 and yarn/],
    [{ use_sliding_window: true }, /sliding windows are not supported/],
    [{ quantization_config: { bits: 4 } }, /quantised weights are not supported/],
    [{ intermediate_size: 128 }, /tensor "model.layers.0.mlp.gate_proj.weight" .* has shape \[96,64\], not \[128,64\]/],
  ];
  for (const [config, message] of configs) {
    it(JSON.stringify(config), () => assert.rejects(open(tinyModel({ config })), { kind: 'setup', message }));
  }

  it('with its weights cut short', async () => {
    const folder = tinyModel();
    truncateSync(join(folder, 'model.safetensors'), 50_000);
    await assert.rejects(open(folder), { kind: 'setup', message: /model.safetensors": tensor .* is cut short/ });
  });

  it('with no chat template', async () => {
    const folder = tinyModel();
    writeFileSync(join(folder, 'tokenizer_config.json'), '{}');
    await assert.rejects(open(folder), { kind: 'setup', message: /has no chat template/ });
  });

  it("with another model's adapter", async () => {
    const model = tinyModel({ config: { num_key_value_heads: 4 } });
    await assert.rejects(open(model, tinyAdapter()), { kind: 'setup', message: /tensor "0.qkv.b" of adapter/ });
  });

  it('with a layer that leaves nothing above it', () =>
    assert.rejects(open(tinyModel(), undefined, TINY.layers), { message: /layer must be from 1 to 2/ }));
});
