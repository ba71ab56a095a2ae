import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startAsking, UNGATED } from './asking.js';

const { createDatabase, pipeline } = await startAsking();

async function askerOf(database, script) {
  await createDatabase(database, script);
  const { seen, login } = pipeline(UNGATED);
  return { seen, ...(await login(database)) };
}

test('quoted names', async () => {
  const { rows } = await askerOf(
    'quoted',
    `CREATE TABLE "FreightDocs" ("docNo" text, "ownerId" int); INSERT INTO "FreightDocs" VALUES ('A1', 3), ('B2', 4)`,
  );
  assert.deepEqual(await rows('document numbers of owner 3'), [['A1']]);
});

test('one table name in two schemas: the question or the search path chooses', async () => {
  const { rows, client } = await askerOf(
    'namesakes',
    `CREATE SCHEMA sales; CREATE SCHEMA crm;
    CREATE TABLE sales.accounts AS SELECT generate_series(1, 2) AS id; CREATE TABLE crm.accounts AS SELECT generate_series(1, 5) AS id`,
  );
  assert.deepEqual(await rows('How many crm accounts are there?'), [['5']]);
  await client.query('SET search_path = sales');
  assert.deepEqual(await rows('How many accounts are there?'), [['2']]);
  assert.deepEqual(await rows('How many crm accounts are there?'), [['5']]);
});

test('"everything" includes a jsonb column', async () => {
  const { ask, client } = await askerOf(
    'everything',
    `CREATE TABLE tickets AS SELECT id, now() AS opened_at, '{}'::jsonb AS extra FROM generate_series(1, 30) id`,
  );
  const { fields, rowCount } = await client.query((await ask('everything about 10 tickets')).executable);
  assert.deepEqual([fields.map(({ name }) => name), rowCount], [['id', 'opened_at', 'extra'], 10]);
});

test('a materialized view is used, and of a partitioned table only the parent is seen', async () => {
  const days = Array.from(
    { length: 400 },
    (_, n) => `CREATE TABLE events_${n} PARTITION OF events FOR VALUES IN (${n})`,
  );
  const { rows, seen } = await askerOf(
    'derived',
    `CREATE TABLE events (day int) PARTITION BY LIST (day); ${days.join(';')};
    CREATE MATERIALIZED VIEW store_ratings AS SELECT 'Leeds' AS store, 4 AS rating`,
  );
  assert.deepEqual(await rows('What is the highest rating?'), [['4']]);
  assert.match(seen.prompts[0], /^table events \( day int \)\ntable store_ratings [^\n]*\nQ:/);
});

test('wide tables are cut to what the question needs', async () => {
  const extras = Array.from({ length: 110 }, (_, n) => `attribute_${n} text`).join();
  const tables = Array.from({ length: 15 }, (_, n) => `CREATE TABLE archive_${n} (id int PRIMARY KEY, ${extras})`);
  const { rows } = await askerOf(
    'wide',
    `${tables.join(';')}; CREATE TABLE vessels (id int PRIMARY KEY, ${extras}, tonnage int);
    INSERT INTO vessels (id, tonnage) VALUES (1, 10), (2, 30)`,
  );
  assert.deepEqual(await rows('What is the total tonnage of all vessels?'), [['40']]);
});
