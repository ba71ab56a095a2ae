import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { createAsker } from '../../src/ask/pipeline.js';
import { parseConfig } from '../../src/config/config.js';
import { pgSession } from '../../src/db/pg-session.js';
import { createAccessSource } from '../../src/policy/access-source.js';
import { connect, startPostgres } from '../support/postgres.js';

const LONG_NAME = '売'.repeat(21);

const postgres = await startPostgres();
const client = await connect(postgres.url());
after(async () => {
  await client.end();
  await postgres.stop();
});
await client.query(`
  CREATE TABLE people (id int PRIMARY KEY, skill text, blood text, country text, born int, deleted_at date);
  INSERT INTO people VALUES (1, 'C', 'AB+', 'Spain', 2024, NULL), (2, 'Go', 'AB-', 'SPAIN', 2020, now());
  CREATE TABLE "__proto__" (constructor text, "???" int, "${LONG_NAME}" int);
  CREATE TABLE bare ();`);

/** What becomes of a draft that the model is sure of. */
function explain(text, sql, settings = {}) {
  const config = parseConfig(settings);
  const engine = {
    manifest: { threshold: 0.5, minConfidence: 0.5 },
    gate: async () => ({ answerability: 1, kind: 'missing_data', modelMs: 0 }),
    generate: async () => ({ drafts: [{ sql, tokens: [{ text: sql, logProbability: 0 }] }], modelMs: 0 }),
  };
  const asker = createAsker({ config: () => config, engine, access: createAccessSource(() => config) });
  return asker.explain({ text }, 'plain', { session: pgSession(client) });
}

for (const [question, condition, expected] of [
  ['people who know C++', "skill = 'C++'", /No row has 'C\+\+'/],
  ['people who know C++', "skill = 'C'", /The question has "C\+\+"/],
  ['people with AB-?', "blood = 'AB+'", /The question has "AB-"/],
  ['people in Spain', "country = 'Spain'", /'SPAIN' as well as 'Spain'/],
]) {
  test(`"${question}" is not answered with ${condition}`, async () => {
    assert.match((await explain(question, `select id from people where ${condition}`)).reason, expected);
  });
}

test('a value is respelt with its sign', async () => {
  const { decision, sql } = await explain('people with ab-', "select id from people where blood = 'ab-'");
  assert.equal(decision, 'answer');
  assert.match(sql, /'AB-'/);
});

test('deleted rows are not counted through a filter that leaves them out', async () => {
  const settings = { tables: { 'public.people': { filter: 'deleted_at IS NULL' } } };
  const count = 'select count(*) from people where deleted_at is';
  assert.match((await explain('deleted people', `${count} not null`, settings)).reason, /filter leaves out/);
  assert.equal((await explain('people who are not deleted', `${count} null`, settings)).decision, 'answer');
});

for (const [question, condition, asked, isMatch] of [
  ['born in 2024', 'born = 2024', 'born in 2020', true],
  ['born in 2024', 'born >= 2024 AND born < 2025', 'born in 2020', false],
  ['1.5 years over 9', 'born > 9 AND born / 1.5 > 1.5', '125 years over 7', false],
  ['blood AB', "blood LIKE 'AB%'", 'blood AB-', false],
]) {
  test(`"${asked}" ${isMatch ? 'matches' : 'does not match'} a verified ${condition}`, async () => {
    const verified = [{ question, sql: `SELECT id FROM people WHERE ${condition}` }];
    const { source } = await explain(asked, 'select id from people', { verified });
    assert.equal(source, isMatch ? 'verified' : 'generated');
  });
}

test('outputs of one long name stay distinct', async () => {
  const total = `sum(${LONG_NAME.slice(0, 19)})`;
  const { sql } = await explain('totals', `select ${total}, ${total} from __proto__`);
  const { fields } = await client.query(sql);
  assert.notEqual(fields[0].name, fields[1].name);
});

test('odd names and questions end in a decision', async () => {
  const questions = ['???', '__proto__ constructors toString', '\ud800 売', '(*+?[\\'.repeat(160), 'a '.repeat(500)];
  const drafts = ['select * from bare', 'select constructor, n from __proto__', 'select from people', ''];
  for (const question of questions) {
    for (const draft of drafts) assert.match((await explain(question, draft)).decision, /^(answer|refuse)$/);
  }
});
