import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chooseLayer } from '../../src/cli/train/fitting.js';
import { parseConfig } from '../../src/config/config.js';
import { BUILT_IN_PROBE, checkProbeTarget } from '../../src/engine/gate/probe-folder.js';
import { startEngine } from '../../src/engine/start.js';
import { findStartingPoint } from '../../src/train/starting-point.js';
import { TINY_PROMPT, tinyModel } from '../engine/support/tiny-model.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';

process.env.ASKGATE_CACHE = scratchFolder();

const model = tinyModel();

// Users keep folders like these. Never write them again: a change that they do not survive needs a way to read them.
const stored = (name: string) => fileURLToPath(new URL(`stored-probes/0.1-${name}`, import.meta.url));

for (const name of ['adapter', 'chat']) {
  test(`a probe that release 0.1 stored still opens and decides: ${name}`, async (t) => {
    const engine = await startEngine({ model, probe: stored(name) });
    t.after(() => engine.close());
    const good = await engine.gate(TINY_PROMPT);
    const bad = await engine.gate({ ...TINY_PROMPT, question: 'Q: hello\nA:' });
    assert.ok(good.answerability > 0.85 && bad.answerability < 0.15, JSON.stringify([good, bad]));
    assert.equal(bad.kind, 'off_topic');
  });
}

test('a sweep takes the lowest of the layers that tell the labels apart equally well', async (t) => {
  const printed = t.mock.method(console, 'log', () => {});
  const exercises = Array.from({ length: 12 }, (_, n) => [
    { question: `pets ${n}` },
    { question: `HELLO ${n}`, kind: 'off_topic' as const },
  ]).flat();
  assert.equal(await chooseLayer(model, [1, 2], [{ schema: TINY_PROMPT.schema, exercises }]), 1);
  assert.deepEqual(
    printed.mock.calls.map((call) => call.arguments[0]),
    [1, 2].map((layer) => `Layer ${layer}: AUROC 100.0 on 6 questions.`),
  );
});

test('a probe goes to a new folder, an empty one or that of another probe, and nowhere else', () => {
  for (const folder of [path.join(scratchFolder(), 'a', 'b'), scratchFolder(), stored('chat')])
    checkProbeTarget(folder);

  const link = path.join(scratchFolder(), 'link');
  symlinkSync(BUILT_IN_PROBE, link);
  assert.throws(() => checkProbeTarget(link), /holds the built-in probe/);
  assert.throws(() => checkProbeTarget(scratchFolder({ 'notes.txt': '' })), /neither empty nor/);
  assert.throws(() => checkProbeTarget(scratchFolder({ 'manifest.json': '{"name": "app"}' })), /neither empty nor/);
  assert.throws(() => checkProbeTarget(path.join(scratchFile('file', ''), 'probe')), /not a directory/);
});

test('training starts from the probe in force, and without it where it cannot be used', async () => {
  const from = (settings: object) => findStartingPoint(parseConfig(settings), () => {});

  const own = await from({ model, gate: { probe: stored('adapter') } });
  assert.equal(own.current?.binding.adapter?.path, path.join(stored('adapter'), 'adapter.safetensors'));
  assert.deepEqual(await from({ model }), { layers: [1, 2], passedOver: undefined });

  const damaged = scratchFolder({ 'manifest.json': '{' });
  for (const [probe, reason] of [
    [damaged, /could not read/],
    [path.join(damaged, 'absent'), /no probe in/],
    [stored('chat'), /another model/],
  ] as const) {
    const { current, passedOver } = await from({ gate: { probe } });
    assert.equal(path.dirname(current!.binding.adapter!.path), BUILT_IN_PROBE);
    assert.match(passedOver!, reason);
  }
});
