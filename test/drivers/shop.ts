import assert from 'node:assert/strict';
import { createAsker } from '../../src/ask/pipeline.js';
import { companyRules, createCompany, type Role } from '../../src/cli/demo/company.js';
import type { PostgresOptions } from '../../src/cli/demo/embedded-postgres.js';
import { parseConfig } from '../../src/config/config.js';
import { type Login, postgresUrl } from '../../src/db/url.js';
import type { RunningEngine } from '../../src/engine/start.js';
import { createAccessSource } from '../../src/policy/access-source.js';
import { type RunningProxy, startProxy } from '../../src/proxy/server.js';
import { connect, freePort, runSql, startPostgres } from '../support/postgres.js';
import { type Driver, QUESTION, runClient } from './drivers.js';

const UP_TO = 'SELECT id, signup_date FROM customers WHERE id <= $1 ORDER BY id';

// With no thresholds, the matrix does not depend on how a model was calibrated.
const ANSWERS = {
  gate: { threshold: 0 },
  answers: { min_confidence: 0 },
  verified: [{ question: 'customers up to $1', sql: UP_TO }],
};
const REFUSES = { gate: { threshold: 1 } };

const observer = { question() {}, denial() {}, connection: () => () => {} };

export type Shop = Awaited<ReturnType<typeof openShop>>;

/** A query's rows as the client programs print them. */
export async function linesOf(login: Login, text: string): Promise<string> {
  const client = await connect(postgresUrl(login), { types: { getTypeParser: () => String } });
  const { rows } = await client.query({ text, rowMode: 'array' }).finally(() => client.end());
  return rows.map((row) => row.join('|')).join('\n');
}

/** The demo's database and rules, with the real pipeline behind any number of proxies. */
export async function openShop(engine: RunningEngine, options: PostgresOptions) {
  const postgres = await startPostgres(options);
  const logins = await createCompany(postgres);
  const configOf = (keys: object) => ({ ...parseConfig(keys), roles: companyRules().roles });
  const rules = configOf({});
  const access = createAccessSource(() => rules);
  const askerFor = (config = rules) => createAsker({ config: () => config, engine, access });
  const [answering, refusing] = [askerFor(configOf(ANSWERS)), askerFor(configOf(REFUSES))];
  const proxies: RunningProxy[] = [];

  /** Resolves to the proxy's port. */
  async function proxy(keys: object = {}, asker = answering): Promise<number> {
    const port = await freePort();
    const config = configOf({ listen: port, upstream: postgres.port, ...keys });
    proxies.push(await startProxy({ config: () => config, asker, access, observer, limits: { drainMs: 0 } }));
    return port;
  }

  const ports = { direct: postgres.port, answering: await proxy(), refusing: await proxy({}, refusing) };
  const login = (role: Role, port: number): Login => ({
    ...logins.find(({ user }) => user === role)!,
    host: postgres.host,
    port,
  });

  /** By step: what Postgres itself gives for the model's SQL, with the role's mask put on here. */
  async function rowsFor(role: Role) {
    const [explained] = await runSql(postgresUrl(login(role, ports.answering)), `EXPLAIN ASK '${QUESTION}'`);
    assert.equal(explained?.decision, 'answer', String(explained?.reason));
    const direct = async (sql: string) => {
      const lines = await linesOf(login(role, ports.direct), sql);
      return role === 'support' ? lines.replace(/[^|\n]+@/g, '***@') : lines;
    };
    return {
      answer: await direct(String(explained.sql)),
      json: await direct(`SELECT email FROM (${explained.sql}) AS answer`),
      value: await direct(UP_TO.replace('$1', '7')),
      plain: await direct('SELECT email FROM customers WHERE id = 7'),
    };
  }

  const rows = { analyst: await rowsFor('analyst'), support: await rowsFor('support') };
  assert.ok(rows.analyst.answer.split('\n').length > 100, 'the answer must take a cursor several fetches');

  return {
    ports,
    rows,
    login,
    proxy,
    /** Runs a driver's questions, and checks every step. */
    async assertAnswers(driver: Driver, role: Role, port: number, settings?: Record<string, string>) {
      const { answer, ...others } = rows[role];
      const parameter = driver.fixesColumnsEarly ? 'error 0A000' : answer;
      const run = await runClient(driver, 'ask', login(role, port), settings);
      assertSteps(run, { ...others, parameter, declare: '' }, answer);
    },
    async close() {
      await Promise.all(proxies.map(({ close }) => close()));
      await postgres.stop();
    },
  };
}

/** Each program ends with plain SQL, which shows that it ran to its end and that the session is still good. */
export function assertSteps(
  { steps, errors }: Awaited<ReturnType<typeof runClient>>,
  byName: Readonly<Record<string, string>>,
  otherwise: string,
): void {
  assert.equal([...steps.keys()].at(-1), 'plain', errors);
  for (const [name, printed] of steps) {
    const expected = byName[name] ?? otherwise;
    assert.ok(printed === expected, `${name}: ${printed.slice(0, 200)}\nand not: ${expected.slice(0, 200)}\n${errors}`);
  }
}
