import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import fc from 'fast-check';
import type { Message } from '../../src/wire/message.js';
import { runSql, startPostgres } from '../support/postgres.js';
import { ask as askFor, proxyFor } from './support/harness.js';
import {
  bind,
  closeStatement,
  COPY_DONE,
  copyData,
  describePortal,
  describeStatement,
  execute,
  FLUSH,
  parse,
  query,
  RawClient,
  statement,
  SYNC,
} from './support/raw-client.js';

/** Messages to send at once, then how many replies of which types to wait for. By default, every ReadyForQuery. */
type Step = Message[] | { send: Message[]; until: [number, string] };

/** Spells an answer, as a statement or as a table, and a refusal. */
interface Dialect {
  ask(sql: string): string;
  table(sql: string): string;
  refusal: string;
}

const THROUGH_PROXY: Dialect = { ask: askFor, table: (sql) => `ask($q$${sql}$q$)`, refusal: "ASK 'refuse'" };
const DIRECT: Dialect = { ask: (sql) => sql, table: (sql) => `(${sql})`, refusal: 'SELECT refused' };

const FIVE = 'SELECT n, n::text AS label FROM generate_series(1, 5) n';
const NOTES = 'SELECT id FROM notes ORDER BY id';
const FAILS = 'SELECT 1 / (3 - n) AS x FROM generate_series(1, 5) n';
const insert = (id: number) => `INSERT INTO notes VALUES (${id})`;
const queries = (...texts: string[]) => texts.map((text) => [query(text)]);
const batch = (...texts: string[]) => [...texts.flatMap(statement), SYNC];

