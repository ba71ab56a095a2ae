import { createRequire } from 'node:module';
import { userInfo } from 'node:os';
import pg from 'pg';
import { parse, toClientConfig } from 'pg-connection-string';
import { formatAddress, parseUpstream, type Upstream } from '../config/address.js';
import type { Connect } from '../eval/databases.js';

type PasswordFile = (login: pg.ClientConfig, found: (password?: string) => void) => void;

/** A server and a login, with all that the URL left out filled in. */
export interface Target {
  readonly upstream: Upstream;
  readonly login: pg.ClientConfig;
}

const CONNECT_TIMEOUT_MS = 10_000;
const NO_TLS = 'The server does not support SSL connections';
const URL_FORM = 'expected a URL such as postgres://USER@HOST:PORT/DATABASE, with special characters percent-encoded';

const passwordFile = createRequire(import.meta.url)('pgpass') as PasswordFile;

/** Reads a URL or a database's name as psql does, with the PG* variables for what it leaves out. */
export function targetOf(urlOrName: string): Target {
  const { env } = process;
  const parsed = parseUrl(withTlsVariables(asUrl(urlOrName)));
  const host = parsed.host || env.PGHOST || 'localhost';
  const port = parsed.port || env.PGPORT || '5432';
  const user = parsed.user || env.PGUSER || userInfo().username;
  const server = new URLSearchParams({ host, port, sslmode: String(parsed.sslmode) });
  if (parsed.sslrootcert) server.set('sslrootcert', String(parsed.sslrootcert));
  return {
    upstream: parseUpstream(`postgres://?${server}`),
    login: {
      application_name: env.PGAPPNAME || 'askgate',
      ...toClientConfig(parsed),
      ...(host.startsWith('/') && { ssl: false }),
      host,
      port: Number(port),
      user,
      password: parsed.password || env.PGPASSWORD,
      database: parsed.database || env.PGDATABASE || user,
    },
  };
}

/** Connects to the target, or with its login to a proxy in front of it. The error names the server and the cause. */
export async function openClient(
  { upstream, login }: Target,
  proxy?: { host: string; port: number },
): Promise<pg.Client> {
  const settings = { ...login, password: passwordOf(login), ...(proxy && { ...proxy, ssl: false }) };
  try {
    return await connected(settings).catch((error: Error) => {
      if (upstream.sslmode !== 'prefer' || error.message !== NO_TLS) throw error;
      return connected({ ...settings, ssl: false });
    });
  } catch (cause) {
    // A name with several addresses fails with an error for each, and no message of its own.
    const { message } = (cause instanceof AggregateError ? cause.errors[0] : cause) as Error;
    const server = `${formatAddress(upstream.address)} as role "${login.user}"`;
    const { detail, hint } = cause as pg.DatabaseError;
    throw Object.assign(new Error(`could not connect to ${server}: ${message}`, { cause }), { detail, hint });
  }
}

/** Opens connections to any database of the target's server, through a proxy if one is given. */
export function connectTo({ upstream, login }: Target, proxy?: { host: string; port: number }): Connect {
  return (database = login.database) => openClient({ upstream, login: { ...login, database } }, proxy);
}

export async function withClient<Result>(url: string, use: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = await openClient(targetOf(url));
  try {
    return await use(client);
  } finally {
    await client.end();
  }
}

async function connected(settings: pg.ClientConfig): Promise<pg.Client> {
  const client = new pg.Client({ connectionTimeoutMillis: CONNECT_TIMEOUT_MS, ...settings });
  // A connection lost while idle fails the next query, which is where it gets reported.
  client.on('error', () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}

/** Called only if the server asks for a password. */
function passwordOf(login: pg.ClientConfig): () => Promise<string> {
  return async () => {
    const password = login.password || (await new Promise((resolve) => passwordFile(login, resolve)));
    if (typeof password !== 'string')
      throw new Error('it needs a password; put it in the URL, PGPASSWORD or ~/.pgpass');
    return password;
  };
}

function asUrl(urlOrName: string): string {
  if (/^postgres(ql)?:\/\//i.test(urlOrName)) return urlOrName;
  if (/[:/@=?#]/.test(urlOrName)) throw new Error(URL_FORM);
  return `postgres:///${encodeURI(urlOrName)}`;
}

/** The parser derives the TLS settings from the URL alone, so the variables go into it. */
function withTlsVariables(url: string): string {
  const [base, ...query] = url.split('?');
  const parameters = new URLSearchParams(query.join('?'));
  for (const name of ['sslmode', 'sslrootcert', 'sslcert', 'sslkey']) {
    const variable = process.env[`PG${name.toUpperCase()}`];
    if (variable && !parameters.has(name)) parameters.set(name, variable);
  }
  if (parameters.get('sslrootcert') === 'system') {
    parameters.delete('sslrootcert');
    parameters.set('sslmode', 'verify-full');
  }
  if (!parameters.has('sslmode')) parameters.set('sslmode', 'prefer');
  return `${base}?${parameters}`;
}

function parseUrl(url: string): ReturnType<typeof parse> {
  try {
    return parse(url, { useLibpqCompat: true });
  } catch (cause) {
    // The URL stays out of the message, as it may hold a password.
    throw cause instanceof TypeError || cause instanceof URIError ? new Error(URL_FORM, { cause }) : cause;
  }
}
