import { resolve } from 'node:path';
import type { Engine } from './engine.js';
import { BUILT_IN_PROBE, openProbe, type Binding, type Manifest } from './gate/probe-folder.js';
import type { Probe } from './gate/trge.js';
import { GRAPH_VERSION } from './model/built.js';
import { cachePath, createOnce } from './model/cache.js';
import { fileSha256, sha256 } from './model/files.js';
import type { OnProgress } from './model/progress.js';
import { BUILT_IN_MODEL, findModel, type ModelId, type ModelSource } from './model/source.js';
import { Child } from './process/child.js';
import type { BuildJobs } from './process/messages.js';
import { ModelProcess } from './process/model-process.js';

export type { Progress } from './model/progress.js';

interface ModelOptions {
  /** A hub name or a folder. Default: the built-in model. */
  readonly model?: string;
  readonly onProgress?: OnProgress;
}

export interface EngineOptions extends ModelOptions {
  /** A probe's folder. Default: the built-in probe. */
  readonly probe?: string;
}

export interface ReaderOptions extends ModelOptions {
  /** The adapter's file. Without one the model reads prompts inside its chat template. */
  readonly adapter?: string;
  readonly layer: number;
  /** Holds a hub model at the revision that a probe was fitted to. */
  readonly expected?: ModelId;
}

/** A model with no probe yet. */
export interface Reader extends Omit<Engine, 'gate'> {
  /** For `saveProbe`. */
  readonly binding: Binding;
  /** Of the model's process, which changes with a restart. */
  readonly pid: number | undefined;
}

export interface RunningEngine extends Engine, Reader {
  readonly manifest: Manifest;
}

/** Starts the model that a probe was fitted to, downloading and building it if this is the first time. */
export async function startEngine(options: EngineOptions = {}): Promise<RunningEngine> {
  const { manifest, probe, binding } = await openProbe(options.probe ?? BUILT_IN_PROBE);
  const source = await find(options, manifest.model);
  return Object.assign(await launch(source, binding, probe, options), { manifest, binding });
}

/** Starts a model for its states, to fit a probe to. */
export async function startReader(options: ReaderOptions): Promise<Reader> {
  const path = options.adapter && resolve(options.adapter);
  const adapter = path ? { path, sha256: await fileSha256(path) } : undefined;
  const source = await find(options, options.expected);
  const binding = { model: source.id, adapter, layer: options.layer };
  return Object.assign(await launch(source, binding, undefined, options), { binding });
}

function find({ model = BUILT_IN_MODEL.name, onProgress }: ModelOptions, expected?: ModelId): Promise<ModelSource> {
  return findModel(model, expected, (progress) => onProgress?.(progress));
}

async function launch(source: ModelSource, binding: Binding, probe: Probe | undefined, { onProgress }: ModelOptions) {
  const { model, adapter, layer } = binding;
  const key = sha256(JSON.stringify([model.sha256, adapter?.sha256, layer, GRAPH_VERSION]));
  const build = cachePath('builds', key.slice(0, 24));
  await createOnce(build, async (folder) => {
    const request = { folder, name: model.name, source: await source.fetch(), adapter: adapter?.path, layer };
    const builder = new Child<BuildJobs>('build-main');
    await builder.call('build', request, { onProgress }).finally(() => builder.stop());
  });
  const engine = new ModelProcess({ build, probe });
  await engine.ready();
  return engine;
}
