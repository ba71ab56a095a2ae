import type { Node } from '@pgsql/types';
import type { Catalog } from '../catalog/catalog.js';
import type { Identity } from '../catalog/change.js';
import type { Relation } from '../catalog/relation.js';
import type { Session } from '../db/session.js';

export type { Identity };

/** How a relation must be read when the role may not have all of it. Names in the expressions are fully resolved. */
export interface Restriction {
  /** The expression to read in place of each masked column. */
  readonly masks: ReadonlyMap<string, Node>;
  /** Conditions that a row must all meet. */
  readonly filters: readonly Node[];
  /** Rows of the tables that inherit from it are left out. */
  readonly withoutChildren: boolean;
}

/** A relation with only the columns and keys that both Postgres and the DBA's rules let a role see. */
export interface VisibleRelation extends Relation {
  /** Its rows are the same for every session with this trimmed schema, so values read from it may be shared. */
  readonly sameForEverySession: boolean;
  /** pg_stats says nothing about it that the role may not read. */
  readonly statisticsAreVisible: boolean;
  readonly maskedColumns: ReadonlySet<string>;
  /** Null when the role may read every column and row. */
  readonly restriction: Restriction | null;
}

/** The same object for as long as database, roles, catalog and config stay the same, so it can key a WeakMap. */
export interface TrimmedSchema {
  readonly relations: readonly VisibleRelation[];
  /** A show, hide, mask or rows rule applies, so Postgres's own privileges are not enough. */
  readonly hasRules: boolean;
  /** What else the guard resolves names against. Not for a prompt or a hint. */
  readonly definitions: Pick<Catalog, 'functions' | 'operators' | 'types' | 'systemEntries'>;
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
