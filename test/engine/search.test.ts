import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { finishedQuery, isLooping } from '../../src/engine/decode/ending.js';
import { search } from '../../src/engine/decode/search.js';
import { MAX_SQL_TOKENS } from '../../src/engine/limits.js';
import type { Branch, Path } from '../../src/engine/model/continuation.js';

/** Searches a model whose tokens are bytes. `nextOf` gives the probabilities of the bytes after a text, in Latin-1. */
async function searchOf(nextOf: (text: string) => Record<string, number>, width: number) {
  const rowsPerPass: number[] = [];
  const branch = (path: Path, choices: number): Branch => ({
    path,
    next: Object.entries(nextOf(String.fromCharCode(...path)))
      .map(([text, probability]) => ({ id: text.charCodeAt(0), logProbability: Math.log(probability) }))
      .slice(0, choices),
  });
  const drafts = await search(
    {
      begin: async (choices) => branch([], choices),
      async extend(steps, choices) {
        rowsPerPass.push(steps.length);
        return steps.map(({ path, id }) => branch([...path, id], choices));
      },
    },
    { decode: (ids) => Buffer.from(ids).toString(), stops: [] },
    width,
  );
  return { drafts, queries: drafts.map(({ sql }) => sql), rowsPerPass };
}

describe('the search', () => {
  const tree: Record<string, Record<string, number>> = { '': { a: 0.6, b: 0.399, c: 0.001 }, a: { x: 0.55, y: 0.45 } };
  const forked = (text: string) => tree[text] ?? { ';': 1 };

  it('takes the likeliest token each time at width 1', async () => {
    const { drafts } = await searchOf(forked, 1);
    const tokens = Object.entries({ a: 0.6, x: 0.55, ';': 1 }).map(([text, p]) => ({
      text,
      logProbability: Math.log(p),
    }));
    assert.deepEqual(drafts, [{ sql: 'ax', tokens }]);
  });

  it('finds a likelier query when wider, with all beams in one pass and none that is hopeless', async () => {
    const { queries, rowsPerPass } = await searchOf(forked, 4);
    assert.deepEqual(queries, ['b', 'ax', 'ay']);
    assert.deepEqual(rowsPerPass, [2, 2]);
  });

  it('gives up on a loop early', async () => {
    const { drafts, rowsPerPass } = await searchOf((text) => ({ ['a, '[text.length % 3]!]: 1 }), 1);
    assert.deepEqual(drafts, []);
    assert.ok(rowsPerPass.length < 30);
  });

  it('gives no draft for a query that passes the token limit', async () => {
    const counting = Array.from({ length: MAX_SQL_TOKENS }, (_, i) => i).join();
    const endingAt = (length: number) => (text: string) => ({
      [text.length + 1 < length ? counting[text.length]! : ';']: 1,
    });
    assert.equal((await searchOf(endingAt(MAX_SQL_TOKENS), 1)).drafts.length, 1);
    assert.equal((await searchOf(endingAt(MAX_SQL_TOKENS + 1), 1)).drafts.length, 0);
  });

  it('keeps a character whole when it spans tokens', async () => {
    const bytes = Buffer.from("'é';").toString('latin1');
    const { drafts } = await searchOf((text) => ({ [bytes[text.length]!]: 1 }), 1);
    assert.deepEqual(
      drafts[0]!.tokens.map(({ text }) => text),
      ["'", '', 'é', "'", ';'],
    );
  });
});

it('ends a query only outside quotes and comments', () => {
  assert.equal(finishedQuery(` select 'a;b', "c;d", 'it''s;'`, []), undefined);
  assert.equal(finishedQuery(` select 'a;"b');\n`, []), `select 'a;"b')`);
  assert.equal(finishedQuery('select 1\n```', ['```']), 'select 1');
  assert.equal(finishedQuery("-- each user's; all\nselect 1;", []), "-- each user's; all\nselect 1");
});

it('does not take the zeros of a large number for a loop', () => {
  assert.equal(isLooping([...Buffer.from('select * from sales where total > 1000000000000')]), false);
});
