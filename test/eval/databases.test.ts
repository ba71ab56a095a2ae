import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { findDump, loadDatabase } from '../../src/eval/databases.js';
import { connect, type EmbeddedPostgres, runSql, startPostgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';

const DUMP = String.raw`\restrict Ab12
SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.notes (id int, body text);
CREATE TABLE public.empty (id int);
COPY public.empty (id) FROM stdin;
\.
COPY public.notes (id, body) FROM stdin;
1	naïve; 'text' \\.
2	\N
\.

INSERT INTO public.notes VALUES (3, 'last');
\unrestrict Ab12
`;

const folder = scratchFolder({
  'databases/My notes.sql.gz': gzipSync(DUMP),
  'databases/broken.sql': 'SELECT nothing;',
});
const questions = path.join(folder, 'dev.jsonl');

let postgres: EmbeddedPostgres;
before(async () => (postgres = await startPostgres()));
after(() => postgres.stop());

const load = (name: string) =>
  loadDatabase((database = 'postgres') => connect(postgres.url({ database })), name, findDump(questions, name));

test("pg_dump's output loads with no psql, COPY blocks included", async () => {
  await load('My notes');
  const rows = await runSql(postgres.url({ database: 'My notes' }), 'SELECT body FROM notes ORDER BY id');
  assert.deepEqual(rows, [{ body: "naïve; 'text' \\." }, { body: null }, { body: 'last' }]);
});

test('a dump that fails is named, with the cause', async () => {
  await assert.rejects(load('broken'), /broken\.sql": column "nothing" does not exist/);
});

test('a missing dump, or a name that leaves the folder, is an error', () => {
  assert.throws(() => findDump(questions, 'absent'), /database "absent" has no dump/);
  assert.throws(() => findDump(questions, '../databases/broken'), /must not hold a path/);
});
