/** One row, each value in Postgres's text form. */
export type Row = readonly (string | null)[];

export interface QueryOptions {
  readonly parameters?: readonly (string | null)[];
  /** Lowers the session's own statement_timeout for this query, and never raises it. */
  readonly timeoutMs?: number;
  /** Settings that hold for this query alone, such as search_path. */
  readonly settings?: Readonly<Record<string, string>>;
}

/** Runs askgate's own queries on the client's connection, so Postgres applies the client's role and settings. */
export interface Session {
  /**
   * Runs one statement read-only, leaving the client's transaction and settings as they were. Callers send one query
   * at a time. Rejects with a PgError when the session can go on, and with a SessionAborted when it cannot.
   */
  query(sql: string, options?: QueryOptions): Promise<Row[]>;
}