const SCRIPTS: Record<string, (dialect: Dialect) => Step[]> = {
  'a simple query': ({ ask }) => queries(ask(FIVE), ask('SELECT 1 AS one WHERE false')),
  'an extended query': ({ ask }) => [batch(ask(FIVE))],
  'a runtime error after some rows': ({ ask }) => [[query(ask(FAILS))], batch(ask(FAILS))],
  'a refusal in both protocols': ({ refusal }) => [[query(refusal)], batch(refusal, 'SELECT 1')],
  'pipelined queries': ({ ask, refusal }) => [
    [query(insert(1)), query(ask(NOTES)), query(refusal), ...batch(insert(2)), ...batch(ask(NOTES)), query('SELECT 2')],
  ],
  'a write before and after, in one query': ({ ask }) => queries(`${insert(1)}; ${ask(NOTES)}; ${insert(2)}`),
  'a write before and after, in one batch': ({ ask }) => [batch(insert(1), ask(NOTES), insert(2))],
  'a batch that fails after the answer': ({ ask }) => [batch(insert(1), ask(NOTES), insert(1), ask(NOTES))],
  'a refusal undoes the writes of its batch': ({ refusal }) => [
    batch(insert(1), refusal),
    [query(`${insert(2)}; ${refusal}`)],
  ],
  'a deferred constraint fails at the end of the batch': ({ ask }) => [
    batch('INSERT INTO links VALUES (9)', ask(NOTES), insert(1)),
  ],
  'a transaction keeps its writes': ({ ask }) => queries('BEGIN', insert(1), ask(NOTES), insert(2), 'COMMIT'),
  'a transaction rolls back': ({ ask }) => queries('BEGIN', insert(1), ask(NOTES), 'ROLLBACK'),
  'a failed transaction': ({ ask }) => [
    ...queries('BEGIN', 'SELECT 1/0', ask(FIVE)),
    batch(ask(FIVE)),
    [query('COMMIT')],
  ],
  'a refusal fails the transaction, and a savepoint recovers it': ({ ask, refusal }) =>
    queries('BEGIN', insert(1), 'SAVEPOINT s', refusal, 'SELECT 1', 'ROLLBACK TO s', ask(NOTES), insert(2), 'COMMIT'),
  'a savepoint recovers from a runtime error': ({ ask }) =>
    queries('BEGIN', 'SAVEPOINT s', ask(FAILS), 'ROLLBACK TO s', insert(1), 'SHOW statement_timeout', 'COMMIT'),
  'BEGIN with no Sync before the question': ({ ask }) => [batch('BEGIN', ask(FIVE)), ...queries(insert(1), 'ROLLBACK')],
  'BEGIN in the same query': ({ ask }) =>
    queries(`BEGIN ISOLATION LEVEL SERIALIZABLE;${ask(FIVE)}`, insert(1), 'ROLLBACK'),
  'BEGIN after the question': ({ ask }) => queries(`${insert(1)}; ${ask(NOTES)}; BEGIN; ${insert(2)}`, 'ROLLBACK'),
  'COMMIT in the middle of a query': ({ ask }) => queries(`BEGIN; ${insert(1)}; COMMIT; ${insert(2)}; ${ask(FAILS)}`),
  'COMMIT in the middle of a batch': ({ ask }) => [
    batch('BEGIN', insert(1), 'COMMIT', insert(2), ask(NOTES), insert(3)),
  ],
  'ROLLBACK TO in the middle of a batch, with warnings off': ({ ask }) => [
    [query('SET client_min_messages = error')],
    batch('BEGIN', insert(1), 'SAVEPOINT s', 'ROLLBACK TO s', ask(NOTES)),
    ...queries('SHOW client_min_messages', 'ROLLBACK'),
  ],
  'COMMIT AND CHAIN in the middle of a batch': ({ ask }) => [
    batch('BEGIN', 'COMMIT AND CHAIN', insert(1), ask(NOTES)),
    [query('ROLLBACK')],
  ],
  'local settings hold for the answer and after it': ({ ask }) =>
    queries(
      `SET LOCAL ROLE pg_monitor; SET LOCAL statement_timeout = '7s'; ${ask('SELECT current_user::text AS who')}; SHOW statement_timeout`,
      'SHOW statement_timeout',
    ),
  'a suspended portal across Syncs': ({ ask }) => [
    [query('BEGIN')],
    [parse(ask(FIVE)), bind('', 'c'), describePortal('c'), execute('c', 2), SYNC],
    [query(insert(1))],
    [execute('c', 2), SYNC],
    [query('FETCH 5 FROM c')],
    ...queries('SHOW statement_timeout', 'COMMIT'),
  ],
  'a suspended portal with Flush': ({ ask }) => [
    { send: [parse(ask(FIVE)), bind(), describePortal(), FLUSH], until: [1, 'T'] },
    { send: [execute('', 3), FLUSH], until: [1, 's'] },
    { send: [execute('', 3), FLUSH], until: [1, 'C'] },
    [SYNC],
    [execute(), SYNC],
  ],
  'two portals take turns': ({ ask }) => [
    [parse(ask(FIVE), 's'), bind('s', 'a'), bind('s', 'b'), execute('a', 1), execute('b', 2), execute('a', 1), SYNC],
  ],
  "the client's unnamed statement and portal survive": ({ ask }) => [
    [parse('SELECT 42'), SYNC],
    [bind(), parse(ask(FIVE), 's'), bind('s', 'p'), execute('p'), execute(), SYNC],
    [bind(), execute(), SYNC],
  ],
  'a simple query ends the unnamed statement': ({ ask }) => [
    [parse('SELECT 42'), SYNC],
    [query(ask(FIVE))],
    [bind(), SYNC],
  ],
  'a named statement is described, run twice and closed': ({ ask }) => [
    [parse(ask(NOTES), 's'), describeStatement('s'), SYNC],
    [bind('s'), execute(), SYNC],
    [query(insert(1))],
    [bind('s'), execute(), SYNC],
    [query('EXECUTE s')],
    [parse('SELECT 1', 's'), SYNC, bind('s'), execute(), SYNC],
    [closeStatement('s'), SYNC],
    [bind('s'), SYNC],
  ],
  'DEALLOCATE and DISCARD ALL end a statement': ({ ask }) => [
    [parse(ask(FIVE), 'a'), parse(ask(FIVE), 'b'), SYNC],
    [query('DEALLOCATE a'), bind('a'), SYNC, query('DISCARD ALL'), bind('b'), SYNC],
  ],
  'a question is skipped after an error': ({ ask }) => [
    { send: [parse('SELECT nothing'), query(ask(FIVE)), ...batch(ask(FIVE))], until: [1, 'Z'] },
  ],
  'a cursor': ({ table }) =>
    queries(
      'BEGIN',
      `DECLARE c SCROLL CURSOR FOR SELECT * FROM ${table(FIVE)} t`,
      'FETCH 2 c',
      insert(1),
      'MOVE 1 c',
      'FETCH PRIOR c',
      'CLOSE c',
      'FETCH c',
      'END',
    ),
  'a cursor WITH HOLD, as ODBC sends it': ({ table }) =>
    queries(
      `BEGIN;declare "C" cursor with hold for select * from ${table(FIVE)} t;fetch 2 in "C"`,
      'COMMIT',
      'fetch 9 in "C"',
    ),
  'COPY TO': ({ table }) => queries(`COPY ( select * from ${table(FIVE)} t ) TO STDOUT (FORMAT csv, HEADER)`),
  'COPY FROM before and after, in one query': ({ ask }) => [
    { send: [query(`COPY notes FROM STDIN; ${ask(NOTES)}; COPY notes FROM STDIN`)], until: [1, 'G'] },
    { send: [copyData('1\n'), COPY_DONE], until: [1, 'G'] },
    { send: [copyData('2\n'), COPY_DONE], until: [1, 'Z'] },
  ],
  'COPY FROM ignores the Sync that follows it': ({ ask }) => [
    { send: batch('COPY notes FROM STDIN'), until: [1, 'G'] },
    [copyData('1\n'), COPY_DONE, SYNC, query(ask(NOTES))],
    { send: batch(ask(NOTES), 'COPY notes FROM STDIN'), until: [1, 'G'] },
    [copyData('2\n'), COPY_DONE, SYNC, query(ask(NOTES))],
  ],
  'COPY FROM fails, and its end comes late': ({ ask }) => [
    { send: [query('COPY notes FROM STDIN')], until: [1, 'G'] },
    { send: [copyData('x\n')], until: [1, 'Z'] },
    [copyData('1\n'), COPY_DONE, query(ask(FIVE))],
  ],
  'a whole COPY FROM in a pipeline': ({ ask }) => [
    { send: [...batch('COPY notes FROM STDIN'), copyData('1\n'), COPY_DONE, SYNC, query(ask(NOTES))], until: [2, 'Z'] },
  ],
  'a cursor outside a transaction': ({ table }) => {
    const declare = `DECLARE c CURSOR FOR SELECT * FROM ${table(FIVE)} t`;
    return [[query(declare)], batch(declare), batch(insert(1), declare), [query(`${declare}; FETCH c`)]];
  },
  'a query after a batch with no Sync': ({ ask }) => [[...statement(insert(1)), query(ask(NOTES))], [query('BEGIN')]],
  'queries go on after a batch with no Sync': ({ ask }) => [
    [...statement(insert(1)), query(ask(NOTES))],
    ...queries(insert(2), ask(NOTES), 'BEGIN', 'COMMIT'),
  ],
  'a question after a plain query that came with no Sync': ({ ask }) => [
    [...statement(insert(1)), query(insert(2))],
    ...queries(insert(3), ask(NOTES), 'BEGIN', 'COMMIT'),
  ],
  'several statements, or an error, end a batch with no Sync': ({ ask, refusal }) => [
    [...statement(insert(1)), query(`SELECT 1; ${ask(NOTES)}`)],
    [...statement(insert(2)), query(refusal)],
    [...statement(insert(3)), query(ask(FAILS))],
    [...['BEGIN', insert(4), 'COMMIT'].flatMap(statement), query(ask(NOTES))],
  ],
  'a deferred trigger may write after a FETCH of an answer': ({ table }) => [
    [query(`DECLARE c CURSOR WITH HOLD FOR SELECT * FROM ${table(FIVE)} t`)],
    batch('INSERT INTO drafts VALUES (1)', 'FETCH c'),
  ],
  "a savepoint of any name is the client's own": ({ ask }) =>
    queries('BEGIN', 'SAVEPOINT askgate', insert(1), ask(FAILS), 'ROLLBACK TO askgate', 'COMMIT'),
  'a cursor WITH HOLD keeps its name': ({ table }) =>
    queries(`DECLARE É CURSOR WITH HOLD FOR SELECT * FROM ${table(FIVE)} t`, 'FETCH É'),
  'a notification': ({ ask }) => queries('LISTEN news', `NOTIFY news; ${ask(FIVE)}`),
};

