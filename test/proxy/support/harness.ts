import { connect as connectSocket } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { type Config, parseConfig } from '../../../src/config/config.js';
import type { Login } from '../../../src/db/url.js';
import { log } from '../../../src/observe/log.js';
import type { DenialRecord } from '../../../src/observe/observer.js';
import { createAccessSource } from '../../../src/policy/access-source.js';
import type { ProxyLimits } from '../../../src/proxy/limits.js';
import { startProxy } from '../../../src/proxy/server.js';
import { connect, type EmbeddedPostgres } from '../../support/postgres.js';
import { RawClient } from './raw-client.js';
import { ScriptedAsker } from './scripted-asker.js';

log.level = process.env.ASKGATE_LOG || 'error';

interface Options {
  readonly config?: object;
  readonly limits?: Partial<ProxyLimits>;
  /** Puts the scripted answers through the guard. */
  readonly isGuarded?: boolean;
}

export type TestProxy = Awaited<ReturnType<typeof proxyFor>>;

/** A proxy with a scripted asker in front of a real server. `stop` also closes the clients made through it. */
export async function proxyFor(postgres: EmbeddedPostgres, options: Options = {}) {
  const configOf = (keys?: object) => parseConfig({ listen: 0, upstream: postgres.port, ...keys });
  let config: Config = configOf(options.config);
  const access = createAccessSource(() => config);
  const asker = new ScriptedAsker(options.isGuarded ? access : undefined);
  const denials: DenialRecord[] = [];
  const observer = {
    question() {},
    denial: (record: DenialRecord) => denials.push(record),
    connection: () => () => {},
  };
  const limits = { drainMs: 0, ...options.limits };
  const proxy = await startProxy({ config: () => config, asker, access, observer, limits });
  const port = 'port' in proxy.address ? proxy.address.port : 0;
  const url = (login: Partial<Login> = {}) => postgres.url({ port, ...login });
  return {
    asker,
    denials,
    port,
    url,
    connect: (login?: Partial<Login>, settings?: pg.ClientConfig) => connect(url(login), settings),
    raw: (login?: Partial<Login>) => RawClient.connect(url(login)),
    reload: (keys: object) => void (config = configOf(keys)),
    stop: proxy.close,
  };
}

/** The values of a query's rows. */
export async function valuesOf(client: pg.Client, text: string, values?: unknown[]): Promise<unknown[][]> {
  return [await client.query({ text, values, rowMode: 'array' })].flat().at(-1)!.rows;
}

/** ASK for a scripted answer. */
export function ask(sql: string): string {
  return `ASK $q$${sql}$q$`;
}

/** Polls until a condition holds. */
export async function until(condition: () => Promise<boolean>): Promise<void> {
  const signal = AbortSignal.timeout(30_000);
  while (!(await condition())) await sleep(20, undefined, { signal });
}

/** Sends bytes on a new connection, and returns all that comes back before it is closed. */
export function sendAndRead(port: number, ...packets: Buffer[]): Promise<string> {
  const socket = connectSocket(port, '127.0.0.1');
  socket.write(Buffer.concat(packets));
  return text(socket);
}
