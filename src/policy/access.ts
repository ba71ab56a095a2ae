import type { Relation } from '../catalog/relation.js';
import type { Session } from '../db/session.js';

export interface Identity {
  readonly database: string;
  readonly loginRole: string;
  readonly role: string;
  /** The schemas in effect, in order. */
  readonly searchPath: readonly string[];
}

/** A relation with only the columns and keys that both Postgres and the DBA's rules let a role see. */
export interface VisibleRelation extends Relation {
  /** Its rows are the same for every session with this trimmed schema, so values read from it may be shared. */
  readonly sameForEverySession: boolean;
  /** pg_stats says nothing about it that the role may not read. */
  readonly statisticsAreVisible: boolean;
  readonly maskedColumns: ReadonlySet<string>;
}

/** The same object for as long as database, roles, catalog and config stay the same, so it can key a WeakMap. */
export interface TrimmedSchema {
  readonly relations: readonly VisibleRelation[];
}

export interface Limits {
  readonly cost: number;
  readonly rows: number;
  readonly timeoutMs: number;
  readonly questionsPerMinute: number | null;
}

/** All that one session may see and do, at one moment. */
export interface Access {
  readonly identity: Identity;
  readonly schema: TrimmedSchema;
  readonly limits: Limits;
  readonly plainSql: 'guarded' | 'passthrough' | 'deny';
  readonly verifiedOnly: boolean;
  /** Equal values mean that no data has changed between them. Null while the session has uncommitted writes. */
  readonly dataVersion: string | null;
}

export interface AccessSource {
  /** Rejects with a PgError (42501) when the role is denied or a rule that applies to it is broken. */
  accessFor(session: Session): Promise<Access>;
}
