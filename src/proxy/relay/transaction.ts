const STATUSES = { I: 'idle', T: 'block', E: 'failed' } as const;
const ALREADY_IN_BLOCK = '25001';
const NOT_IN_BLOCK = '25P01';

/** What is known of the backend's transaction. It is current only once the server has answered what was sent. */
export class Transaction {
  /** `unsure` follows the tags COMMIT and ROLLBACK, which AND CHAIN and TO SAVEPOINT also give. */
  status: 'idle' | 'block' | 'failed' | 'unsure' = 'idle';
  /** Messages have been sent since the last Sync, so another Sync would commit them or drop their portals. */
  hasOpenBatch = false;
  /** The block is askgate's, standing in for the client's implicit transaction until the client's Sync. */
  isBorrowed = false;
  /** The open batch is read-only to its end, with this timeout. */
  confinedToMs?: number;
  /** A BEGIN of askgate's found a block open. */
  beginWasNeedless = false;

  /** Drivers send BEGIN and the next statement with no Sync between, so ReadyForQuery alone would come too late. */
  clientCompleted(tag: string): void {
    if (tag === 'BEGIN' || tag === 'START TRANSACTION') {
      this.status = 'block';
      this.isBorrowed = false;
    } else if (tag === 'COMMIT' || tag === 'ROLLBACK' || tag === 'PREPARE TRANSACTION') {
      if (this.status !== 'idle') this.status = 'unsure';
    }
  }

  serverReady(letter: string, isAllAnswered: boolean): void {
    this.status = STATUSES[letter as keyof typeof STATUSES];
    if (this.status === 'idle') this.isBorrowed = false;
    if (isAllAnswered) this.hasOpenBatch = false;
  }

  /** Whether a warning came only of the borrowed block, and is none of the client's business. */
  absorbsWarning(code: string): boolean {
    if (!this.isBorrowed) return false;
    if (code === ALREADY_IN_BLOCK) this.beginWasNeedless = true;
    return code === ALREADY_IN_BLOCK || code === NOT_IN_BLOCK;
  }
}
