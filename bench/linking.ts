// How often the tables chosen for a question hold all that its query needs, when its schema is lost in a large one.
// Usage: node --import tsx bench/linking.ts DATA_FOLDER
import path from 'node:path';
import { connectTo } from '../src/cli/connect.js';
import { EmbeddedPostgres } from '../src/cli/demo/embedded-postgres.js';
import { parseConfig } from '../src/config/config.js';
import { pgSession } from '../src/db/pg-session.js';
import { findDump, loadDatabase } from '../src/eval/databases.js';
import { groupBy } from '../src/eval/group-by.js';
import { readQuestions } from '../src/eval/questions.js';
import { knownOutline } from '../src/link/annotate.js';
import { linkQuestion } from '../src/link/link.js';
import { StoredValues } from '../src/link/stored-values.js';
import { createAccessSource } from '../src/policy/access-source.js';
import { targetOf } from '../src/train/examples/target.js';

const [data = '', questionsFile = 'probes/corpus/dev.jsonl'] = process.argv.slice(2);
const config = parseConfig({});
const access = createAccessSource(() => config);
const postgres = await EmbeddedPostgres.start();
const connect = connectTo(postgres.target());

await loadDatabase(connect, 'large', path.join(data, 'samples', 'databases', 'musicbrainz.sql.gz'));
const answerable = readQuestions(questionsFile).filter(({ sql }) => sql.length > 0);
const times: number[] = [];
let complete = 0;

for (const [database = '', questions] of groupBy(answerable, ({ db }) => db)) {
  await loadDatabase(connect, database, findDump(questionsFile, database), 'large');
  const client = await connect(database);
  const session = pgSession(client);
  for (const { question, sql } of questions) {
    const started = performance.now();
    const granted = await access.accessFor(session);
    const whole = await knownOutline(granted, config);
    const { outline } = await linkQuestion(question, whole, {}, new StoredValues(session, granted));
    times.push(performance.now() - started);
    const isShown = ({ table, field }: ReturnType<typeof targetOf>['needs'][number]) =>
      outline.some(({ name, fields }) => name === table.name && (!field || fields.includes(field)));
    if (sql.some((query) => targetOf(query, whole).needs.every(isShown))) complete++;
    else if (process.env.MISSES) console.log(question, '|', sql[0], '|', outline.map(({ name }) => name).join());
  }
  await client.end();
}
await postgres.stop();

times.sort((a, b) => a - b);
console.log(`All that is needed is shown for ${complete} of ${answerable.length} questions.`);
console.log(
  `Catalog and linking: median ${times[times.length >> 1]!.toFixed(1)} ms, longest ${times.at(-1)!.toFixed(0)} ms.`,
);
