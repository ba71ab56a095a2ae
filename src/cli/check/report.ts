import type pg from 'pg';
import type { ConfigPath, ConfigProblem } from '../../config/problems.js';
import { PgError } from '../../db/pg-error.js';
import { errorFields, queryText } from '../../db/pg-session.js';
import { NameError } from '../../policy/pattern.js';
import { SqlSyntaxError } from '../../sql/parse.js';

/** Collects the problems of a config, so that one does not hide the next. */
export class Report {
  readonly problems: ConfigProblem[] = [];

  /** Runs a check, and notes its failure as a problem of the setting at `path`. */
  async check(path: ConfigPath, run: () => unknown): Promise<void> {
    try {
      await run();
    } catch (error) {
      if (!(error instanceof NameError || error instanceof SqlSyntaxError || error instanceof PgError)) throw error;
      this.problems.push({
        path,
        message: error.message,
        suggestion: error instanceof NameError ? error.suggestion : '',
      });
    }
  }
}

/** Has Postgres resolve a query's names and types. That runs nothing, and needs no privilege on its tables. */
export async function typeCheck(client: pg.Client, sql: string): Promise<void> {
  await queryText(client, `PREPARE askgate_check AS ${sql}`).catch((error: unknown) => {
    throw new PgError(errorFields(error));
  });
  await client.query('DEALLOCATE askgate_check');
}
