import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { after, before, beforeEach, it } from 'node:test';
import { cachePath } from '../../src/engine/model/cache.js';
import { sha256 } from '../../src/engine/model/files.js';
import { startEngine, startReader, type Progress } from '../../src/engine/start.js';
import { scratchFolder, TINY, tinyModel, tinyProbe } from './support/tiny-model.js';

const NAME = 'test/tiny';
const COMMIT = 'c'.repeat(40);
const tiny = tinyModel({ shards: 2 });

let served: string;
let fault: 'cut' | 'altered' | 'gated' | undefined;
let requests: IncomingMessage[];

const hub = createServer((request, response) => {
  requests.push(request);
  const path = join(served, basename(request.url!));
  if (fault === 'gated') return response.writeHead(401).end();
  if (!existsSync(path)) return response.writeHead(404).end();
  const body = readFileSync(path);
  const isWeights = path.endsWith('.safetensors');
  if (isWeights) response.setHeader('x-linked-etag', `"${sha256(body)}"`);
  response.writeHead(200, { 'x-repo-commit': COMMIT, 'content-length': body.length });
  if (!isWeights || !fault || request.method === 'HEAD') return response.end(body);
  if (fault === 'altered') return response.end(body.fill(0, body.length - 8));
  response.write(body.subarray(0, 1000), () => response.destroy());
});

const start = (onProgress?: (progress: Progress) => void) =>
  startReader({ model: NAME, layer: TINY.layer, onProgress });

before(async () => {
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  process.env.HF_ENDPOINT = `http://127.0.0.1:${(hub.address() as AddressInfo).port}/`;
  process.env.HF_TOKEN = 'test-token';
});
beforeEach(() => {
  process.env.ASKGATE_CACHE = scratchFolder();
  served = tiny;
  fault = undefined;
  requests = [];
});
after(() => hub.close());

it('downloads one revision with the token, and reports each step to its end', async () => {
  const ended = new Set<string>();
  await (await start(({ phase, name, done, total }) => done === total && ended.add(`${phase} ${name}`))).close();
  assert.ok(ended.has('download model-1.safetensors') && ended.has(`build ${NAME}`));
  assert.ok(requests.slice(1).every(({ url }) => url!.startsWith(`/${NAME}/resolve/${COMMIT}/`)));
  assert.ok(requests.every(({ headers }) => headers.authorization === 'Bearer test-token'));
});

it('needs no hub, and reports nothing, once the model is in the cache', async () => {
  const probe = await tinyProbe(NAME);
  requests = [];
  const engine = await startEngine({ model: NAME, probe, onProgress: () => assert.fail('reported progress') });
  await engine.close();
  assert.equal(engine.manifest.model.revision, COMMIT);
  assert.equal(requests.length, 0);
});

it('keeps nothing of a failed download, and succeeds the next time', async () => {
  fault = 'cut';
  await assert.rejects(start(), { kind: 'setup', message: /^could not download .*model-0.safetensors: / });
  fault = 'altered';
  await assert.rejects(start(), { kind: 'setup', message: /its SHA-256 is \w+, not \w+/ });
  assert.deepEqual(readdirSync(cachePath('unfinished')), []);
  fault = undefined;
  await (await start()).close();
});

it('holds the built-in model to its pinned hashes', () =>
  assert.rejects(startReader({ layer: 18 }), { kind: 'setup', message: /config.json: its SHA-256 is/ }));

it('sets up twice at once, leaving one build', async () => {
  for (const reader of await Promise.all([start(), start()])) await reader.close();
  assert.equal(readdirSync(cachePath('builds')).length, 1);
});

it('downloads no weights for an architecture that cannot run', async () => {
  served = tinyModel({ config: { model_type: 'mamba' } });
  await assert.rejects(start(), { kind: 'setup', message: /"mamba" are not supported/ });
  assert.ok(requests.every(({ url }) => url!.endsWith('config.json')));
});

it('names the cause when a model cannot be had', async () => {
  served = scratchFolder();
  await assert.rejects(start(), { kind: 'setup', message: /"test\/tiny" is neither a folder nor on the hub/ });
  await assert.rejects(startReader({ model: './no/such', layer: 1 }), { message: /neither a folder nor a hub name/ });
  await assert.rejects(startReader({ model: served, layer: 1 }), { message: /config.json" does not exist/ });
  fault = 'gated';
  await assert.rejects(start(), { kind: 'setup', message: /status 401.*HF_TOKEN/ });
});

it('says how to mend a damaged build', async () => {
  await (await start()).close();
  truncateSync(cachePath('builds', readdirSync(cachePath('builds'))[0]!, 'lower.onnx.data'), 100);
  await assert.rejects(start(), { kind: 'setup', message: /built again if deleted/ });
});
