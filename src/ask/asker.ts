import type { PgErrorFields } from '../db/pg-error.js';
import type { Session } from '../db/session.js';
import type { Limits } from '../policy/access.js';

/** A value for `$n` in a question: a literal's text, or one of the client's own statement parameters. */
export type BoundValue = { readonly literal: string | null } | { readonly parameter: number };

export interface Question {
  readonly text: string;
  readonly values?: readonly BoundValue[];
  /** The SELECT of `ASK '…' AS SELECT …`. */
  readonly correction?: string;
}

export interface Caller {
  /** The same object for a connection's whole life: its corrections are kept by it. */
  readonly session: Session;
  /** Aborting stops the question, which rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly address?: string;
  readonly applicationName?: string;
  /** The statement's leading comment, where BI tools name their user. */
  readonly comment?: string;
}

export type Outcome = { readonly rows: number } | { readonly error: PgErrorFields };

/** A query that passed gate, guard and cost check, and has not run yet. */
export interface Answer {
  /** For the NOTICE: before the policy's rewrite, so it shows no mask or row filter. */
  readonly sql: string;
  /** What to run. Its column names are unique, and its only parameters are the question's bound ones. */
  readonly executable: string;
  /** Sentences that the asker should read beside the rows, for the NOTICE's DETAIL. */
  readonly notes: readonly string[];
  readonly confidence: number;
  /** Whoever runs the query enforces `rows` and `timeoutMs`. */
  readonly limits: Limits;
  /** Whoever runs the query reports each run here, for the audit log. */
  finish(outcome: Outcome): void;
}

export type ExplainMode = 'plain' | 'gate' | 'force';

/** The row of EXPLAIN ASK. */
export interface Explanation {
  readonly decision: 'answer' | 'refuse';
  readonly code: string | null;
  readonly answerability: number | null;
  readonly threshold: number;
  readonly confidence: number | null;
  readonly source: 'generated' | 'cached' | 'verified' | null;
  readonly sql: string | null;
  readonly reason: string | null;
}

/** Turns questions into checked SQL. Every method rejects with a PgError that is fit to send to the client. */
export interface Asker {
  ask(question: Question, caller: Caller): Promise<Answer>;
  /** A refusal is a row here, not an error. */
  explain(question: Question, mode: ExplainMode, caller: Caller): Promise<Explanation>;
  /** Questions that this role can ask, each checked to be answered. */
  examples(caller: Caller): Promise<string[]>;
}
