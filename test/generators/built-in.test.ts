import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Stopwatch } from '../../src/ask/stopwatch.js';
import { builtInGenerator } from '../../src/generators/built-in.js';

/** The drafts of each check, when the first check gives this verdict. */
async function checksAfter(verdict) {
  const generate = async ({ candidates }) => ({
    drafts: (candidates === 1 ? ['greedy'] : ['other', 'greedy']).map((sql) => ({ sql, tokens: [] })),
    modelMs: 0,
  });
  const checks = [];
  await builtInGenerator({ generate }, 0.5).write({ stopwatch: new Stopwatch() }, async (drafts) => {
    checks.push(drafts.map(({ sql }) => sql));
    return verdict;
  });
  return checks;
}

test('a sure first draft is the only one', async () => {
  assert.deepEqual(await checksAfter({ best: { confidence: 0.9 } }), [['greedy']]);
});

test('a doubtful or invalid one starts a search, in which it counts once', async () => {
  for (const verdict of [{ best: { confidence: 0.1 } }, { fault: 'no' }]) {
    assert.deepEqual(await checksAfter(verdict), [['greedy'], ['greedy', 'other']]);
  }
});
