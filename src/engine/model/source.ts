import { existsSync, statSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { EngineError } from '../engine.js';
import { readArchitecture } from './architecture.js';
import { cachePath, createOnce } from './cache.js';
import { fileSha256, sha256 } from './files.js';
import { describeFile, download, downloadFolder, type HubModel } from './hub.js';
import { MODEL_FILES, weightFiles } from './checkpoint.js';
import type { OnProgress } from './progress.js';

export const modelIdSchema = z.strictObject({
  name: z.string(),
  /** The hub's commit. A folder has none. */
  revision: z.hash('sha1').optional(),
  /** Of the model's files, so that a copy in a folder counts as the same model. */
  sha256: z.hash('sha256'),
});

export type ModelId = z.infer<typeof modelIdSchema>;

export interface ModelSource {
  readonly id: ModelId;
  /** The folder that holds its files, after downloading any that are missing. */
  fetch(): Promise<string>;
}

type FileHashes = Record<string, string>;

const BUILT_IN: HubModel = {
  name: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  revision: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
};

const BUILT_IN_FILES: FileHashes = {
  [MODEL_FILES.config]: '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a',
  [MODEL_FILES.tokenizer]: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
  [MODEL_FILES.tokenizerConfig]: '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
  [MODEL_FILES.weights]: '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
};

export const BUILT_IN_MODEL: ModelId = { ...BUILT_IN, sha256: digestOf(BUILT_IN_FILES) };

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Finds the model that a folder's path or a hub name stands for. With `expected`, it must be that model. */
export async function findModel(
  model: string,
  expected: ModelId | undefined,
  report: OnProgress,
): Promise<ModelSource> {
  const source = await sourceOf(model, expected, report);
  if (expected && source.id.sha256 !== expected.sha256) throw wrongModel(model, expected);
  return source;
}

async function sourceOf(model: string, expected: ModelId | undefined, report: OnProgress): Promise<ModelSource> {
  if (existsSync(model)) return folderSource(resolve(model), { name: basename(resolve(model)) });
  if (model === BUILT_IN.name) return { id: BUILT_IN_MODEL, fetch: () => fetchBuiltIn(report) };
  if (!HUB_NAME.test(model)) {
    throw new EngineError('setup', `model "${model}" is neither a folder nor a hub name such as "Qwen/Qwen3-8B"`);
  }
  // Saves downloading gigabytes that would then be turned down.
  if (expected?.revision && expected.name !== model) throw wrongModel(model, expected);
  const hubModel = { name: model, revision: expected?.revision ?? (await latestRevision(model)) };
  const folder = downloadFolder(hubModel);
  await createOnce(join(folder, 'complete'), async (marker) => {
    await fetchFromHub(hubModel, report);
    await writeFile(marker, '');
  });
  return folderSource(folder, hubModel);
}

function wrongModel(model: string, expected: ModelId): EngineError {
  const remedy = 'set "model" to match, or fit a probe with "askgate train"';
  return new EngineError(
    'setup',
    `the probe was fitted to model "${expected.name}", and the files of "${model}" differ; ${remedy}`,
  );
}

async function fetchBuiltIn(report: OnProgress): Promise<string> {
  for (const [file, hash] of Object.entries(BUILT_IN_FILES)) await download(BUILT_IN, file, hash, report);
  return downloadFolder(BUILT_IN);
}

async function latestRevision(name: string): Promise<string> {
  const config = await describeFile({ name, revision: 'main' }, MODEL_FILES.config);
  if (!config?.commit) throw new EngineError('setup', `model "${name}" is neither a folder nor on the hub`);
  return config.commit;
}

async function fetchFromHub(model: HubModel, report: OnProgress): Promise<void> {
  const folder = downloadFolder(model);
  const fetchFile = async (file: string, { optional = false } = {}) => {
    const described = await describeFile(model, file);
    if (described) await download(model, file, described.sha256, report);
    else if (!optional) throw new EngineError('setup', `model "${model.name}" has no file "${file}"`);
  };
  await fetchFile(MODEL_FILES.config);
  // Turns down an architecture that cannot run before its weights are downloaded.
  readArchitecture(join(folder, MODEL_FILES.config));
  await fetchFile(MODEL_FILES.weightIndex, { optional: true });
  await fetchFile(MODEL_FILES.chatTemplate, { optional: true });
  for (const file of [MODEL_FILES.tokenizer, MODEL_FILES.tokenizerConfig, ...weightFiles(folder)]) {
    await fetchFile(file);
  }
}

async function folderSource(folder: string, origin: Omit<ModelId, 'sha256'>): Promise<ModelSource> {
  const files = [MODEL_FILES.config, MODEL_FILES.tokenizer, MODEL_FILES.tokenizerConfig, ...weightFiles(folder)];
  if (existsSync(join(folder, MODEL_FILES.chatTemplate))) files.push(MODEL_FILES.chatTemplate);
  const hashes: FileHashes = {};
  for (const file of files) hashes[file] = await rememberedSha256(join(folder, file));
  const digest = digestOf(hashes);
  const id = digest === BUILT_IN_MODEL.sha256 ? BUILT_IN_MODEL : { ...origin, sha256: digest };
  return { id, fetch: async () => folder };
}

/** Reads a file through only once for as long as it is unchanged. */
async function rememberedSha256(path: string): Promise<string> {
  const status = statSync(path, { throwIfNoEntry: false });
  if (!status) throw new EngineError('setup', `model file "${path}" does not exist`);
  const note = cachePath('hashes', sha256(JSON.stringify([path, status.size, status.mtimeMs])));
  await createOnce(note, async (draft) => writeFile(draft, await fileSha256(path), { flush: true }));
  return readFile(note, 'utf8');
}

function digestOf(hashes: FileHashes): string {
  return sha256(JSON.stringify(Object.entries(hashes).sort()));
}
