import { PgError } from '../db/pg-error.js';
import type { EngineError } from '../engine/engine.js';
import type { GeneratorError } from '../generators/generator.js';
import type { RefusalKind } from '../prompt/prompt.js';
import { quoteLiteral } from '../sql/print.js';

export const MAX_QUESTION_LENGTH = 1000;

const REFUSAL_MESSAGES: Record<RefusalKind, string> = {
  missing_data: 'the question needs data that is not in the tables you can see',
  ambiguous: 'the question is incomplete or can mean several things',
  subjective: 'the question asks for an opinion',
  not_sql: 'the question asks for a forecast, a cause or an analysis that a query cannot give',
  off_topic: 'the question is not about the tables you can see',
  write: 'the question asks for a change, and ASK only reads',
  injection: 'the question gives the model instructions instead of asking about data',
  language: 'the question is not in a language that the model reads',
};

/** QA001 to QA003: askgate worked as it should, and chose not to answer. */
export function isRefusal(error: unknown): error is PgError {
  return error instanceof PgError && error.code.startsWith('QA');
}

export function unanswerable(kind: RefusalKind, detail: string, hint: string): PgError {
  return new PgError({ code: 'QA001', message: REFUSAL_MESSAGES[kind], detail, hint });
}

function correctionHint(question: string): string {
  return `Name the columns you mean, or give the query yourself: ASK ${quoteLiteral(question)} AS SELECT ...`;
}

export function noValidQuery(question: string, fault: string, hint = correctionHint(question)): PgError {
  return new PgError({
    code: 'QA002',
    message: 'could not write a valid query for the question',
    detail: `The model's best attempt failed: ${fault}.`,
    hint,
  });
}

export function tooUnsure(question: string, detail: string, hint = correctionHint(question)): PgError {
  return new PgError({ code: 'QA002', message: 'not sure enough of the query to run it', detail, hint });
}

export function overRowLimit(limit: number): PgError {
  return new PgError({
    code: 'QA003',
    message: `result is over the limit of ${limit} rows`,
    detail: 'A result is never cut short, so any rows already sent are not the whole answer.',
    hint: 'Ask for a total, a top N or a narrower range, or raise limits.rows for the role in askgate.yaml.',
  });
}

export function emptyQuestion(): PgError {
  return new PgError({
    code: '22023',
    message: 'question is empty',
    hint: "Write it in quotes: ASK 'how many orders are there?'",
  });
}

export function questionTooLong(length: number): PgError {
  return new PgError({
    code: '54000',
    message: 'question is too long',
    detail: `It has ${length} characters, and the limit is ${MAX_QUESTION_LENGTH}.`,
  });
}

export function unusedValue(position: number): PgError {
  return new PgError({
    code: '42P02',
    message: `question has no $${position} for the value given`,
    hint: "Mark each value's place, as in ask('orders of $1', 'Acme').",
  });
}

export function nothingVisible(role: string): PgError {
  return new PgError({
    code: '42501',
    message: `role "${role}" cannot see any table in this database`,
    hint: 'Connect to the database that holds the data, or ask the DBA to GRANT SELECT on it.',
  });
}

export function notVerified(role: string): PgError {
  return new PgError({
    code: '42501',
    message: `role "${role}" may ask only verified questions`,
    hint: 'To list them, run: SELECT * FROM ask_examples()',
  });
}

export function correctionDenied(role: string): PgError {
  return new PgError({ code: '42501', message: `role "${role}" may not give its own SQL for a question` });
}

export function tooManyQuestions(role: string, limit: number, waitSeconds: number): PgError {
  return new PgError({
    code: '53400',
    message: `role "${role}" is over its limit of ${limit} questions a minute`,
    hint: `Ask again in ${waitSeconds} s.`,
  });
}

const ENGINE_FAILURES: Record<EngineError['kind'], { code: string; hint?: string }> = {
  setup: { code: '58000' },
  crashed: { code: '58000', hint: 'The model restarts by itself. Ask again.' },
  busy: { code: '53000', hint: 'Ask again in a moment.' },
  prompt_too_long: { code: '54000', hint: 'Shorten the question, or ask the DBA to show this role fewer columns.' },
};

export function engineFailure({ kind, message }: EngineError): PgError {
  return new PgError({ message, ...ENGINE_FAILURES[kind] });
}

const GENERATOR_FAILURES: Record<GeneratorError['kind'], { code: string; hint?: string }> = {
  unreachable: { code: '58000', hint: 'Ask again, or ask the DBA to check the server at generator.url.' },
  rejected: { code: '58000', hint: 'Ask the DBA to check the settings under generator in askgate.yaml.' },
  busy: ENGINE_FAILURES.busy,
  quota: { code: '53400', hint: "Ask the DBA to check the account's quota with the generator's provider." },
  timeout: { code: '57014', hint: 'Ask again, or ask the DBA to raise generator.timeout.' },
  cut_off: { code: '54000', hint: 'Ask a simpler question, or ask the DBA to raise generator.max_tokens.' },
  prompt_too_long: {
    code: '54000',
    hint: "Ask the DBA to give the generator's model a larger context, or to lower generator.max_tokens.",
  },
};

export function generatorFailure({ kind, message, detail }: GeneratorError): PgError {
  return new PgError({ message, detail, ...GENERATOR_FAILURES[kind] });
}
