import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Login } from '../../src/db/url.js';

/**
 * A client program logs in as the PG* variables say, and either asks QUESTION in each way that its driver has, or
 * browses the catalog. For each step it prints "# name", then rows as "a|b|c", or "error SQLSTATE".
 */
type Task = 'ask' | 'browse';

export interface Driver {
  readonly name: string;
  readonly command: (task: Task) => readonly [string, ...string[]];
  /** It takes a statement's columns as final before it binds the parameters. */
  readonly fixesColumnsEarly?: boolean;
}

export const QUESTION = 'List the id, email and signup date of all customers';

const CLIENTS = fileURLToPath(new URL('clients', import.meta.url));
const BUILT = fileURLToPath(new URL('../../node_modules/.cache/drivers', import.meta.url));

const python = (script: string) => (task: Task) => [`${BUILT}/python/bin/python`, script, task] as const;

export const psql: Driver = { name: 'psql', command: (task) => ['psql', '-XAqt', '-f', `psql-${task}.sql`] };
export const psycopg: Driver = { name: 'psycopg', command: python('psycopg_client.py') };
export const jdbc: Driver = {
  name: 'pgJDBC',
  command: (task) => ['java', '-XX:TieredStopAtLevel=1', '-cp', `${BUILT}/java:${BUILT}/java/*`, 'JdbcClient', task],
};

export const DRIVERS: readonly Driver[] = [
  psql,
  psycopg,
  { name: 'asyncpg', command: python('asyncpg_client.py'), fixesColumnsEarly: true },
  { name: 'SQLAlchemy', command: python('sqlalchemy_client.py') },
  jdbc,
  { name: 'psqlODBC', command: python('odbc_client.py') },
  { name: 'pgx', command: (task) => [`${BUILT}/pgx`, task] },
];

/** What each step printed, by its name, and the driver's own words for any errors. Rejects if the program fails. */
export async function runClient(driver: Driver, task: Task, login: Login, settings: Record<string, string> = {}) {
  const [program, ...args] = driver.command(task);
  const env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    PGHOST: login.host,
    PGPORT: String(login.port),
    PGDATABASE: login.database,
    PGUSER: login.user,
    PGPASSWORD: login.password,
    QUESTION,
    ...settings,
  };
  const { stdout, stderr } = await promisify(execFile)(program, args, { cwd: CLIENTS, env, timeout: 120_000 });
  const steps = new Map<string, string>();
  for (const section of stdout.split(/^# /m).slice(1)) {
    const [name = '', ...lines] = section.trimEnd().split('\n');
    steps.set(name, lines.join('\n'));
  }
  return { steps, errors: stderr };
}
