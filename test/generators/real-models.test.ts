import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { certaintyOf } from '../../src/generators/chat/certainty.js';
import { GgufModel } from '../../src/generators/gguf/gguf-model.js';
import { findLibrary } from '../../src/generators/gguf/library.js';
import { ServerModel } from '../../src/generators/server/server-model.js';
import { freePort } from '../support/postgres.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';
import { startShop } from './shop.js';

const { ASKGATE_TEST_GGUF: gguf, ASKGATE_TEST_LLAMA_SERVER: binary, ASKGATE_THREADS: threads = '-1' } = process.env;
const shop = gguf && (await startShop());

const QUESTIONS = [
  ['How many customers are there?', '3'],
  ['What is the sum of total in orders?', '35'],
  ['What is the highest total in orders?', '20'],
  ['What is the name of the customer with id 2?', 'Bo'],
  ['How many customers have the country Germany?', '1'],
];

const request = (content, maxTokens) => ({ messages: [{ role: 'user', content }], temperature: 0, maxTokens });
const STORY = 'Tell a long story about a lighthouse.';

/** What any model must do behind either runtime. A tiny one is often wrong, so one right answer is enough. */
function itServesAskgate(settings, model) {
  test('questions are answered or refused, and some are answered rightly', async (t) => {
    const generator = { ...settings(), max_tokens: 200, timeout: '10min' };
    const user = await shop.asking({ generator, answers: { min_confidence: 0 } });
    let right = 0;
    for (const [question, expected] of QUESTIONS) {
      const answer = await user.ask(question).catch((error) => {
        assert.match(`${error.code} ${error.message}`, /^QA002|^54000 .*cut off/);
        t.diagnostic(`${question} ${error.detail}`);
      });
      if (!answer) continue;
      t.diagnostic(`${question} ${answer.sql} (confidence ${answer.confidence.toFixed(2)})`);
      const { rows } = await user.client.query({ text: answer.executable, rowMode: 'array' });
      if (rows.join(';') === expected) right++;
    }
    assert.notEqual(right, 0);
  });

  test('a reply at the limit is cut off, and its tokens have probabilities', async () => {
    const { text, tokens, isCutOff } = await model().reply(request(STORY, 8), {});
    const certainty = certaintyOf(text, tokens);
    assert.ok(isCutOff && certainty > 0 && certainty < 1, `${isCutOff} ${certainty}`);
  });

  test('a prompt over the context is an error of its own', async () => {
    await assert.rejects(model().reply(request('1 2 '.repeat(10_000), 8), {}), { kind: 'prompt_too_long' });
  });

  test('a cancel stops a reply, and the next one is unharmed', async () => {
    const next = () => model().reply(request('Name a colour.', 3), {});
    const { text } = await next();
    await assert.rejects(model().reply(request(STORY, 500), { signal: AbortSignal.timeout(100) }), {
      name: 'TimeoutError',
    });
    assert.equal((await next()).text, text);
  });
}

describe('llama-server', { skip: !(gguf && binary) && 'set ASKGATE_TEST_GGUF and ASKGATE_TEST_LLAMA_SERVER' }, () => {
  let server, url;
  before(async () => {
    const port = await freePort();
    url = `http://127.0.0.1:${port}/v1`;
    process.env.TEST_KEY = 'test-key';
    const flags = ['-m', gguf, '--port', port, '-c', 2048, '-np', 1, '-t', threads, '--api-key', 'test-key'];
    server = spawn(binary, flags.map(String), { stdio: 'ignore' });
    await once(server, 'spawn');
    const isUp = () =>
      fetch(new URL('/health', url)).then(
        ({ ok }) => ok,
        () => false,
      );
    while (!(await isUp())) {
      assert.equal(server.exitCode ?? server.signalCode, null, 'llama-server has ended');
      await sleep(200);
    }
  });
  after(() => server.kill());

  const model = (keyVariable) => new ServerModel({ url, keyVariable, timeoutMs: 120_000 });
  itServesAskgate(
    () => ({ url, api_key_env: 'TEST_KEY' }),
    () => model('TEST_KEY'),
  );

  test('a request without the key is denied', async () => {
    await assert.rejects(model().reply(request(STORY, 8), {}), { message: /denied access/ });
  });
});

describe(
  'node-llama-cpp',
  { skip: !(gguf && findLibrary()) && 'set ASKGATE_TEST_GGUF, and install node-llama-cpp' },
  () => {
    let model;
    before(async () => (model = await GgufModel.start({ source: gguf, maxTokens: 500 })));
    after(() => model.close());

    itServesAskgate(
      () => ({ gguf }),
      () => model,
    );

    test('a crash fails one reply, and the next starts a new process', async () => {
      const lost = model.reply(request(STORY, 500), {});
      await sleep(20);
      process.kill(model.pid, 'SIGKILL');
      await assert.rejects(lost, { kind: 'crashed' });
      assert.equal((await model.reply(request(STORY, 2), {})).tokens.length, 2);
    });

    test('an hf: name is downloaded from HF_ENDPOINT', async (t) => {
      const weights = readFileSync(gguf);
      const hub = createServer(({ url }, response) => {
        if (!url.startsWith('/owner/repo/resolve/main/model.gguf')) return response.writeHead(404).end();
        response.writeHead(200, { 'content-length': weights.length }).end(weights);
      }).listen(0, '127.0.0.1');
      t.after(() => hub.close());
      await once(hub, 'listening');
      Object.assign(process.env, {
        HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
        ASKGATE_CACHE: scratchFolder(),
      });
      const steps = [];
      const downloaded = await GgufModel.start({ source: 'hf:owner/repo/model.gguf', maxTokens: 8 }, (step) =>
        steps.push(step),
      );
      await downloaded.close();
      assert.equal(steps.at(-1).total, weights.length);
    });

    test('a file that is no GGUF is named in the error', async () => {
      const source = scratchFile('notes.gguf', 'These are not weights.');
      await assert.rejects(GgufModel.start({ source, maxTokens: 8 }), {
        kind: 'setup',
        message: /could not load .*notes\.gguf/,
      });
    });
  },
);
