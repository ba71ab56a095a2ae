import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { cachePath, createOnce } from './cache.js';
import { setupError } from './files.js';
import type { OnProgress } from './progress.js';

const PROGRESS_STEP_BYTES = 2 ** 20;

export interface HubModel {
  readonly name: string;
  readonly revision: string;
}

export interface HubFile {
  readonly commit?: string;
  /** The hub states it for large files only. */
  readonly sha256?: string;
}

export function downloadFolder({ name, revision }: HubModel): string {
  return cachePath('downloads', name.replace('/', '--'), revision);
}

function urlOf({ name, revision }: HubModel, file: string): string {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  return `${endpoint}/${name}/resolve/${revision}/${encodeURIComponent(file)}`;
}

function request(url: string, options: RequestInit = {}): Promise<Response> {
  const token = process.env.HF_TOKEN;
  return fetch(url, { ...options, headers: token ? { authorization: `Bearer ${token}` } : {} });
}

function statusError({ status }: Response): Error {
  const hint = status === 401 || status === 403 ? '; check the name, and set HF_TOKEN if the model is gated' : '';
  return new Error(`the server answered with status ${status}${hint}`);
}

/** Undefined if the model has no such file. */
export async function describeFile(model: HubModel, file: string): Promise<HubFile | undefined> {
  const url = urlOf(model, file);
  try {
    // The hub's own headers are on the redirect, not on the reply of the storage that it points to.
    const response = await request(url, { method: 'HEAD', redirect: 'manual' });
    if (response.status === 404) return undefined;
    if (response.status >= 400) throw statusError(response);
    return {
      commit: response.headers.get('x-repo-commit')?.match(/^[0-9a-f]{40}$/)?.[0],
      sha256: (response.headers.get('x-linked-etag') ?? response.headers.get('etag'))?.match(/[0-9a-f]{64}/)?.[0],
    };
  } catch (error) {
    throw setupError(`could not reach ${url}`, error);
  }
}

/** Puts a file in the model's download folder, unless it is there. */
export function download(model: HubModel, file: string, sha256: string | undefined, report: OnProgress): Promise<void> {
  const url = urlOf(model, file);
  return createOnce(join(downloadFolder(model), file), async (path) => {
    try {
      const response = await request(url);
      if (!response.ok) throw statusError(response);
      const total = Number(response.headers.get('content-length'));
      const actual = await save(response, path, (done) => report({ phase: 'download', name: file, done, total }));
      if (sha256 && actual !== sha256) throw new Error(`its SHA-256 is ${actual}, not ${sha256}`);
    } catch (error) {
      throw setupError(`could not download ${url}`, error);
    }
  });
}

/** Returns the SHA-256 of what it wrote. */
async function save(response: Response, path: string, onBytes: (done: number) => void): Promise<string> {
  const hash = createHash('sha256');
  const output = await open(path, 'w');
  try {
    let done = 0;
    let reported = -Infinity;
    for await (const chunk of response.body ?? []) {
      hash.update(chunk);
      await output.appendFile(chunk);
      done += chunk.length;
      if (done - reported < PROGRESS_STEP_BYTES) continue;
      reported = done;
      onBytes(done);
    }
    await output.sync();
    onBytes(done);
  } finally {
    await output.close();
  }
  return hash.digest('hex');
}
