import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, before, it } from 'node:test';
import { MAX_PROMPT_TOKENS, MAX_WAITING_JOBS } from '../../src/engine/limits.js';
import { startEngine, type EngineOptions, type RunningEngine } from '../../src/engine/start.js';
import { scratchFolder, TINY_PROMPT, tinyAdapter, tinyModel, tinyProbe } from './support/tiny-model.js';

process.env.ASKGATE_CACHE = scratchFolder();

let options: EngineOptions;
let engine: RunningEngine;

before(async () => {
  const model = tinyModel();
  options = { model, probe: await tinyProbe(model, tinyAdapter()) };
  engine = await startEngine(options);
});
after(() => engine.close());

it('fails the running job when the process dies, and gives the same scores from a new one', async () => {
  const { answerability } = await engine.gate(TINY_PROMPT);
  const { pid } = engine;
  const running = engine.gate({ ...TINY_PROMPT, schema: 'x'.repeat(1900) });
  const waiting = engine.gate(TINY_PROMPT);
  process.kill(pid!, 'SIGKILL');
  await assert.rejects(running, { kind: 'crashed', message: 'the model process was ended by SIGKILL' });
  assert.equal((await waiting).answerability, answerability);
  assert.notEqual(engine.pid, pid);
});

it('outlives a Ctrl-C, so that its parent can finish', async () => {
  const { pid } = engine;
  process.kill(pid!, 'SIGINT');
  await engine.gate(TINY_PROMPT);
  assert.equal(engine.pid, pid);
});

it('generates from a prompt of exactly the limit, and turns down a longer one', async () => {
  const ofLength = (tokens: number) => ({ schema: 'x'.repeat(tokens - 3), question: 'Q:' });
  await engine.generate({ prompt: ofLength(MAX_PROMPT_TOKENS), candidates: 2 });
  await assert.rejects(engine.gate(ofLength(MAX_PROMPT_TOKENS + 1)), {
    kind: 'prompt_too_long',
    message: 'the prompt has 2047 tokens of schema and 2 of question, and the model reads at most 2048 tokens',
  });
  await assert.rejects(engine.gate(ofLength(1e6)), { kind: 'prompt_too_long', message: /characters/ });
});

it('gives the same states when two jobs share the reading of a schema', async () => {
  const schema = 'table shared ( id int )\n'.repeat(12);
  const prompt = { ...TINY_PROMPT, schema };
  const [shared] = await Promise.all([engine.gate(prompt), engine.generate({ prompt, candidates: 1 })]);
  const fresh = await startEngine(options);
  const alone = await fresh.gate(prompt).finally(() => fresh.close());
  assert.equal(shared.answerability, alone.answerability);
});

it('is busy once the queue is full, and not after', async () => {
  const accepted = Array.from({ length: 1 + MAX_WAITING_JOBS }, () => engine.gate(TINY_PROMPT));
  await assert.rejects(engine.gate(TINY_PROMPT), { kind: 'busy' });
  await Promise.all(accepted);
  await engine.gate(TINY_PROMPT);
});

it('does not start again after it is closed', async () => {
  const closed = await startEngine(options);
  await closed.close();
  await assert.rejects(closed.gate(TINY_PROMPT), { kind: 'crashed', message: /shut down/ });
  assert.throws(() => process.kill(closed.pid!, 0), { code: 'ESRCH' });
});

it('exits when its parent is killed', async () => {
  const start = new URL('../../src/engine/start.ts', import.meta.url);
  const script = `import { startEngine } from '${start}'; await startEngine(${JSON.stringify(options)}); console.log();`;
  const parent = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script]);
  await once(parent.stdout, 'data');
  parent.kill('SIGKILL');
  // The model's process shares the parent's stderr, which closes only when both are gone.
  assert.deepEqual(await once(parent, 'close', { signal: AbortSignal.timeout(20_000) }), [null, 'SIGKILL']);
});

it('names a bad thread count', async (t) => {
  const { env } = process;
  t.after(() => (process.env = env));
  process.env = { ...env, ASKGATE_THREADS: 'many' };
  await assert.rejects(startEngine(options), { kind: 'setup', message: /^ASKGATE_THREADS must be/ });
});
