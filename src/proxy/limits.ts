/** The limits that an embedder may change. */
export interface ProxyLimits {
  /** Logged in or logging in. */
  readonly connections: number;
  /** From the first byte to the first ReadyForQuery. */
  readonly loginMs: number;
  /** How long a shutdown waits for open transactions. */
  readonly drainMs: number;
}

export const DEFAULT_LIMITS: ProxyLimits = { connections: 5000, loginMs: 30_000, drainMs: 10_000 };

/** Postgres's own limit on a startup packet. */
export const MAX_STARTUP_BYTES = 10_000;
/** Postgres's own limit on a password or a SASL message. */
export const MAX_LOGIN_MESSAGE_BYTES = 65_535;
/** The most that askgate holds of a message it has to read. Others stream through at any size. */
export const MAX_HELD_BYTES = 1024 * 1024;
/** In a statement that holds ASK. Parsing it holds up every other session. */
export const MAX_ASK_CHARACTERS = 64 * 1024;
export const MAX_QUESTIONS_IN_STATEMENT = 32;
/** Parentheses, in a statement that holds ASK. */
export const MAX_NESTING = 200;