const postgres = await startPostgres();
const proxy = await proxyFor(postgres);
after(() => proxy.stop().then(() => postgres.stop()));

await runSql(
  postgres.url(),
  `CREATE TABLE notes (id int PRIMARY KEY); CREATE TABLE links (id int REFERENCES notes INITIALLY DEFERRED);
   CREATE TABLE drafts (id int);
   CREATE FUNCTION publish() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO notes VALUES (NEW.id); RETURN NULL; END';
   CREATE CONSTRAINT TRIGGER publish AFTER INSERT ON drafts INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION publish()`,
);

// Like the real pipeline, it runs queries that succeed and queries that fail.
proxy.asker.work = async ({ session }) => {
  await session.query('SELECT $1::int', {
    parameters: ['1'],
    settings: { search_path: 'pg_catalog' },
    timeoutMs: 5000,
  });
  await assert.rejects(session.query('EXPLAIN SELECT nothing'), { code: '42703' });
};

/** Every reply to a script, then what it left in the database. */
async function transcript(client: RawClient, steps: Step[]): Promise<string[]> {
  const lines: string[] = [];
  for (const step of [...steps, ...queries('ROLLBACK', NOTES, 'DELETE FROM notes', 'DISCARD ALL')]) {
    if (Array.isArray(step)) {
      lines.push(...(await client.exchange(...step)));
    } else {
      client.send(...step.send);
      lines.push(...(await client.receive(...step.until)));
    }
  }
  // The server may send a ParameterStatus at any time.
  return lines.filter((line) => !line.startsWith('S')).map((line) => line.replace('E QA001', 'E 42703'));
}

