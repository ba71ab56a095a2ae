export interface PgErrorFields {
  /** The SQLSTATE. */
  readonly code: string;
  readonly message: string;
  readonly detail?: string;
  readonly hint?: string;
}

/** An error as a Postgres client receives it, whether the server raised it or askgate did. */
export class PgError extends Error implements PgErrorFields {
  override name = 'PgError';
  readonly code: string;
  readonly detail?: string;
  readonly hint?: string;

  constructor({ code, message, detail, hint }: PgErrorFields) {
    super(message);
    this.code = code;
    this.detail = detail;
    this.hint = hint;
  }
}

/** The session can run nothing more: its transaction has failed, the client cancelled, or the connection is gone. */
export class SessionAborted extends PgError {
  override name = 'SessionAborted';
}
