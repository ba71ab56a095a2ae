import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { finishedQuery, isLooping } from '../../src/engine/decode/ending.js';
import type { Dialect } from '../../src/engine/decode/language.js';
import { Names } from '../../src/engine/decode/names.js';
import { search } from '../../src/engine/decode/search.js';
import { MAX_SQL_TOKENS } from '../../src/engine/limits.js';
import type { Branch, Path } from '../../src/engine/model/continuation.js';

/** Searches a model whose tokens are bytes. `nextOf` gives the probabilities of the bytes after a text, in Latin-1. */
async function searchOf(nextOf: (text: string) => Record<string, number>, width: number, dialect?: Dialect) {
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
      async extend(lines, choices) {
        const paths = lines.flatMap(({ path, ids }) => ids.map((_, at) => [...path, ...ids.slice(0, at + 1)]));
        rowsPerPass.push(paths.length);
        return paths.map((path) => branch(path, choices));
      },
      keepOnly() {},
    },
    { decode: (ids) => Buffer.from(ids).toString(), stops: [], dialect },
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

describe('the search in a dialect', () => {
  const names = new Names('table pets ( age int )\n');
  const unguessed = { names, guess: () => [] };

  /** A model that writes these texts, with these probabilities. */
  const writing = (texts: Record<string, number>) => (written: string) => {
    const fitting = Object.entries(texts).filter(([text]) => text.startsWith(written) && text !== written);
    const total = fitting.reduce((sum, [, probability]) => sum + probability, 0);
    const next: Record<string, number> = {};
    for (const [text, probability] of fitting) {
      next[text[written.length]!] = (next[text[written.length]!] ?? 0) + probability / total;
    }
    return next;
  };

  for (const width of [1, 3]) {
    it(`writes the same in fewer passes with guesses, some of them wrong, at width ${width}`, async () => {
      const model = writing({ 'select age from pets;': 0.7, 'select 1 from pets;': 0.3 });
      const guess = ({ length }: readonly number[]) => [...Buffer.from('select age frog pets;'.slice(length))];
      const plain = await searchOf(model, width, unguessed);
      const guessed = await searchOf(model, width, { names, guess });
      assert.equal(plain.queries[0], 'select age from pets');
      assert.deepEqual(guessed.drafts, plain.drafts);
      assert.ok(guessed.rowsPerPass.length < plain.rowsPerPass.length);
    });
  }

  it('takes the likeliest name that exists, at the probability that the model gave it', async () => {
    const { drafts } = await searchOf(writing({ 'pets . kind;': 0.999, 'pets . age;': 0.001 }), 1, unguessed);
    const logProbability = drafts[0]!.tokens.reduce((sum, token) => sum + token.logProbability, 0);
    assert.equal(drafts[0]!.sql, 'pets . age');
    assert.ok(Math.abs(logProbability - Math.log(0.001)) < 1e-9);
  });

  it('gives up on a hopeless query at once', async () => {
    const { drafts, rowsPerPass } = await searchOf(
      writing({ 'a . kind;': 1, 'a . age from pets;': 1e-7 }),
      1,
      unguessed,
    );
    assert.deepEqual(drafts, []);
    assert.equal(rowsPerPass.length, 'a . '.length);
  });

  it('gives up on an unlikely query once it has another', async () => {
    const unlikely = { 'a . kind;': 0.99, 'a . age from pets;': 0.0005 };
    assert.deepEqual((await searchOf(writing(unlikely), 3, unguessed)).queries, ['a . age from pets']);
    assert.deepEqual((await searchOf(writing({ ...unlikely, '1;': 0.0095 }), 3, unguessed)).queries, ['1']);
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
