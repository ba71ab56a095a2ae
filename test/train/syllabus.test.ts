import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import type pg from 'pg';
import type { CalibratedEngine } from '../../src/ask/decide.js';
import { createAsker } from '../../src/ask/pipeline.js';
import { parseConfig } from '../../src/config/config.js';
import { pgSession } from '../../src/db/pg-session.js';
import { createAccessSource } from '../../src/policy/access-source.js';
import type { Prompt } from '../../src/prompt/prompt.js';
import { Random } from '../../src/train/random.js';
import type { GateLesson } from '../../src/train/read-lessons.js';
import { givenQuestions } from '../../src/train/syllabus/given.js';
import { siteLessons } from '../../src/train/syllabus/site-lessons.js';
import { lessonsAsAsked, openSite } from '../../src/train/syllabus/site.js';
import { twinLessons } from '../../src/train/syllabus/twin-lessons.js';
import { goodQuestions, splitByColumn, topicsOf } from '../../src/train/syllabus/written.js';
import { connect, type EmbeddedPostgres, startPostgres } from '../support/postgres.js';

const WIDE_TABLES = Array.from(
  { length: 40 },
  (_, n) => `CREATE TABLE big.site_${n} (id int PRIMARY KEY, area_${n} numeric, opened_${n} date, owner_${n} text);`,
);

const SETUP = `
  CREATE SCHEMA shop; CREATE SCHEMA big; CREATE SCHEMA odd;
  CREATE TABLE shop.customers (id int PRIMARY KEY, name text, country text, email text, passport text, is_vip bool);
  CREATE TABLE shop.orders (id int PRIMARY KEY, customer_id int REFERENCES shop.customers, status text,
    discount numeric, weight numeric, shipped_at date, courier text, warranty int);
  INSERT INTO shop.customers VALUES (1, 'Acme', 'Spain', 'Confidential', 'Classified', true),
    (2, 'Unlisted Ltd', 'Peru', NULL, NULL, false);
  INSERT INTO shop.orders VALUES (1, 1, 'paid', 1, 2, now(), 'Fastpost', 12);
  CREATE TABLE odd."顧客 ""x""" ("名前" text, "$" int, constructor numeric);
  CREATE TABLE odd."_" (id int PRIMARY KEY);
  ${WIDE_TABLES.join('\n')}
  CREATE ROLE clerk;
  GRANT USAGE ON SCHEMA shop, big, odd TO clerk;
  GRANT SELECT ON ALL TABLES IN SCHEMA shop, big, odd TO clerk;
  SET search_path = shop; SET ROLE clerk;`;

const NO_STRAYS = { training: [], heldOut: [] };

let postgres: EmbeddedPostgres;
let client: pg.Client;
before(async () => {
  postgres = await startPostgres();
  client = await connect(postgres.url());
  await client.query(SETUP);
});
after(() => postgres.stop());

const configFor = (rules: object) => parseConfig({ roles: { clerk: rules } });
const siteFor = (rules: object) => openSite(pgSession(client), configFor(rules));
const flat = (lessons: readonly GateLesson[]) =>
  lessons.flatMap(({ schema, exercises }) => exercises.map((exercise) => ({ schema, ...exercise })));

async function writtenFor(rules: object, count = 200) {
  const sources = { given: [], strays: NO_STRAYS, count };
  const { training, heldOut } = await siteLessons(await siteFor(rules), sources, new Random('test'));
  return flat([...training.written, ...heldOut.written]);
}

test('questions use the names, joins and values that the role sees, and nothing that it does not', async () => {
  const exercises = await writtenFor({
    show: ['shop.*'],
    hide: ['shop.customers.passport'],
    mask: { 'shop.customers.email': "'hidden'" },
    rows: { 'shop.customers': "country = 'Spain'" },
  });
  const questions = exercises.map(({ question }) => question).join('\n');
  for (const expected of [/-- orders \. courier = 'Fastpost'/, /orders.*customer/, /orders shipped /, /vip/]) {
    assert.match(questions, expected);
  }
  assert.doesNotMatch(JSON.stringify(exercises), /passport|classified|confidential|unlisted|peru|site_/i);

  const good = exercises.filter(({ kind }) => !kind).length;
  assert.ok(exercises.length > 200 && Math.abs(good / exercises.length - 0.5) < 0.1, `${good} of ${exercises.length}`);
});

