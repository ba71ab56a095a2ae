// askgate serve under load: memory, stalls of its event loop, every reply checked, and how soon a generation stops.
// Run it on a quiet machine. It exits with 1 after a wrong or lost reply.
//   npm run build && node --import tsx bench/load.ts [--minutes 10]
import { availableParallelism, cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { companyRules, createCompany } from '../src/cli/demo/company.js';
import { formatTable } from '../src/cli/terminal.js';
import { connect, freePort, runSql, startPostgres } from '../test/support/postgres.js';
import { scratchFile } from '../test/support/scratch.js';
import { Server } from './load/server.js';
import { median, timeStopping, TRIALS } from './load/stopping.js';
import { newQuestion, Traffic, VERDICTS } from './load/traffic.js';

const IDLE_CONNECTIONS = 1000;
const CLIENTS = 16;
const TABLES = 2000;
const SAMPLES = 10;
const LOST_AFTER_MS = 120_000;

const WIDE_SCHEMA = `
  DO $$ BEGIN FOR n IN 1..${TABLES} LOOP
    EXECUTE format('CREATE TABLE ledger_%s (id integer PRIMARY KEY, parent_id integer REFERENCES ledger_%s, title text,
      status text, owner_name text, amount numeric, quantity integer, created_at timestamp, due date, note_%1$s text)',
      n, (n + 1) / 2);
  END LOOP; END $$;
  CREATE TABLE invoices (id integer PRIMARY KEY, customer text, total numeric);
  GRANT SELECT ON ALL TABLES IN SCHEMA public TO analyst`;

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
const print = (title: string, head: string[], rows: string[][]) =>
  console.log(`\n${title}\n${formatTable(head, rows)}`);

/** Analyst and support take turns, so half of the clients are guarded. */
async function openMany(count: number): Promise<pg.Client[]> {
  const clients: pg.Client[] = [];
  while (clients.length < count) clients.push(await open(logins[clients.length % logins.length]));
  return clients;
}

async function measureIdle(): Promise<void> {
  const before = await server.readCollected();
  const clients = await openMany(IDLE_CONNECTIONS);
  const [opened, collected] = [await server.read(), await server.readCollected()];
  await Promise.all(clients.map((client) => client.end()));
  const rows = Object.entries({ 'Just opened': opened, 'After a collection': collected }).map(([name, after]) => [
    name,
    megabytes(after.rss - before.rss),
    megabytes(after.heap - before.heap),
  ]);
  print(`What ${IDLE_CONNECTIONS} idle connections add to the proxy`, ['MB', 'Resident', 'Heap'], rows);
}

async function measureLoad(traffic: Traffic): Promise<void> {
  const before = await server.readCollected();
  const rows: string[][] = [];
  await traffic.during(async () => {
    for (let sample = 1; sample <= SAMPLES; sample++) {
      await sleep((minutes * 60_000) / SAMPLES);
      const { rss, heap, modelRss, stallMs } = await server.read();
      rows.push([
        ((sample * minutes) / SAMPLES).toFixed(2),
        ...[rss, heap, modelRss].map(megabytes),
        stallMs.toFixed(1),
      ]);
    }
  });
  const after = await server.readCollected();
  const head = ['Minute', 'Proxy, MB', 'Its heap, MB', 'Model, MB', 'Longest stall, ms'];
  print(`${CLIENTS} clients without pause`, head, rows);
  console.log(`Heap after a collection: ${megabytes(before.heap)} MB before, ${megabytes(after.heap)} MB after`);
}

async function measureWideCatalog(traffic: Traffic): Promise<void> {
  await runSql(postgres.url(), 'CREATE DATABASE wide');
  await runSql(postgres.url({ database: 'wide' }), WIDE_SCHEMA);
  const rows: string[][] = [];
  async function step<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    await server.read();
    const started = performance.now();
    const result = await work();
    rows.push([name, (performance.now() - started).toFixed(0), (await server.read()).stallMs.toFixed(1)]);
    return result;
  }
  await traffic.during(async () => {
    const client = await step('Login', () => open({ ...logins[0]!, database: 'wide' }));
    await step('First question', () => client.query("EXPLAIN (FORCE) ASK 'How many invoices are there'"));
    await step('Second question', () => client.query("EXPLAIN (FORCE) ASK 'What is the average total of invoices'"));
    await client.end();
  });
  print(`A new database of ${TABLES} tables, beside those clients`, ['ms', 'Took', 'Longest stall'], rows);
}

function printReplies({ replies }: Traffic): void {
  const rows = [...replies].map(([kind, counts]) => [kind, ...VERDICTS.map((one) => String(counts.get(one) ?? 0))]);
  print(
    'Replies. Refused and misread ones come from the model, wrong and lost ones from the proxy',
    ['', ...VERDICTS],
    rows,
  );
}

async function measureStopping(): Promise<void> {
  const rows = [...(await timeStopping(server, open))].map(([name, times]) => {
    const figures = [median(times), Math.max(...times)].map((ms) => ms.toFixed(1));
    return [name, `${times.length} of ${TRIALS}`, ...figures];
  });
  print('Until a generation has stopped', ['ms', 'Caught generating', 'Median', 'Longest'], rows);
}

const minutes = Number(parseArgs({ options: { minutes: { type: 'string', default: '10' } } }).values.minutes);
if (!(minutes > 0)) throw new Error('--minutes must be a positive number');
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);

const postgres = await startPostgres({ settings: { max_connections: String(IDLE_CONNECTIONS + 100) } });
const logins = await createCompany(postgres);
const port = await freePort();
const open = (login = logins[0]) => connect(postgres.url({ ...login, port }), { query_timeout: LOST_AFTER_MS });
const config = { listen: port, upstream: postgres.port, roles: companyRules().roles };
const server = await Server.start(scratchFile('askgate.yaml', JSON.stringify(config)));
const direct = new pg.Pool({ connectionString: postgres.url(logins[0]), max: 2 });
try {
  const clients = await openMany(CLIENTS);
  // Each role's schema is read once, by the proxy and by the model, before anything is measured.
  for (const client of clients.slice(0, logins.length)) await client.query(`EXPLAIN (FORCE) ${newQuestion().text}`);
  await measureIdle();
  await measureStopping();
  const traffic = new Traffic(clients, direct);
  await measureLoad(traffic);
  await measureWideCatalog(traffic);
  printReplies(traffic);
  process.exitCode = traffic.isSound ? 0 : 1;
} finally {
  await Promise.all([server.stop(), direct.end()]);
  await postgres.stop();
}
