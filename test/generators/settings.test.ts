import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { parseConfig } from '../../src/config/config.js';
import { loadConfig } from '../../src/config/load.js';
import { findLibrary } from '../../src/generators/gguf/library.js';
import { startGenerator } from '../../src/generators/start.js';
import { scratchFile } from '../support/scratch.js';

const start = (generator) => startGenerator(parseConfig({ generator }).generator);

for (const [generator, message] of [
  [{ gguf: 'a.gguf', url: 'http://localhost/v1' }, 'generator.gguf: cannot be set together with url'],
  [{ model: 'a' }, 'generator.model: applies only to a server; set url too'],
  [{ url: 'localhost:8000' }, /^generator.url: expected an http:\/\/ or https:\/\/ URL[^\n]*$/],
  [{ url: 'http://me:secret@localhost' }, 'generator.url: must not hold a user or password; use api_key_env for a key'],
  [{ url: 'http://localhost', api_key: 'secret' }, /^generator.api_key: no such key(?!.*secret)/],
]) {
  test(`${JSON.stringify(generator)} is an error`, () => assert.throws(() => parseConfig({ generator }), { message }));
}

test("a GGUF's path starts at the config's folder, and a hub name is left alone", () => {
  const file = scratchFile('askgate.yaml', 'generator: { gguf: a.gguf }');
  assert.equal(loadConfig(file).config.generator.gguf, join(dirname(file), 'a.gguf'));
  assert.equal(
    loadConfig(scratchFile('askgate.yaml', 'generator: { gguf: "hf:a/b:Q8_0" }')).config.generator.gguf,
    'hf:a/b:Q8_0',
  );
});

test('a key that is missing or malformed stops the start, and is not quoted', async () => {
  const url = 'http://localhost/v1';
  const prefix = 'the environment variable that generator.api_key_env names';
  await assert.rejects(start({ url, api_key_env: 'sk-pasted-here' }), { message: `${prefix} is not set` });
  process.env.TWO_LINES = 'sk-one\nsk-two';
  await assert.rejects(start({ url, api_key_env: 'TWO_LINES' }), {
    message: `${prefix} has a character that a key cannot have`,
  });
});

test('without node-llama-cpp, a GGUF says what to install', { skip: findLibrary() && 'it is installed' }, async () => {
  await assert.rejects(start({ gguf: 'a.gguf' }), { kind: 'setup', message: /npm install node-llama-cpp@3\.21\.1/ });
});
