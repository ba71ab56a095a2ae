const STATUSES = { I: 'idle', T: 'block', E: 'failed' } as const;
const ENDING_TAGS = new Set(['COMMIT', 'ROLLBACK', 'PREPARE TRANSACTION']);
const ALREADY_IN_BLOCK = '25001';
const NOT_IN_BLOCK = '25P01';

/** What is known of the backend's transaction. It is current only once the server has answered what was sent. */
export class Transaction {
  /** `unsure` follows the tags COMMIT and ROLLBACK, which AND CHAIN and TO SAVEPOINT also give, and an open pipeline. */
  status: 'idle' | 'block' | 'failed' | 'unsure' = 'idle';
  /** Messages have been sent since the last Sync, so another Sync would commit them or drop their portals. */
  hasOpenBatch = false;
  /** A statement of the client's has run since the transaction began, or was last committed or rolled back. */
  hasWork = false;
  /** The block is askgate's, standing in for the client's implicit transaction until the client's Sync. */
  isBorrowed = false;
  /** The open batch is read-only to its end, with this timeout. */
  confinedToMs?: number;
  /** A BEGIN of askgate's found a block open. */
  beginWasNeedless = false;

  /** Drivers send BEGIN and the next statement with no Sync between, so ReadyForQuery alone would come too late. */
  clientCompleted(tag: string): void {
    this.hasWork = !ENDING_TAGS.has(tag);
    if (tag === 'BEGIN' || tag === 'START TRANSACTION') {
      this.status = 'block';
      this.isBorrowed = false;
    } else if (ENDING_TAGS.has(tag) && this.status !== 'idle') {
      this.status = 'unsure';
    }
  }

  serverReady(letter: string, { endsQuery, isAllAnswered }: { endsQuery: boolean; isAllAnswered: boolean }): void {
    // Postgres 18 reports a pipeline that a Query has joined as a block, yet allows no savepoint in it.
    const mayBePipeline = letter === 'T' && endsQuery && this.hasWork && this.status !== 'block';
    this.status = mayBePipeline ? 'unsure' : STATUSES[letter as keyof typeof STATUSES];
    if (this.status === 'idle') this.isBorrowed = this.hasWork = false;
    if (isAllAnswered) this.hasOpenBatch = false;
  }

  /** Whether a warning came only of the borrowed block, and is none of the client's business. */
  absorbsWarning(code: string): boolean {
    if (!this.isBorrowed) return false;
    if (code === ALREADY_IN_BLOCK) this.beginWasNeedless = true;
    return code === ALREADY_IN_BLOCK || code === NOT_IN_BLOCK;
  }
}
