import { after } from 'node:test';
import { createAsker } from '../../src/ask/pipeline.js';
import { parseConfig } from '../../src/config/config.js';
import { pgSession } from '../../src/db/pg-session.js';
import { startGenerator } from '../../src/generators/start.js';
import { createAccessSource } from '../../src/policy/access-source.js';
import { connect, runSql, startPostgres } from '../support/postgres.js';

const SHOP = `
  CREATE TYPE tier AS ENUM ('bronze', 'platinum');
  CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, country text, tier tier);
  CREATE TABLE "Orders" (id int PRIMARY KEY, "customerId" int REFERENCES customers, total numeric);
  CREATE TABLE payroll (id int PRIMARY KEY, salary numeric);
  COMMENT ON COLUMN "Orders".total IS 'in euros';
  INSERT INTO customers VALUES (1, 'Ada', 'SPAIN', 'bronze'), (2, 'Bo', 'SPAIN', 'platinum'), (3, 'Cy', 'Germany', NULL);
  INSERT INTO "Orders" VALUES (1, 1, 10), (2, 1, 20), (3, 3, 5);
  CREATE ROLE support LOGIN PASSWORD 'secret';
  GRANT SELECT ON ALL TABLES IN SCHEMA public TO support;`;

/** These tests are about what follows the gate, so it passes everything but the weather. */
const GATE = {
  manifest: { threshold: 0.5, minConfidence: 0.99 },
  gate: async ({ question }) => ({ answerability: /weather/.test(question) ? 0 : 1, kind: 'off_topic', modelMs: 0 }),
};

/** A real Postgres for one test file. `asking` builds a pipeline from a config, and logs in. */
export async function startShop() {
  const postgres = await startPostgres();
  await runSql(postgres.url(), SHOP);
  const closers = [];
  after(async () => {
    await Promise.all(closers.map((close) => close?.()));
    await postgres.stop();
  });

  async function asking(settings, user = undefined) {
    const config = parseConfig(settings);
    const { generator, close } = await startGenerator(config.generator);
    const client = await connect(postgres.url(user && { user, password: 'secret' }));
    closers.push(close, () => client.end());
    const records = [];
    const observer = { question: (record) => records.push(record) };
    const access = createAccessSource(() => config);
    const asker = createAsker({ config: () => config, engine: GATE, generator, access, observer });
    const session = pgSession(client);
    const ask = (text, { signal, values } = {}) => asker.ask({ text, values }, { session, signal });
    return {
      client,
      records,
      ask,
      explain: (text) => asker.explain({ text }, 'plain', { session }),
      rows: async (text, more) => session.query((await ask(text, more)).executable),
    };
  }
  return { url: postgres.url(), asking };
}
