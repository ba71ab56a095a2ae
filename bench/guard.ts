// Checks that the guard changes no gold query's result when every table is wrapped, and times it.
// Usage: node --import tsx bench/guard.ts FOLDER, where FOLDER has dev.jsonl, train.jsonl and databases/.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { parseConfig } from '../src/config/config.js';
import { pgSession, queryText } from '../src/db/pg-session.js';
import { findDump, loadDatabase } from '../src/eval/databases.js';
import { groupBy } from '../src/eval/group-by.js';
import { readQuestions } from '../src/eval/questions.js';
import { sameRows } from '../src/eval/same-rows.js';
import { guardPlain } from '../src/guard/plain.js';
import { createAccessSource } from '../src/policy/access-source.js';
import { connect, startPostgres } from '../test/support/postgres.js';

const folder = process.argv[2] ?? '';
const files = ['dev.jsonl', 'train.jsonl'].map((name) => join(folder, name)).filter(existsSync);
if (!files[0]) throw new Error('give a folder that has dev.jsonl or train.jsonl, and databases/');

const config = parseConfig({ roles: { postgres: { rows: { '*.*': 'true' } } } });
const accessSource = createAccessSource(() => config);
const outcomes: string[] = [];
const unseenMs: number[] = [];
const seenMs: number[] = [];

function timed<Result>(times: number[], run: () => Result): Result {
  const start = performance.now();
  const result = run();
  times.push(performance.now() - start);
  return result;
}

async function compare(client: pg.Client, sql: string, guarded: string): Promise<string> {
  const [expected, actual] = [await queryText(client, sql), await queryText(client, guarded)];
  const [expectedNames, actualNames] = [expected, actual].map(({ fields }) => fields.map(({ name }) => name).join());
  if (expectedNames !== actualNames) return 'other column names';
  if (sameRows(expected.rows, actual.rows)) return 'same rows';

  // A LIMIT that cuts through tied rows lets another plan return others. Without it the rows must agree.
  const unlimited = (query: string) => queryText(client, query.replace(/\bLIMIT\s+\d+/gi, ''));
  const differsOnlyByLimit = sameRows((await unlimited(sql)).rows, (await unlimited(guarded)).rows);
  return differsOnlyByLimit ? 'same rows but for the order under a LIMIT' : 'other rows';
}

async function checkDatabase(client: pg.Client, queries: Iterable<string>): Promise<void> {
  const access = await accessSource.accessFor(pgSession(client));
  for (const sql of queries) {
    let outcome: string;
    try {
      const guarded = timed(unseenMs, () => guardPlain(sql, access));
      timed(seenMs, () => guardPlain(sql, access));
      outcome = await compare(client, sql, guarded.sql);
    } catch (error) {
      outcome = `failed: ${(error as Error).message}`;
    }
    if (outcome !== 'same rows') console.log(`${client.database}: ${outcome}: ${sql}`);
    outcomes.push(outcome);
  }
}

const server = await startPostgres();
try {
  const open = (database = 'postgres') => connect(server.url({ database }));
  for (const [database = '', questions] of groupBy(files.flatMap(readQuestions), ({ db }) => db)) {
    await loadDatabase(open, database, findDump(files[0], database));
    const client = await open(database);
    await checkDatabase(client, new Set(questions.flatMap(({ sql }) => sql ?? []))).finally(() => client.end());
  }
} finally {
  await server.stop();
}

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1]?.toFixed(3);
console.log(`\n${outcomes.length} distinct gold queries`);
for (const [outcome, all] of groupBy(outcomes, (outcome) => outcome)) console.log(`${all.length} ${outcome}`);
console.log(`median guard time: ${median(unseenMs)} ms for a new statement, ${median(seenMs)} ms for one seen before`);
process.exitCode = outcomes.every((outcome) => outcome.startsWith('same rows')) ? 0 : 1;
