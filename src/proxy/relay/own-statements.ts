import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { quoteLiteral } from '../../sql/print.js';
import { type Report, reportMessage, withPositionShifted } from '../../wire/backend.js';
import { bindMessage, closeMessage, executeMessage, type Parameter, parseMessage } from '../../wire/frontend.js';
import { Backend, encode, type Message } from '../../wire/message.js';
import type { Watcher } from './ledger.js';
import type { Batch, ServerLink } from './server-link.js';

// A simple Query, or the unnamed statement or portal, would destroy the client's.
export const OWN_NAME = `askgate_${randomBytes(8).toString('hex')}`;
const CLOSE = [closeMessage({ kind: 'portal', name: OWN_NAME }), closeMessage({ kind: 'statement', name: OWN_NAME })];
const CLOSE_BATCH = batchOf(CLOSE);

/** The same few statements go around every answer and every guarded query. */
const batches = new LRUCache<string, Batch>({
  maxSize: 256 * 1024,
  sizeCalculation: ({ bytes }) => bytes.length,
  memoMethod: (sql) => batchToRun({ sql, types: [], parameters: [] }),
});

export interface BoundSql {
  readonly sql: string;
  readonly types: readonly number[];
  readonly parameters: readonly Parameter[];
}

/** Hides all but an error, which ends the client's batch and so must reach it. */
export const HIDDEN: Watcher = {
  isOwn: true,
  takeRow() {},
  reply: (reply) => (reply.type === Backend.ErrorResponse ? [withPositionShifted(reply, undefined)] : []),
};

/** Queues statements of askgate's own in the current batch, without waiting for them. */
export function sendOwn(link: ServerLink, statements: readonly (string | BoundSql)[], watcher = HIDDEN): void {
  // An error skips the closing, so an earlier statement may still be there.
  link.sendAll(CLOSE_BATCH, watcher);
  for (const statement of statements) {
    link.sendAll(typeof statement === 'string' ? batches.memo(statement) : batchToRun(statement), watcher);
  }
}

/**
 * Gives the client an error, by sending a Parse that really fails and replacing the server's words. The failed
 * transaction and the skipping to Sync are then the server's own.
 */
export function refuse(link: ServerLink, error: Report, statement = OWN_NAME): void {
  link.send(parseMessage(statement, 'askgate refused the statement'), {
    isOwn: true,
    reply: () => [reportMessage('ERROR', error)],
  });
}

/** A SELECT that changes settings until the transaction or savepoint ends. The values are SQL. */
export function setLocal(settings: Readonly<Record<string, string>>): string {
  const calls = Object.entries(settings).map(
    ([name, value]) => `pg_catalog.set_config(${quoteLiteral(name)}, ${value}, true)`,
  );
  return `SELECT ${calls.join(', ')}`;
}

export function currentSetting(name: string): string {
  return `pg_catalog.current_setting(${quoteLiteral(name)})`;
}

/** The statements that put a setting aside and bring it back, for when no rollback will. */
export function keepSetting(name: string): { save: string; restore: string } {
  const copy = 'askgate.saved_setting';
  return { save: setLocal({ [copy]: currentSetting(name) }), restore: setLocal({ [name]: currentSetting(copy) }) };
}

function batchToRun({ sql, types, parameters }: BoundSql): Batch {
  return batchOf([
    parseMessage(OWN_NAME, sql, types),
    bindMessage(OWN_NAME, OWN_NAME, parameters),
    executeMessage(OWN_NAME),
    ...CLOSE,
  ]);
}

function batchOf(messages: readonly Message[]): Batch {
  return { types: messages.map(({ type }) => type), bytes: Buffer.concat(messages.map(encode)) };
}
