import type { Session } from '../db/session.js';
import { CATALOG_SETTINGS } from './catalog-sql.js';

export interface Identity {
  readonly database: string;
  readonly loginRole: string;
  readonly role: string;
  /** The schemas in effect, in order. */
  readonly searchPath: readonly string[];
}

export interface SessionState {
  readonly identity: Identity;
  /** Equal values mean that nothing was committed between them. Null while the session has uncommitted writes. */
  readonly dataVersion: string | null;
  /** The transaction keeps its first snapshot, so it may see catalog rows that have since been replaced. */
  readonly keepsSnapshot: boolean;
}

// This runs under the client's search_path, so every name is qualified and there is no operator.
// A standby's snapshot does not list running transactions, so a commit can leave its text as it was.
const STATE_SQL = `SELECT pg_catalog.json_build_object(
  'identity', pg_catalog.json_build_object('database', pg_catalog.current_database(), 'loginRole', session_user,
    'role', current_user, 'searchPath', pg_catalog.current_schemas(false)),
  'dataVersion', CASE WHEN pg_catalog.pg_current_xact_id_if_assigned() IS NULL THEN pg_catalog.concat(
    pg_catalog.date_part('epoch', pg_catalog.pg_postmaster_start_time()), '/', pg_catalog.pg_current_snapshot(),
    '/', pg_catalog.pg_last_wal_replay_lsn()) END,
  'keepsSnapshot', pg_catalog.textne(pg_catalog.current_setting('transaction_isolation'), 'read committed'))`;

export async function readSessionState(session: Session): Promise<SessionState> {
  const [row] = await session.query(STATE_SQL);
  return JSON.parse(String(row?.[0])) as SessionState;
}

const LASTING_RELATIONS = `pg_class WHERE relpersistence <> 't' AND relkind IN ('r', 'p', 'v', 'm', 'f')`;
const TEMPORARY_RELATIONS = `(SELECT oid FROM pg_class WHERE relpersistence = 't')`;

// Any write to a catalog row gives it a new xmin, and a delete shortens the list.
const WATCHED = [
  `xmin FROM ${LASTING_RELATIONS}`,
  // ANALYZE updates the estimate in place. Its order of magnitude is all that matters.
  `floor(log(reltuples + 2)) FROM ${LASTING_RELATIONS}`,
  `xmin FROM pg_attribute WHERE attnum > 0 AND attrelid NOT IN ${TEMPORARY_RELATIONS}`,
  `xmin FROM pg_constraint WHERE conrelid NOT IN ${TEMPORARY_RELATIONS}`,
  `xmin FROM pg_index WHERE indrelid NOT IN ${TEMPORARY_RELATIONS}`,
  `xmin FROM pg_namespace WHERE nspname !~ '^pg_'`,
  `xmin FROM pg_type WHERE typtype <> 'c' AND (typcategory <> 'A' OR typtype = 'd')`,
  'xmin FROM pg_proc WHERE oid >= 16384',
  ...['description', 'enum', 'rewrite', 'inherits', 'policy', 'operator', 'auth_members', 'database'].map(
    (catalog) => `xmin FROM pg_${catalog}`,
  ),
  // pg_authid is closed to ordinary roles and pg_roles has no xmin, so this hashes what it says.
  '(oid, rolname, rolsuper, rolinherit, rolbypassrls)::text FROM pg_roles ORDER BY oid',
];

const FINGERPRINT_SQL = `SELECT ${WATCHED.map((rows) => `hash_array_extended(ARRAY(SELECT ${rows}), 0)`).join(', ')}`;

/** Changes whenever DDL, a grant or a role change does. It needs no privilege. */
export async function readFingerprint(session: Session): Promise<string> {
  return (await session.query(FINGERPRINT_SQL, { settings: CATALOG_SETTINGS })).join();
}

// A replaced row keeps the 32-bit id of the transaction that replaced it, which is widened here around the snapshot's.
const SUPERSEDED_SQL = `
SELECT FROM (
  SELECT xmax FROM ${LASTING_RELATIONS}
  UNION ALL SELECT xmax FROM pg_attribute WHERE attrelid NOT IN ${TEMPORARY_RELATIONS}
  UNION ALL SELECT xmax FROM pg_rewrite
  UNION ALL SELECT xmax FROM pg_namespace
) seen, pg_current_snapshot() snapshot, CAST(pg_snapshot_xmax(snapshot)::text AS int8) newest,
  LATERAL (SELECT greatest(newest + (seen.xmax::text::int8 - newest)::bit(32)::int4, 0)::text::xid8) writer(id)
WHERE seen.xmax <> 0 AND CASE WHEN seen.xmax = 0 OR pg_visible_in_snapshot(writer.id, snapshot) THEN false
  ELSE pg_xact_status(writer.id) = 'committed' END
LIMIT 1`;

/** Whether a relation was redefined after the transaction's snapshot. Queries use the new definition regardless. */
export async function isSnapshotSuperseded(session: Session): Promise<boolean> {
  return (await session.query(SUPERSEDED_SQL, { settings: CATALOG_SETTINGS })).length > 0;
}
