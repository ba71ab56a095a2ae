import pg from 'pg';
import type { Explanation } from '../ask/asker.js';
import { firstRows } from '../db/first-rows.js';
import { PgError, SessionAborted } from '../db/pg-error.js';
import { pgSession } from '../db/pg-session.js';
import type { Session } from '../db/session.js';
import { quoteLiteral } from '../sql/print.js';
import type { Connect } from './databases.js';
import { groupBy } from './group-by.js';
import { isLeftOut, type LabelledQuestion } from './questions.js';
import { sameRows } from './same-rows.js';

export interface Result extends LabelledQuestion {
  /** The row of EXPLAIN ASK. Null when it failed. */
  readonly explanation: Explanation | null;
  /** Whether the query gives a gold query's rows. Null when there is nothing to judge it by. */
  readonly right: boolean | null;
  /** Why the question, or one of its gold queries, could not be run. */
  readonly error?: string;
}

export interface RunOptions {
  readonly connectToProxy: Connect;
  /** EXPLAIN ASK shows a query before the policy's rewrite, so both it and the gold ones run on the server itself. */
  readonly connectToServer: Connect;
  readonly gateOnly: boolean;
  readonly onResult?: () => void;
}

const QUERY_TIMEOUT_MS = 30_000;

/** Puts each question to the proxy once. It goes a database at a time, so that the model reads each schema once. */
export async function runQuestions(questions: readonly LabelledQuestion[], options: RunOptions): Promise<Result[]> {
  const results = new Map<LabelledQuestion, Result>();
  for (const [database, group] of groupBy(questions, ({ db }) => db)) {
    const server = await options.connectToServer(database);
    let proxy: pg.Client | undefined;
    try {
      proxy = await options.connectToProxy(database);
      for (const question of group) {
        results.set(question, await resultOf(question, proxy, pgSession(server), options.gateOnly));
        options.onResult?.();
      }
    } finally {
      await Promise.all([server.end(), proxy?.end()]);
    }
  }
  return questions.flatMap((question) => results.get(question) ?? []);
}

async function resultOf(item: LabelledQuestion, proxy: pg.Client, server: Session, gateOnly: boolean): Promise<Result> {
  const isJudged = !gateOnly && item.answerable && item.sql.length > 0 && !isLeftOut(item);
  let explanation: Explanation;
  try {
    explanation = await explain(proxy, item.question, gateOnly);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || error.severity === 'FATAL') throw error;
    return { ...item, explanation: null, right: isJudged ? false : null, error: error.message };
  }
  try {
    return { ...item, explanation, right: isJudged ? await isRight(explanation.sql, item.sql, server) : null };
  } catch (error) {
    if (!isQueryError(error)) throw error;
    return { ...item, explanation, right: null, error: `its gold query failed: ${error.message}` };
  }
}

async function explain(proxy: pg.Client, question: string, gateOnly: boolean): Promise<Explanation> {
  const { rows } = await proxy.query<Explanation>(
    `EXPLAIN (${gateOnly ? 'GATE' : 'FORCE'}) ASK ${quoteLiteral(question)}`,
  );
  if (!rows[0]) throw new Error('EXPLAIN ASK returned no row');
  return rows[0];
}

async function isRight(sql: string | null, goldQueries: readonly string[], server: Session): Promise<boolean> {
  const options = { timeoutMs: QUERY_TIMEOUT_MS };
  const golds = [];
  for (const gold of goldQueries) golds.push(await server.query(gold, options));
  if (sql === null) return false;
  try {
    // One row more than the gold is enough to show that a runaway join is wrong.
    const rows = await server.query(firstRows(sql, Math.max(...golds.map(({ length }) => length)) + 1), options);
    return golds.some((gold) => sameRows(gold, rows));
  } catch (error) {
    if (!isQueryError(error)) throw error;
    return false;
  }
}

function isQueryError(error: unknown): error is PgError {
  return error instanceof PgError && !(error instanceof SessionAborted);
}
