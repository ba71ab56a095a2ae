/** A reason to trust a query less than its probability says. */
export interface Doubt {
  /** What the confidence is multiplied by. */
  readonly factor: number;
  /** A full sentence, for the asker. */
  readonly reason: string;
  readonly hint?: string;
}

/** The model's query cannot be made valid. */
export class Unmendable extends Error {
  override name = 'Unmendable';
}