const [direct, proxied] = [await RawClient.connect(postgres.url()), await proxy.raw()];

async function assertSame(script: (dialect: Dialect) => Step[]): Promise<void> {
  const expected = await transcript(direct, script(DIRECT));
  assert.deepEqual(await transcript(proxied, script(THROUGH_PROXY)), expected);
}

for (const [name, script] of Object.entries(SCRIPTS)) {
  test(`same replies as Postgres: ${name}`, { timeout: 10_000 }, () => assertSame(script));
}

test('same replies as Postgres: random pipelines of statements', { timeout: 600_000 }, async () => {
  const statements: ((dialect: Dialect) => string)[] = [
    ({ ask }) => ask(NOTES),
    ({ ask }) => ask(NOTES),
    ({ ask }) => ask(FAILS),
    ({ refusal }) => refusal,
    ...[insert(1), insert(2), insert(3), 'BEGIN', 'BEGIN', 'COMMIT', 'ROLLBACK', NOTES].map((sql) => () => sql),
  ];
  const group = fc.record({
    isSimple: fc.boolean(),
    parts: fc.array(fc.constantFrom(...statements), { minLength: 1, maxLength: 4 }),
  });
  // A COMMIT or ROLLBACK outside a block draws a warning, which a borrowed block hides.
  const withoutWarnings = (lines: string[]) => lines.filter((line) => line !== 'N 25P01');
  const property = fc.asyncProperty(fc.array(group, { minLength: 1, maxLength: 5 }), async (groups) => {
    const script = (dialect: Dialect) => [
      groups.flatMap(({ isSimple, parts }) => {
        const texts = parts.map((part) => part(dialect));
        return isSimple ? [query(texts.join(';'))] : batch(...texts);
      }),
    ];
    const expected = withoutWarnings(await transcript(direct, script(DIRECT)));
    assert.deepEqual(withoutWarnings(await transcript(proxied, script(THROUGH_PROXY))), expected);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
});

test('same replies as Postgres: random pipelines of guarded SQL', { timeout: 600_000 }, async (t) => {
  await runSql(postgres.url(), "CREATE ROLE reader LOGIN PASSWORD 'secret'");
  const guarding = await proxyFor(postgres, { config: { roles: { reader: { sql: 'guarded' } } } });
  t.after(() => guarding.stop());
  const login = { user: 'reader', password: 'secret' };
  const clients = [await RawClient.connect(postgres.url(login)), await guarding.raw(login)];

  const steps = fc.constantFrom(
    ...[
      FIVE,
      FAILS,
      'COMMIT',
      'ROLLBACK',
      'BEGIN',
      'BEGIN; SAVEPOINT s',
      'BEGIN; ROLLBACK TO s',
      'SHOW statement_timeout',
    ],
    ...["SET statement_timeout = '1h'", "BEGIN; SET LOCAL statement_timeout = '2h'", `COPY (${FIVE}) TO STDOUT`],
    ...[`BEGIN; DECLARE c CURSOR FOR ${FIVE}`, `DECLARE c CURSOR WITH HOLD FOR ${FIVE}`, 'FETCH 2 c', 'CLOSE ALL'],
    ...['PREPARE p(int) AS SELECT $1 AS n', 'EXECUTE p(1)', 'DEALLOCATE ALL'],
  );
  const group = fc.tuple(fc.boolean(), fc.array(steps, { minLength: 1, maxLength: 3 }));
  const property = fc.asyncProperty(fc.array(group, { minLength: 1, maxLength: 6 }), async (groups) => {
    const messages = groups.flatMap(([isSimple, texts]) =>
      isSimple ? [query(texts.join(';'))] : batch(...texts.join(';').split(';')),
    );
    // A statement may fail at Parse where it would have at Execute, so only its outcome is compared.
    const outcomes = async (client: RawClient) =>
      (await client.exchange(...messages, query('ROLLBACK'), query('DISCARD ALL'))).filter((line) =>
        /^[CDEZd]/.test(line),
      );
    const [expected, actual] = await Promise.all(clients.map(outcomes));
    assert.deepEqual(actual, expected);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
});
