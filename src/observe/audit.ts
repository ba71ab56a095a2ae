import { appendFileSync } from 'node:fs';
import { pino, stdTimeFunctions } from 'pino';
import { log } from './log.js';
import type { DenialRecord, QuestionRecord, StageTimes } from './observer.js';

export interface AuditOptions {
  /** Read at each record, so that a reload takes effect. */
  readonly settings: () => { readonly file?: string; readonly redact: boolean };
  /** SQL without its literals and comments. */
  readonly redactSql: (sql: string) => string;
}

export interface AuditLog {
  question(record: QuestionRecord): void;
  denial(record: DenialRecord): void;
}

const STANDARD_OUTPUT = '-';
const OWNER_ONLY = 0o600;

/** Such as ALTER ROLE … PASSWORD, or a connection string. */
const MAY_HOLD_PASSWORD = /password|:\/\/\S*@/i;

/** Throws if the file cannot be written now. A later failure is logged, and does not stop questions. */
export function createAuditLog({ settings, redactSql }: AuditOptions): AuditLog {
  // Opening the file for each line costs little beside a question, and follows log rotation with no signal.
  const append = (text: string) => {
    const { file } = settings();
    try {
      if (file === STANDARD_OUTPUT) process.stdout.write(text);
      else if (file !== undefined) appendFileSync(file, text, { mode: OWNER_ONLY });
    } catch (cause) {
      throw new Error(`could not write the audit log: ${(cause as Error).message}`, { cause });
    }
  };
  append('');

  const lines = pino<'question' | 'denial'>(
    {
      customLevels: { question: 31, denial: 32 },
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (event) => ({ event }) },
      serializers: { ms: roundedTimes },
    },
    { write: append },
  );
  const write = (event: 'question' | 'denial', record: () => object) => {
    try {
      if (settings().file !== undefined) lines[event](record());
    } catch (error) {
      log.error((error as Error).message);
    }
  };

  // A reason can quote the question or the statement, so it goes when they do.
  const redactQuestion = ({ sql, correction, ...record }: QuestionRecord) => ({
    ...record,
    question: undefined,
    reason: undefined,
    sql: sql && redactSql(sql),
    correction: correction && redactSql(correction),
  });
  const redactDenial = (record: DenialRecord) => ({ ...record, reason: undefined, sql: redactSql(record.sql) });
  const mustRedact = (sql = '') => settings().redact || MAY_HOLD_PASSWORD.test(sql);

  return {
    question: (record) => write('question', () => (mustRedact(record.correction) ? redactQuestion(record) : record)),
    denial: (record) => write('denial', () => (mustRedact(record.sql) ? redactDenial(record) : record)),
  };
}

function roundedTimes(times: StageTimes): Record<string, number> {
  return Object.fromEntries(Object.entries(times).map(([stage, ms]) => [stage, Number(ms.toFixed(3))]));
}
