import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/config.js';
import { EngineError } from '../engine/engine.js';
import { BUILT_IN_PROBE, openProbe, type StoredProbe } from '../engine/gate/probe-folder.js';
import { readArchitecture } from '../engine/model/architecture.js';
import { MODEL_FILES } from '../engine/model/checkpoint.js';
import type { OnProgress } from '../engine/model/progress.js';
import { BUILT_IN_MODEL, findModel } from '../engine/model/source.js';

export interface StartingPoint {
  /** The probe to go on from. There is none for a model that has never had one. */
  readonly current?: StoredProbe;
  /** The layers that the new probe might read. */
  readonly layers: readonly number[];
  /** Why the probe that the config names is not the one to go on from. */
  readonly passedOver?: string;
}

/** Shares of a model's depth. */
const SWEPT_DEPTHS = [0.45, 0.6, 0.75];

async function isFor({ manifest }: StoredProbe, model: string, onProgress: OnProgress): Promise<boolean> {
  if (manifest.model.revision && manifest.model.name === model) return true;
  return manifest.model.sha256 === (await findModel(model, undefined, onProgress)).id.sha256;
}

/** The probe in the folder, or else why it cannot be used. Training is the remedy, so that must not stop it. */
async function configuredProbe(folder: string, model: string, onProgress: OnProgress): Promise<StoredProbe | string> {
  if (!existsSync(folder)) return `there is no probe in "${folder}" yet`;
  const stored = await openProbe(folder).catch((error: unknown) => {
    if (error instanceof EngineError) return error.message.replace(/; fit it again.*/, '');
    throw error;
  });
  if (typeof stored === 'string' || (await isFor(stored, model, onProgress))) return stored;
  return `the probe in "${folder}" was fitted to another model`;
}

async function layersToSweep(model: string, onProgress: OnProgress): Promise<number[]> {
  const folder = await (await findModel(model, undefined, onProgress)).fetch();
  const { layers } = readArchitecture(join(folder, MODEL_FILES.config));
  return [...new Set(SWEPT_DEPTHS.map((depth) => Math.max(1, Math.floor(depth * layers))))];
}

/** The config's probe if it suits the model, or else the built-in one if that does. */
export async function findStartingPoint(config: Config, onProgress: OnProgress): Promise<StartingPoint> {
  const { model = BUILT_IN_MODEL.name, gate } = config;
  const configured = gate.probe === undefined ? undefined : await configuredProbe(gate.probe, model, onProgress);
  if (typeof configured === 'object') return { current: configured, layers: [configured.manifest.layer] };
  const builtIn = await openProbe(BUILT_IN_PROBE);
  return (await isFor(builtIn, model, onProgress))
    ? { current: builtIn, layers: [builtIn.manifest.layer], passedOver: configured }
    : { layers: await layersToSweep(model, onProgress), passedOver: configured };
}
