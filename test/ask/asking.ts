import { after } from 'node:test';
import { createAsker } from '../../src/ask/pipeline.js';
import { parseConfig } from '../../src/config/config.js';
import { pgSession } from '../../src/db/pg-session.js';
import { startEngine } from '../../src/engine/start.js';
import { createAccessSource } from '../../src/policy/access-source.js';
import { connect, runSql, startPostgres } from '../support/postgres.js';

/** Runs the best valid query, for tests of what is written rather than of how sure the model is. */
export const UNGATED = { gate: { threshold: 0 }, answers: { min_confidence: 0 } };

export const SHOP = `
  CREATE TABLE customers (id int PRIMARY KEY, name text, country text, email text, deleted_at timestamptz);
  CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers, region text, status int, total_cents int);
  CREATE TABLE employees (id int PRIMARY KEY, name text, salary numeric);
  INSERT INTO customers VALUES (1, 'Ada', 'Spain', 'ada@example.com', NULL), (2, 'Bo', 'Spain', 'bo@example.com', NULL),
    (3, 'Cy', 'Germany', 'cy@example.com', NULL), (4, 'Di', 'Spain', 'di@example.com', now());
  INSERT INTO orders VALUES (1, 1, 'North', 0, 1000), (2, 1, 'North', 3, 2000), (3, 2, 'South', 3, 500), (4, 3, 'Atlantis', 1, 700);
  INSERT INTO employees VALUES (1, 'Eve', 100), (2, 'Flo', 300);
  CREATE ROLE support LOGIN PASSWORD 'secret';
  GRANT SELECT ON ALL TABLES IN SCHEMA public TO support;`;

/** A real Postgres and the real model for one test file. */
export async function startAsking() {
  const [postgres, engine] = await Promise.all([startPostgres(), startEngine()]);
  const clients = [];
  after(async () => {
    await Promise.all(clients.map((client) => client.end()));
    await Promise.all([engine.close(), postgres.stop()]);
  });

  async function createDatabase(database, script) {
    await runSql(postgres.url(), `CREATE DATABASE ${database}`);
    await runSql(postgres.url({ database }), script);
  }

  /** One proxy's pipeline. `prompts` is all that it showed the model, and `generations` counts its requests for SQL. */
  function pipeline(settings = {}) {
    const config = parseConfig(settings);
    const seen = { prompts: [], generations: 0, records: [] };
    const watched = {
      manifest: engine.manifest,
      gate: (prompt, job) => (seen.prompts.push(prompt.schema + prompt.question), engine.gate(prompt, job)),
      generate: (request, job) => (seen.generations++, engine.generate(request, job)),
    };
    const observer = { question: (record) => seen.records.push(record) };
    const asker = createAsker({
      config: () => config,
      engine: watched,
      access: createAccessSource(() => config),
      observer,
    });

    async function login(database, user) {
      const client = await connect(postgres.url({ database, ...(user && { user, password: 'secret' }) }));
      clients.push(client);
      const caller = { session: pgSession(client) };
      const ask = (text, more) => asker.ask({ text, ...more }, caller);
      return {
        client,
        ask,
        explain: (text, mode = 'plain') => asker.explain({ text }, mode, caller),
        examples: () => asker.examples(caller),
        rows: async (text, more) => caller.session.query((await ask(text, more)).executable),
      };
    }
    return { seen, login };
  }
  return { engine, createDatabase, pipeline };
}
