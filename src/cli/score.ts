import type { Config } from '../config/config.js';
import { loadConfig } from '../config/load.js';
import { findDump, loadDatabase } from '../eval/databases.js';
import { type LabelledQuestion, readQuestions, verifiedQuestions } from '../eval/questions.js';
import { type Result, runQuestions } from '../eval/run.js';
import { seededSample } from '../eval/sample.js';
import { connectTo, type Target, targetOf } from './connect.js';
import { EmbeddedPostgres } from './demo/embedded-postgres.js';
import { freePort, LOOPBACK } from './free-port.js';
import { startStack } from './stack.js';
import { counted, printable, withProgress } from './terminal.js';

export interface ScoreOptions {
  readonly url?: string;
  readonly limit?: number;
  readonly gateOnly?: boolean;
}

const ERRORS_SHOWN = 5;

/** Puts a file's questions to a proxy of our own, in front of the named server or an embedded one. */
export async function scoreFile(
  file: string,
  config: Config,
  { url, limit, gateOnly = false }: ScoreOptions,
): Promise<Result[]> {
  const all = /\.ya?ml$/i.test(file) ? verifiedQuestions(loadConfig(file).config) : readQuestions(file);
  if (all.length === 0) throw new Error(`${file}: holds no verified questions`);
  const questions = limit === undefined ? all : seededSample(all, limit);
  const score = (target: Target) => scoreOn(target, questions, config, gateOnly);
  return url === undefined ? withDatabases(file, questions, score) : score(targetOf(url));
}

/** Loads the dumps that the questions need into an embedded Postgres, for as long as `use` runs. */
export async function withDatabases<Value>(
  file: string,
  questions: readonly LabelledQuestion[],
  use: (target: Target) => Promise<Value>,
): Promise<Value> {
  const dumps = new Map<string, string>();
  for (const { id, db } of questions) {
    if (db === undefined) throw new Error(`${file}: ${id} has no "db" to load; name a database with --url`);
    if (!dumps.has(db)) dumps.set(db, findDump(file, db));
  }
  const postgres = await EmbeddedPostgres.start();
  try {
    const target = postgres.target();
    await withProgress(`Loading ${counted(dumps.size, 'database')}`, dumps.size, async (advance) => {
      for (const [database, dump] of dumps) await loadDatabase(connectTo(target), database, dump).then(advance);
    });
    return await use(target);
  } finally {
    await postgres.stop();
  }
}

async function scoreOn(target: Target, questions: readonly LabelledQuestion[], config: Config, gateOnly: boolean) {
  const listen = { host: LOOPBACK, port: await freePort() };
  // A verified question would be answered from its label, and the run is no part of the real proxy's record.
  const apart = { verified: [], audit: { redact: false }, metrics: {}, tls: undefined, auth: 'relay' as const };
  const own = { ...config, ...apart, roles: withoutRateLimits(config.roles), listen, upstream: target.upstream };
  const stack = await startStack(() => own);
  try {
    const connections = { connectToProxy: connectTo(target, listen), connectToServer: connectTo(target) };
    return await withProgress(`Asking ${counted(questions.length, 'question')}`, questions.length, (onResult) =>
      runQuestions(questions, { ...connections, gateOnly, onResult }),
    );
  } finally {
    await stack.close();
  }
}

function withoutRateLimits(roles: Config['roles']): Config['roles'] {
  const entries = Object.entries(roles).map(([role, rules]) => [
    role,
    { ...rules, limits: { ...rules.limits, questions_per_minute: undefined } },
  ]);
  return Object.fromEntries(entries);
}

/** Says which questions could not be run, and makes the command fail once it has printed the rest. */
export function reportErrors(results: readonly Result[]): void {
  const failed = results.filter(({ error }) => error !== undefined);
  if (failed.length === 0) return;
  const shown = failed.slice(0, ERRORS_SHOWN).map(({ id, error }) => `  ${id}: ${error}`);
  console.error(printable([`${counted(failed.length, 'question')} could not be scored:`, ...shown].join('\n')));
  process.exitCode = 1;
}
