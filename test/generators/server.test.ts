import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { inspect } from 'node:util';
import { completion, failure, fenced, mockServer, SILENCE, sure } from './mock-server.js';
import { startShop } from './shop.js';

const shop = await startShop();

const QUESTION = 'How many customers are there?';
const COUNT = 'SELECT count(*) FROM customers';
const KEY = 'sk-Zq81xWv7Lm42Rt90';
const AT_ONCE = { 'retry-after': '0' };
process.env.TEST_KEY = `${KEY}\n`;

async function askingOf(replies, more = {}) {
  const server = await mockServer(...replies);
  return { server, user: await shop.asking({ generator: { url: server.url, api_key_env: 'TEST_KEY', ...more } }) };
}

describe('requests', () => {
  test("carry the model and the key, and keep the URL's query", async () => {
    const server = await mockServer(sure(COUNT));
    for (const ending of ['?v=1', '/?v=1', '/chat/completions?v=1']) {
      const generator = { url: server.url + ending, model: 'coder', api_key_env: 'TEST_KEY' };
      await (await shop.asking({ generator })).ask(QUESTION);
      const { url, headers, body } = server.requests.at(-1);
      assert.deepEqual(
        [url, headers.authorization, body.model],
        ['/v1/chat/completions?v=1', `Bearer ${KEY}`, 'coder'],
      );
    }
  });

  test('do without the parameters that a reasoning model turns down, from then on', async () => {
    const { server, user } = await askingOf([
      failure(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
      failure(400, 'Unsupported value.', { param: 'temperature' }),
      failure(403, 'You may not request logprobs from this model'),
      completion(fenced(COUNT)),
    ]);
    assert.deepEqual(await user.rows(QUESTION), [['3']]);
    const later = server.requests.slice(3).map(({ body }) => Object.keys(body).join());
    assert.deepEqual(later, Array(5).fill('messages,max_completion_tokens'));
  });

  test('wait as long as Retry-After says', async () => {
    const { server, user } = await askingOf([failure(429, 'Slow down.', {}, { 'retry-after': '1' }), sure(COUNT)]);
    assert.deepEqual(await user.rows(QUESTION), [['3']]);
    assert.ok(server.requests[1].at - server.requests[0].at >= 990);
  });

  test('are repeated after a lost connection and a 503', async () => {
    const { user } = await askingOf([
      (response) => response.destroy(),
      failure(503, 'Loading model', {}, AT_ONCE),
      sure(COUNT),
    ]);
    assert.deepEqual(await user.rows(QUESTION), [['3']]);
  });

  test('follow no redirect', async () => {
    const other = await mockServer(sure(COUNT));
    const { user } = await askingOf([{ status: 307, headers: { location: `${other.url}/chat/completions` } }]);
    await assert.rejects(user.ask(QUESTION), { code: '58000', message: /status 307/ });
    assert.equal(other.requests.length, 0);
  });
});

test('reasoning in a field or a part of its own is ignored', async () => {
  const thought = fenced('SELECT max(id) FROM customers');
  for (const message of [
    { reasoning_content: thought, content: COUNT },
    {
      content: [
        { type: 'thinking', thinking: [{ text: thought }] },
        { type: 'text', text: COUNT },
      ],
    },
  ]) {
    const { user } = await askingOf([{ body: { choices: [{ message }] } }]);
    assert.match((await user.ask(QUESTION)).sql, /count/);
  }
});

describe('a failure is never a refusal, and never shows the key', () => {
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  const cutOff = completion(COUNT, { finish: 'length', probability: 0.9 });
  for (const [name, replies, code, text, requests] of [
    ['a wrong key', [failure(401, `Incorrect API key: ${KEY}`)], '58000', /denied access/, 1],
    ['an error that quotes the key', [failure(400, `No model for ${KEY}, or ***Rt90`)], '58000', /No model for/, 1],
    ['a missing model', [{ status: 404, body: { error: 'model "x" not found' } }], '58000', /"x" not found/, 1],
    ['a rate limit that lasts', [failure(429, 'Slow down.', {}, AT_ONCE)], '53000', /status 429/, 4],
    ['a wait past the time-out', [failure(429, 'Later.', {}, { 'retry-after': tomorrow })], '53000', /Later/, 1],
    ['a spent quota', [failure(429, 'Pay.', { type: 'insufficient_quota' })], '53400', /quota/, 1],
    ["a gateway's page", [{ status: 502, headers: AT_ONCE, body: '<html>' }], '58000', /status 502/, 4],
    ['a prompt too long', [failure(400, 'No.', { code: 'context_length_exceeded' })], '54000', /larger context/, 1],
    ['a body that is no completion', [{ body: { choices: [] } }], '58000', /no chat completion/, 1],
    ['a body over the limit', [{ body: ' '.repeat(33 * 2 ** 20) }], '58000', /over 32 MB/, 1],
    ['an empty reply', [completion(null)], '58000', /empty/, 1],
    ['a filtered reply', [completion(COUNT, { finish: 'content_filter' })], '58000', /content_filter/, 1],
    ['a cut-off reply that is valid SQL', [cutOff], '54000', /cut off/, 1],
    ['reasoning that never ends', [completion(`<think>${fenced(COUNT)}`)], '54000', /cut off/, 1],
    ['a failure during repair', [sure('SELECT age FROM customers'), failure(400, 'No.')], '58000', /status 400/, 2],
    ['a failure among the samples', [completion(COUNT), SILENCE, SILENCE, SILENCE, cutOff], '54000', /cut off/, 5],
  ]) {
    test(name, async () => {
      const { server, user } = await askingOf(replies);
      const error = await user.explain(QUESTION).then(assert.fail, (error) => error);
      assert.deepEqual([error.code, user.records[0].decision, server.requests.length], [code, 'error', requests]);
      assert.match([error.message, error.detail, error.hint].join(' '), text);
      assert.doesNotMatch(inspect([error, user.records]), /Zq81|Rt90/);
      await Promise.all(server.requests.map(({ closed }) => closed));
    });
  }

  test('a server that stalls before its reply, or in the middle of it', async () => {
    for (const stall of [SILENCE, (response) => response.write('{')]) {
      const { user } = await askingOf([stall], { timeout: '200ms' });
      await assert.rejects(user.ask(QUESTION), { code: '57014', message: /did not answer within 0.2 s/ });
    }
  });
});

test('a cancel ends the request, or the wait to repeat it', async () => {
  for (const reply of [SILENCE, failure(429, 'Later.', {}, { 'retry-after': '100' })]) {
    const { server, user } = await askingOf([reply]);
    const cancel = new AbortController();
    const reason = new Error('cancelled');
    void server.asked().then(() => setTimeout(() => cancel.abort(reason), 50));
    await assert.rejects(user.ask(QUESTION, { signal: cancel.signal }), (error) => error === reason);
    await server.requests[0].closed;
  }
});
