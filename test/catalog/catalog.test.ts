import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { readCatalog } from '../../src/catalog/read-catalog.js';
import { parseConfig } from '../../src/config/config.js';
import type { Session } from '../../src/db/session.js';
import { createAccessSource } from '../../src/policy/access-source.js';
import { CONFIG, startShop } from '../guard/fixture/shop.js';

const shop = await startShop(`
  CREATE DOMAIN rank AS tier;
  CREATE DOMAIN top_rank AS rank;
  CREATE TABLE awards (
    code text NOT NULL UNIQUE, rank top_rank, tiers tier[], ticket int REFERENCES tickets, other int REFERENCES "Staff");
  COMMENT ON TABLE awards IS 'Prizes';
  COMMENT ON COLUMN awards.code IS 'As printed';
  CREATE INDEX ON awards (other) WHERE other > 0;
  CREATE SCHEMA closed;
  CREATE TABLE closed.plans (id int);
  GRANT SELECT ON awards, closed.plans TO guard_analyst;
  REVOKE ALL ON "Staff" FROM guard_analyst;
  CREATE ROLE narrow;
  GRANT USAGE ON SCHEMA shop TO narrow;
  GRANT SELECT ON notes TO narrow;
  GRANT narrow TO guard_analyst`);
after(() => shop.stop());

const noRules = parseConfig({});
const source = createAccessSource(() => noRules);
const schemaOf = async (session = shop.session) => (await source.accessFor(session)).schema;

async function columnsOf(table: string, session = shop.session) {
  const { relations } = await schemaOf(session);
  return relations.find(({ name }) => name === table)?.columns.map(({ name }) => name);
}

test('lists what the role may select, with types, keys and comments', async () => {
  const { relations } = await readCatalog(shop.session);
  const byName = new Map(relations.map((relation) => [relation.name, relation]));
  for (const name of ['ungranted', 'plans', 'events_2024']) assert.ok(!byName.has(name), name);
  assert.deepEqual(
    ['events', 'pay_top', 'headcount'].map((name) => byName.get(name)?.kind),
    ['partitioned table', 'materialized view', 'view'],
  );
  assert.deepEqual(await columnsOf('tickets'), ['id', 'subject']);

  const awards = byName.get('awards');
  assert.equal(awards?.comment, 'Prizes');
  assert.deepEqual(awards.uniqueKeys, [['code']]);
  assert.deepEqual(awards.foreignKeys, [{ columns: ['ticket'], to: byName.get('tickets')?.oid, toColumns: ['id'] }]);
  assert.deepEqual(
    awards.columns.map(({ family, indexed, labels, comment }) => [family, indexed, labels?.join(), comment]),
    [
      ['text', true, undefined, 'As printed'],
      ['enum', false, 'free,plus,pro', null],
      ['array', false, 'free,plus,pro', null],
      ['int', false, undefined, null],
      ['int', false, undefined, null],
    ],
  );
});

test('costs one query when nothing was committed, and keeps its schema through ordinary writes', async () => {
  const schema = await schemaOf();
  let queries = 0;
  const counting: Session = { query: (...query) => (queries++, shop.session.query(...query)) };
  assert.equal(await schemaOf(counting), schema);
  assert.equal(queries, 1);

  await shop.admin("INSERT INTO notes VALUES (7, 'new'); CREATE TEMP TABLE scratch (id int PRIMARY KEY)");
  assert.equal(await schemaOf(), schema);
});

test('is current after a grant, a revoke, an ALTER and SET ROLE', async () => {
  await shop.admin('GRANT SELECT (token) ON tickets TO guard_analyst');
  assert.deepEqual(await columnsOf('tickets'), ['id', 'subject', 'token']);
  await shop.admin('REVOKE SELECT (subject) ON tickets FROM guard_analyst');
  assert.deepEqual(await columnsOf('tickets'), ['id', 'token']);
  await shop.admin('ALTER TABLE tickets RENAME token TO code');
  assert.deepEqual(await columnsOf('tickets'), ['id', 'code']);
  await shop.admin('GRANT USAGE ON SCHEMA closed TO narrow');
  assert.deepEqual(await columnsOf('plans'), ['id']);

  await shop.client.query('SET ROLE narrow');
  assert.equal(await columnsOf('tickets'), undefined);
  await shop.client.query('RESET ROLE');
  await shop.admin('REVOKE narrow FROM guard_analyst');
  assert.equal(await columnsOf('plans'), undefined);
});

test("follows a session's uncommitted DDL, and shows it to no other session", async () => {
  const other = await shop.login('guard_analyst');
  await shop.client.query('BEGIN; CREATE TABLE draft (a int)');
  assert.deepEqual(await columnsOf('draft'), ['a']);
  await shop.client.query('ALTER TABLE draft RENAME a TO b');
  assert.deepEqual(await columnsOf('draft'), ['b']);
  assert.equal((await source.accessFor(shop.session)).dataVersion, null);
  assert.equal(await columnsOf('draft', other.session), undefined);
  await shop.client.query('ROLLBACK');
  assert.equal(await columnsOf('draft'), undefined);
});

test('an old snapshot serves a role with rules only until a view is redefined', async () => {
  const ruled = createAccessSource(() => CONFIG);
  await shop.client.query('BEGIN ISOLATION LEVEL REPEATABLE READ');
  await ruled.accessFor(shop.session);
  await shop.admin("INSERT INTO notes VALUES (8, 'new'); COMMIT; BEGIN; DROP VIEW headcount; ROLLBACK");
  await ruled.accessFor(shop.session);

  await shop.admin('CREATE OR REPLACE VIEW cheap_products AS SELECT id, ssn::varchar(40) AS title FROM customers');
  await assert.rejects(ruled.accessFor(shop.session), { code: '40001' });
  await shop.client.query('ROLLBACK');
  const { relations } = (await ruled.accessFor(shop.session)).schema;
  assert.ok(!relations.some(({ name }) => name === 'cheap_products'));
});

test("is not misled by objects in the client's search_path", async () => {
  await shop.admin(`
    CREATE TABLE pg_class (oid int);
    CREATE FUNCTION current_database() RETURNS name LANGUAGE sql AS $$ SELECT 'other'::name $$`);
  await shop.client.query('SET search_path = shop, pg_catalog');
  const { database, searchPath } = (await source.accessFor(shop.session)).identity;
  assert.deepEqual([database, searchPath], ['postgres', ['shop', 'pg_catalog']]);
  assert.deepEqual(await columnsOf('notes'), ['id', 'body']);
});
