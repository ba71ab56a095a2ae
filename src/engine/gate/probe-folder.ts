import { randomUUID } from 'node:crypto';
import { accessSync, constants, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { PROMPT_FORMAT, REFUSAL_KINDS } from '../../prompt/prompt.js';
import { EngineError } from '../engine.js';
import { fileSha256, readJson, setupError, sha256 } from '../model/files.js';
import { toFloat16 } from '../model/floats.js';
import { encodeSafetensors, SafetensorsFile } from '../model/safetensors.js';
import { modelIdSchema, type ModelId } from '../model/source.js';
import { probeShapeSchema, type Probe } from './trge.js';

const FORMAT_VERSION = 1;
const MANIFEST_FILE = 'manifest.json';
const WEIGHTS_FILE = 'probe.safetensors';
const ADAPTER_FILE = 'adapter.safetensors';

export const BUILT_IN_PROBE = fileURLToPath(new URL('../../../probes', import.meta.url));
export const BUILT_IN_ADAPTER = join(BUILT_IN_PROBE, ADAPTER_FILE);

const probability = z.number().min(0).max(1);

const calibrationSchema = z.object({
  threshold: probability,
  minConfidence: probability,
  /** The 10th to the 90th percentile of the answerability seen at calibration. */
  scoreDeciles: z.array(probability),
});

const manifestSchema = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION, `this version of askgate reads only version ${FORMAT_VERSION}`),
  model: modelIdSchema,
  adapter: z.strictObject({ file: z.string().regex(/^\w[\w.-]*$/), sha256: z.hash('sha256') }).optional(),
  layer: z.int().positive(),
  promptFormat: z.string(),
  probe: z.strictObject({
    shape: probeShapeSchema,
    kinds: z.array(z.enum(REFUSAL_KINDS)).min(1),
    sha256: z.hash('sha256'),
  }),
  ...calibrationSchema.shape,
});

export type Calibration = z.infer<typeof calibrationSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

/** Whose states a probe reads. */
export interface Binding {
  readonly model: ModelId;
  readonly adapter?: { readonly path: string; readonly sha256: string };
  readonly layer: number;
}

export interface StoredProbe {
  readonly manifest: Manifest;
  readonly probe: Probe;
  readonly binding: Binding;
}

/** Reads a probe's folder, and checks its files against its manifest. */
export async function openProbe(folder: string): Promise<StoredProbe> {
  const manifest = readManifest(folder);
  const [probe, binding] = await Promise.all([readProbe(folder, manifest), readBinding(folder, manifest)]);
  return { manifest, probe, binding };
}

export function readManifest(folder: string = BUILT_IN_PROBE): Manifest {
  const manifest = readJson(join(folder, MANIFEST_FILE), manifestSchema);
  if (manifest.promptFormat !== PROMPT_FORMAT) {
    throw mismatch(folder, `was fitted to prompt format "${manifest.promptFormat}", not "${PROMPT_FORMAT}"`);
  }
  return manifest;
}

export async function readProbe(folder = BUILT_IN_PROBE, manifest = readManifest(folder)): Promise<Probe> {
  const path = join(folder, WEIGHTS_FILE);
  const { shape, kinds, sha256: expected } = manifest.probe;
  if ((await fileSha256(path)) !== expected)
    throw mismatch(folder, 'does not have the weights that its manifest names');
  const file = new SafetensorsFile(path);
  const parameters = [...file.tensors].map(([name, tensor]) => [name, { dims: tensor.shape, values: tensor.rows() }]);
  file.close();
  return { shape, kinds, parameters: Object.fromEntries(parameters) };
}

/** The adapter is the folder's own, or the built-in one if that has the right hash. */
export async function readBinding(folder: string, { model, adapter, layer }: Manifest): Promise<Binding> {
  if (!adapter) return { model, layer };
  const path = await findAdapter(resolve(folder, adapter.file), adapter.sha256);
  if (!path) throw mismatch(folder, 'was fitted with an adapter that is neither in its folder nor the built-in one');
  return { model, adapter: { path, sha256: adapter.sha256 }, layer };
}

/** Throws unless `saveProbe` could write there, and would replace nothing but a user's probe. */
export function checkProbeTarget(folder: string): void {
  try {
    let nearest = resolve(folder);
    while (!existsSync(nearest)) nearest = dirname(nearest);
    const entries = readdirSync(nearest);
    accessSync(nearest, constants.W_OK);
    if (!existsSync(folder) || entries.length === 0) return;
    if (realpathSync(folder) === realpathSync(BUILT_IN_PROBE)) throw new Error('it holds the built-in probe');
    if (!holdsProbe(folder)) throw new Error('it is neither empty nor the folder of a probe');
  } catch (error) {
    throw setupError(`cannot write a probe to "${folder}"`, error);
  }
}

/** Of any version, and whole or not: a damaged probe is one to replace. */
function holdsProbe(folder: string): boolean {
  const path = join(folder, MANIFEST_FILE);
  return existsSync(path) && /"promptFormat"\s*:/.test(readFileSync(path, 'utf8'));
}

/** The folder gets its own copy of the adapter, so that it still opens when a release changes the built-in one. */
export async function saveProbe(
  folder: string,
  { probe, binding, calibration }: { probe: Probe; binding: Binding; calibration: Calibration },
): Promise<Manifest> {
  const { model, adapter, layer } = binding;
  const halves = Object.entries(probe.parameters).map(([name, { dims, values }]) => [
    name,
    { dtype: 'F16', shape: dims, data: toFloat16(values) },
  ]);
  const weights = encodeSafetensors(Object.fromEntries(halves));
  const manifest = manifestSchema.parse({
    formatVersion: FORMAT_VERSION,
    model,
    ...(adapter && { adapter: { file: ADAPTER_FILE, sha256: adapter.sha256 } }),
    layer,
    promptFormat: PROMPT_FORMAT,
    probe: { shape: probe.shape, kinds: probe.kinds, sha256: sha256(weights) },
    ...calibrationSchema.parse(calibration),
  });
  await mkdir(folder, { recursive: true });
  if (adapter) await replaceFile(join(folder, ADAPTER_FILE), await readFile(adapter.path));
  await replaceFile(join(folder, WEIGHTS_FILE), weights);
  await writeManifest(folder, manifest);
  return manifest;
}

export function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  return replaceFile(join(folder, MANIFEST_FILE), `${JSON.stringify(manifestSchema.parse(manifest), null, 2)}\n`);
}

async function findAdapter(own: string, hash: string): Promise<string | undefined> {
  for (const path of [own, BUILT_IN_ADAPTER]) {
    if (existsSync(path) && (await fileSha256(path)) === hash) return path;
  }
  return undefined;
}

async function replaceFile(path: string, data: string | Uint8Array): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, data, { flush: true });
  await rename(draft, path);
}

function mismatch(folder: string, fault: string): EngineError {
  return new EngineError('setup', `the probe in "${folder}" ${fault}; fit it again with "askgate train"`);
}