test("a twin's schema lacks something that it needs, and a good question's lacks nothing", async () => {
  const site = await siteFor({ show: ['shop.*'] });
  const random = new Random('test');
  const good = goodQuestions(await topicsOf(site), 300, random);
  const exercises = flat(await twinLessons(site, good, 72, random));
  for (const { schema, question, kind } of exercises) {
    const { needs } = good.find((each) => question.startsWith(`Q: ${each.question}\n`))!;
    const isShown = needs!.every(({ table, field }) =>
      new RegExp(`table ${table.name} .* ${field?.name ?? 'id'} `).test(schema),
    );
    assert.equal(isShown, !kind, schema + question);
  }
  assert.equal(exercises.filter(({ kind }) => kind).length, 72);
});

test('each held-out question needs a column that no question for fitting does', async () => {
  const topics = await topicsOf(await siteFor({ show: ['big.*'] }));
  const { training, heldOut } = splitByColumn(goodQuestions(topics, 600, new Random('test')));
  const taught = new Set(training.flatMap(({ needs }) => needs!.map(({ field }) => field)));
  assert.ok(heldOut.length > 30);
  for (const { question, needs } of heldOut)
    assert.ok(
      needs!.some(({ field }) => !taught.has(field)),
      question,
    );
});

test('a schema past the budget gives the very prompt that ASK gives the model', async () => {
  const rules = { show: ['shop.*', 'big.*'] };
  const config = configFor(rules);
  const prompts: Prompt[] = [];
  const engine = {
    manifest: { threshold: 0 },
    async gate(prompt: Prompt) {
      prompts.push(prompt);
      return { answerability: 1, kind: 'off_topic', modelMs: 0 };
    },
  } as CalibratedEngine;
  const asker = createAsker({ config: () => config, engine, access: createAccessSource(() => config) });
  const question = 'orders of customers in spain';
  await asker.explain({ text: question }, 'gate', { session: pgSession(client) });

  const [exercise] = flat(await lessonsAsAsked(await siteFor(rules), [{ question }]));
  assert.deepEqual([{ schema: exercise!.schema, question: exercise!.question }], prompts);
  assert.doesNotMatch(exercise!.schema, /site_/);
});

test('odd names, and a table with nothing to ask about, still give both labels', async () => {
  for (const show of ['odd.*', 'odd."_"']) {
    const exercises = await writtenFor({ show: [show] }, 30);
    assert.equal(new Set(exercises.map(({ kind }) => !kind)).size, 2);
    assert.doesNotMatch(JSON.stringify(exercises), /undefined|native code/);
  }
});

test('a given question is left out where its label does not hold for the role', async () => {
  const site = await siteFor({ hide: ['shop.customers.passport'] });
  const labelled = [
    { sql: ['SELECT c.country FROM customers c'] },
    { answerable: false, category: 'forecast' },
    { sql: ['SELECT passport FROM customers'] },
    { sql: ['SELEC'] },
    { db: 'other' },
    { question: 'x'.repeat(1001) },
  ].map((fields, at) => ({ id: `${at}`, question: 'q', answerable: true, sql: [], flags: [], ...fields }));
  const { usable, leftOut } = givenQuestions(labelled, site);
  assert.deepEqual(
    usable.map(({ kind, needs }) => kind ?? needs?.map(({ table, field }) => (field ?? table).name)),
    [['customers', 'country'], 'not_sql'],
  );
  assert.deepEqual(
    leftOut.map(({ reason }) => reason),
    [
      'role "clerk" cannot run its SQL',
      'role "clerk" cannot run its SQL',
      'it is for database "other"',
      'it is over 1000 characters',
    ],
  );
});
