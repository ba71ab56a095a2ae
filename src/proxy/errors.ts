import { PgError, SessionAborted } from '../db/pg-error.js';
import { log } from '../observe/log.js';
import { SqlSyntaxError } from '../sql/parse.js';
import { ProtocolViolation } from '../wire/message.js';
import { MAX_ASK_CHARACTERS, MAX_HELD_BYTES, MAX_NESTING, MAX_QUESTIONS_IN_STATEMENT } from './limits.js';

/** What the client is told of anything thrown. A fault of askgate's own goes to the log instead. */
export function asPgError(error: unknown): PgError {
  if (error instanceof PgError) return error;
  if (error instanceof SqlSyntaxError) return new PgError({ code: '42601', message: error.message });
  if (isStackOverflow(error)) return new PgError({ code: '54000', message: 'statement is nested too deeply' });
  if (error instanceof ProtocolViolation) return new PgError({ code: '08P01', message: error.message });
  log.error({ err: error }, 'internal error');
  return new PgError({ code: 'XX000', message: 'internal error in askgate', hint: "See askgate's log for the cause." });
}

function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}

export function cancelled(): PgError {
  return new SessionAborted({ code: '57014', message: 'canceling statement due to user request' });
}

export function timedOut(): PgError {
  return new SessionAborted({ code: '57014', message: 'canceling statement due to statement timeout' });
}

export function connectionClosed(): PgError {
  return new SessionAborted({ code: '08006', message: 'connection was closed' });
}

export function upstreamLost(): PgError {
  return new SessionAborted({ code: '08006', message: 'the database server closed the connection unexpectedly' });
}

export function shuttingDown(): PgError {
  return new PgError({ code: '57P01', message: 'terminating connection because askgate is shutting down' });
}

export function transactionAborted(): PgError {
  const message = 'current transaction is aborted, commands ignored until end of transaction block';
  return new SessionAborted({ code: '25P02', message });
}

export function messageTooLarge(): PgError {
  return new PgError({
    code: '54000',
    message: 'statement or its parameters are too large for askgate to check',
    detail: `The limit is ${MAX_HELD_BYTES} bytes for ASK and for guarded SQL.`,
  });
}

export function askTooLong(): PgError {
  return new PgError({
    code: '54000',
    message: `a statement with ASK can have at most ${MAX_ASK_CHARACTERS} characters`,
    hint: 'Pass long lists as an array parameter.',
  });
}

export function tooManyQuestions(): PgError {
  return new PgError({
    code: '54000',
    message: `a statement can hold at most ${MAX_QUESTIONS_IN_STATEMENT} questions`,
  });
}

export function nestedTooDeeply(): PgError {
  return new PgError({ code: '54000', message: `a statement with ASK can nest at most ${MAX_NESTING} parentheses` });
}

export function notUtf8(): PgError {
  return new PgError({
    code: '22021',
    message: 'askgate can read and write text beyond ASCII only in UTF-8',
    hint: "Run SET client_encoding = 'UTF8', and send valid UTF-8.",
  });
}

export function nameNotUtf8(): PgError {
  const message = 'a statement or portal name beyond ASCII needs UTF-8 on both the client and the server';
  return new PgError({ code: '22021', message });
}

export function reservedName(name: string): PgError {
  return new PgError({ code: '42939', message: `the name "${name}" is reserved for askgate` });
}

export function severalStatements(): PgError {
  return new PgError({ code: '42601', message: 'cannot insert multiple commands into a prepared statement' });
}

export function askOutsideQuery(): PgError {
  return new PgError({
    code: '0A000',
    message: 'ASK can only be used in a SELECT, a cursor or COPY TO STDOUT',
    detail: 'A write or a definition would keep SQL that nobody has reviewed.',
    hint: 'Get the SQL with EXPLAIN ASK, check it, and use that.',
  });
}

export function noSuchParameter(number: number): PgError {
  return new PgError({ code: '42P02', message: `there is no parameter $${number}` });
}

export function nullQuestion(): PgError {
  return new PgError({ code: '22004', message: 'question must not be null' });
}

export function questionNotText(): PgError {
  return new PgError({ code: '42804', message: 'question must be of type text' });
}

/** Postgres raises this code from this routine when a cached plan's columns change, and drivers then prepare anew. */
export function columnsChanged(): PgError {
  const error = new PgError({
    code: '0A000',
    message: 'cached plan must not change result type',
    detail: 'The columns differ from those that this prepared statement was described with.',
    hint: 'Prepare it again. If the question is a parameter, use SELECT * FROM ask_json($1), whose column is fixed.',
  });
  return Object.assign(error, { routine: 'RevalidateCachedQuery' });
}

export function noSuchStatement(name: string): PgError {
  return new PgError({ code: '26000', message: `prepared statement "${name}" does not exist` });
}

export function executesOnlyQueries(): PgError {
  return new PgError({ code: '0A000', message: 'EXECUTE can only run a prepared query here' });
}

export function fetchesOnlyQueries(): PgError {
  return new PgError({ code: '0A000', message: 'FETCH and MOVE can only read the portal of a query here' });
}

export function cursorOutsideBlock(): PgError {
  return new PgError({ code: '25P01', message: 'DECLARE CURSOR can only be used in transaction blocks' });
}

export function noSuchCursor(name: string): PgError {
  return new PgError({
    code: '34000',
    message: `cursor "${name}" does not exist under the current access rules`,
    hint: 'If it was opened before the rules changed, close it and open it again.',
  });
}

export function functionCallDenied(): PgError {
  return new PgError({ code: '42501', message: 'permission denied for fast-path function calls' });
}

export function replicationDenied(): PgError {
  return new PgError({
    code: '42501',
    message: 'cannot relay a replication connection while askgate.yaml has role rules',
    hint: 'Connect to Postgres directly.',
  });
}
