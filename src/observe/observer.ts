/** Who sent a statement. */
export interface Client {
  readonly database: string;
  readonly loginRole: string;
  readonly role: string;
  readonly address?: string;
  readonly applicationName?: string;
  /** The statement's leading comment, where BI tools name their user. */
  readonly comment?: string;
}

/** Milliseconds by stage. `model` and `postgres` are totals across the stages, and `total` is the whole. */
export interface StageTimes {
  readonly total: number;
  readonly model: number;
  readonly postgres: number;
  readonly [stage: string]: number;
}

/** One question, or one run of a prepared one. It never holds a result value. */
export interface QuestionRecord extends Client {
  readonly question: string;
  /** `ask` runs the query. The others are the forms of EXPLAIN ASK. */
  readonly mode: 'ask' | 'explain' | 'gate' | 'force';
  /** `refuse` is QA001 to QA003. Any other failure is `error`. */
  readonly decision: 'answer' | 'refuse' | 'error';
  /** The SQLSTATE of a refusal or an error. */
  readonly code?: string | null;
  /** Why askgate refused. Never the text of a server error, which can quote stored values. */
  readonly reason?: string | null;
  readonly answerability?: number | null;
  readonly threshold?: number | null;
  readonly confidence?: number | null;
  readonly source?: 'generated' | 'cached' | 'verified' | null;
  readonly sql?: string | null;
  /** The SELECT that the asker proposed with `ASK '…' AS SELECT …`. */
  readonly correction?: string;
  readonly rows?: number;
  readonly ms: StageTimes;
}

/** A plain statement that the policy turned away. */
export interface DenialRecord extends Client {
  readonly sql: string;
  readonly code: string;
  readonly reason: string;
}

/** Feeds the audit log and the metrics. No method throws. */
export interface Observer {
  question(record: QuestionRecord): void;
  denial(record: DenialRecord): void;
  /** A client has logged in. Call the result when it leaves. */
  connection(): () => void;
}
