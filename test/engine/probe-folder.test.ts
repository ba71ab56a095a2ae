import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import {
  BUILT_IN_ADAPTER,
  readBinding,
  readManifest,
  readProbe,
  saveProbe,
} from '../../src/engine/gate/probe-folder.js';
import { fileSha256 } from '../../src/engine/model/files.js';
import { startEngine } from '../../src/engine/start.js';
import { scoreStates } from '../../src/train/probe/fit.js';
import { scratchFolder, TINY_PROMPT, tinyAdapter, tinyModel, tinyProbe } from './support/tiny-model.js';

process.env.ASKGATE_CACHE = scratchFolder();

const model = tinyModel();
let probe: string;

before(async () => {
  probe = await tinyProbe(model, tinyAdapter());
});

function copyWith(changes: object = {}): string {
  const folder = scratchFolder();
  cpSync(probe, folder, { recursive: true });
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify({ ...readManifest(probe), ...changes }));
  return folder;
}

it('gates with the scores that fitting saw', async () => {
  const engine = await startEngine({ model, probe });
  const { answerability, kind } = await engine.gate(TINY_PROMPT);
  const states = await engine.states(TINY_PROMPT.schema, [TINY_PROMPT.question]);
  await engine.close();
  assert.deepEqual(await scoreStates(await readProbe(probe), states), [{ answerability, kind }]);
});

it('keeps its own copy of the built-in adapter, which a later release may change', async () => {
  const manifest = readManifest(probe);
  const adapter = { path: BUILT_IN_ADAPTER, sha256: await fileSha256(BUILT_IN_ADAPTER) };
  const binding = { model: manifest.model, layer: manifest.layer, adapter };
  const folder = scratchFolder();
  await saveProbe(folder, { probe: await readProbe(probe), binding, calibration: manifest });
  assert.deepEqual(readdirSync(folder), ['adapter.safetensors', 'manifest.json', 'probe.safetensors']);
  const copy = { ...adapter, path: join(folder, 'adapter.safetensors') };
  assert.deepEqual(await readBinding(folder, readManifest(folder)), { ...binding, adapter: copy });
});

describe('the engine does not start', () => {
  const refuses = (folder: string, message: RegExp) =>
    assert.rejects(startEngine({ model, probe: folder }), { kind: 'setup', message });

  it('without a manifest', () => refuses(scratchFolder(), /could not read ".*manifest.json": ENOENT/));

  it('with another format', () => refuses(copyWith({ formatVersion: 2 }), /reads only version 1/));

  it('with another prompt', () => refuses(copyWith({ promptFormat: 'other' }), /fitted to prompt format "other"/));

  it('with a threshold that is no probability', () => refuses(copyWith({ threshold: 50 }), /threshold: /));

  it('with weights of another shape', () => {
    const stated = readManifest(probe).probe;
    return refuses(copyWith({ probe: { ...stated, shape: { ...stated.shape, blocks: 2 } } }), /do not fit its shape/);
  });

  it('with fewer blocks than the weights have', () => {
    const stated = readManifest(probe).probe;
    return refuses(copyWith({ probe: { ...stated, shape: { ...stated.shape, blocks: 0 } } }), /do not fit its shape/);
  });

  it('with changed weights', () => {
    const folder = copyWith();
    appendFileSync(join(folder, 'probe.safetensors'), 'x');
    return refuses(folder, /does not have the weights that its manifest names/);
  });

  it('with another adapter', () => {
    const folder = copyWith();
    cpSync(tinyAdapter('other'), join(folder, 'adapter.safetensors'));
    return refuses(folder, /adapter that is neither in its folder nor the built-in one/);
  });

  it('with another model', async () => {
    const message = /the probe was fitted to model/;
    await assert.rejects(startEngine({ model: tinyModel({ seed: 'other' }), probe }), { kind: 'setup', message });
    await assert.rejects(startEngine({ probe }), { kind: 'setup', message });
  });
});
