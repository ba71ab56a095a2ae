import { ensureBlock } from './borrowed-block.js';
import { currentSetting, keepSetting, OWN_NAME, sendOwn, setLocal } from './own-statements.js';
import type { ServerLink } from './server-link.js';

export const SAVEPOINT = `SAVEPOINT ${OWN_NAME}`;
const RELEASE = `RELEASE ${OWN_NAME}`;
export const UNDO = [`ROLLBACK TO ${OWN_NAME}`, RELEASE];

/** The session's statement_timeout in milliseconds, without an operator that its search_path could replace. */
export const TIMEOUT_MS_SQL = `pg_catalog.float8mul(pg_catalog.date_part('epoch', ${currentSetting('statement_timeout')}::pg_catalog.interval), 1000)::pg_catalog.int4`;

export interface Confinement {
  readonly timeoutMs: number;
  /** The message opens a portal or a cursor, which a rollback would take with it. */
  readonly opensPortal: boolean;
  /** The client's Sync follows, with no other statement before it. */
  readonly endsBatch: boolean;
}

/** The settings for a read-only statement, as SQL values. The timeout lowers the session's and never raises it. */
export function readOnlySettings(timeoutMs?: number): Record<string, string> {
  if (timeoutMs === undefined) return { transaction_read_only: "'on'" };
  const limit = Math.min(Math.max(1, Math.ceil(timeoutMs)), 2 ** 31 - 1);
  // No timeout is 0, which LEAST must ignore.
  const own = `CASE WHEN pg_catalog.textne(${currentSetting('statement_timeout')}, '0') THEN ${TIMEOUT_MS_SQL} END`;
  return { ...readOnlySettings(), statement_timeout: `LEAST(${own}, ${limit})::pg_catalog.text` };
}

/** Runs the messages that `send` queues read-only and under a timeout, and leaves the client's transaction as it was. */
export async function confine(link: ServerLink, confinement: Confinement, send: () => void): Promise<void> {
  const { timeoutMs, opensPortal, endsBatch } = confinement;
  const restrict = setLocal(readOnlySettings(timeoutMs));
  const { transaction } = link;
  // The batch stays read-only through its commit, where the deferred triggers of earlier writes run.
  if (endsBatch && transaction.status === 'idle' && !transaction.hasWork) {
    if (transaction.confinedToMs !== timeoutMs) sendOwn(link, [restrict]);
    transaction.confinedToMs = timeoutMs;
    return send();
  }
  await ensureBlock(link);
  // RELEASE ends read-only mode, but would keep the timeout.
  const { save, restore } = keepSetting('statement_timeout');
  sendOwn(link, opensPortal ? [SAVEPOINT, save, restrict] : [SAVEPOINT, restrict]);
  send();
  sendOwn(link, opensPortal ? [restore, RELEASE] : UNDO);
}
