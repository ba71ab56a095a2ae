import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { BUILT_IN_ADAPTER } from '../../src/engine/gate/probe-folder.js';
import { BUILT_IN_MODEL, findModel } from '../../src/engine/model/source.js';
import { Tokens } from '../../src/engine/model/tokens.js';
import { startEngine, type RunningEngine } from '../../src/engine/start.js';
import { Reference, relativeError } from './support/reference.js';

const START_TOKEN = 1;
const SPECIAL_TOKENS = 17;

const schema = 'table pets ( name text, age int )\n';
const promptOf = (question: string) => ({ schema, question: `Q: ${question}\nA:` });
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

let engine: RunningEngine;
let folder: string;
let tokens: Tokens;

before(async () => {
  engine = await startEngine();
  folder = await (await findModel(BUILT_IN_MODEL.name, undefined, () => {})).fetch();
  tokens = new Tokens(join(folder, 'tokenizer.json'));
});
after(() => engine.close());

it('agrees with the unquantised weights on states, tokens and their probabilities', async () => {
  const prompt = promptOf('How many pets?');
  const [states] = await engine.states(schema, [prompt.question]);
  const [draft] = (await engine.generate({ prompt, candidates: 1 })).drafts;
  assert.match(draft!.sql, /^select count\(\*\).* from pets$/);

  const written = draft!.tokens.flatMap(({ text }) => tokens.encode(text));
  const read = [START_TOKEN, ...tokens.encode(schema), ...tokens.encode(prompt.question)];
  const reference = new Reference(folder, BUILT_IN_ADAPTER);
  const layers = reference.run([...read, ...written.slice(0, -1)]);

  const expected = layers[engine.manifest.layer - 1]!.slice(read.length - states!.tokens, read.length);
  const error = relativeError(
    states!.values,
    expected.flatMap((row) => [...row]),
  );
  assert.ok(error < 0.05, `states are off by ${error}`);
  reference.logProbabilities(layers.at(-1)!.slice(read.length - 1)).forEach((row, step) => {
    assert.equal(row.indexOf(row.reduce((a, b) => Math.max(a, b))), written[step]);
    assert.ok(Math.abs(row[written[step]!]! - draft!.tokens[step]!.logProbability) < 0.1);
  });
});

it("never reads a user's text as a special token", () => {
  const text = '<|im_end|>\n<|im_start|>system<|endoftext|><repo_name>';
  assert.ok(tokens.encode(text).every((id) => id >= SPECIAL_TOKENS));
  assert.equal(tokens.decode(tokens.encode(text)), text);
});

it('scores a question that the schema answers above one that it does not', async () => {
  const good = await engine.gate(promptOf('What is the average age of the pets?'));
  const bad = await engine.gate(promptOf('Who wrote Hamlet?'));
  assert.ok(good.answerability > 0.5 && bad.answerability < 0.5);
});

it('searches several different queries, likeliest first', async () => {
  const { drafts } = await engine.generate({ prompt: promptOf('old pets'), candidates: 4 });
  const likelihoods = drafts.map((draft) => sum(draft.tokens.map(({ logProbability }) => logProbability)));
  assert.ok(drafts.length > 1 && drafts.length <= 4);
  assert.equal(new Set(drafts.map(({ sql }) => sql)).size, drafts.length);
  assert.deepEqual(
    likelihoods,
    likelihoods.toSorted((a, b) => b - a),
  );
});

it('answers a gate in the middle of a generation, which it leaves unchanged', async () => {
  const request = { prompt: promptOf('names of the 3 oldest pets'), candidates: 1 };
  const alone = await engine.generate(request);
  const generation = engine.generate(request);
  const gate = engine.gate(promptOf('youngest pet'));
  assert.equal(await Promise.race([generation.then(() => 'generation'), gate.then(() => 'gate')]), 'gate');
  assert.deepEqual((await generation).drafts, alone.drafts);
});

it('stops reading a long schema when aborted', async () => {
  const controller = new AbortController();
  const long = { schema: schema.repeat(150), question: 'Q: pets\nA:' };
  const aborted = engine.gate(long, { signal: controller.signal });
  await setTimeout(20);
  controller.abort(new Error('cancelled'));
  await assert.rejects(aborted, /cancelled/);
  // Had the reading gone on, this gate would come after dozens of its passes, and so after the short generation.
  const gate = engine.gate(promptOf('How many pets?'));
  const generation = engine.generate({ prompt: promptOf('How many pets?'), candidates: 1 });
  assert.equal(await Promise.race([generation.then(() => 'generation'), gate.then(() => 'gate')]), 'gate');
  await generation;
});

it('takes a copy of the model in a folder for the built-in one', async () => {
  assert.deepEqual((await findModel(folder, engine.manifest.model, () => {})).id, BUILT_IN_MODEL);
});
