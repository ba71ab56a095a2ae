import type { TokenStates } from '../engine.js';
import type { Network, NextToken } from './network.js';
import { CHUNK_TOKENS, rowsInOrder, type SchemaStates } from './schema-states.js';
import { Tail, type Row } from './stage.js';

/** A question after the lower stage. */
export interface QuestionStates extends TokenStates {
  readonly keysAndValues: Float32Array;
}

/** A line of tokens after the schema, as its rows in the tail. */
export type Path = readonly number[];

export interface Branch {
  readonly path: Path;
  readonly next: readonly NextToken[];
}

/** Carries a question through the upper stage, then grows a tree of tokens from it: all branches in each pass. */
export class Continuation {
  private readonly lowerTail: Tail;
  private readonly upperTail = new Tail();
  private length: number;

  constructor(
    private readonly network: Network,
    private readonly schema: SchemaStates,
    private readonly question: QuestionStates,
    private readonly signal: AbortSignal,
  ) {
    this.lowerTail = new Tail(question.keysAndValues);
    this.length = question.tokens;
  }

  /** The question alone, with the `choices` likeliest first tokens. */
  async begin(choices: number): Promise<Branch> {
    const { width } = this.network;
    const { tokens, values } = this.question;
    await this.schema.read('upper', this.signal);
    let next: NextToken[][] = [];
    for (let first = 0; first < tokens; first += CHUNK_TOKENS) {
      const end = Math.min(first + CHUNK_TOKENS, tokens);
      const wanted = end === tokens ? [end - first - 1] : [];
      next = await this.runUpper(
        values.subarray(first * width, end * width),
        rowsInOrder(first, end - first),
        wanted,
        choices,
      );
    }
    return { path: Array.from({ length: tokens }, (_, row) => row), next: next[0]! };
  }

  /** Adds a line of tokens to each path, and gives the branch after every token, in order. */
  async extend(lines: readonly { path: Path; ids: readonly number[] }[], choices: number): Promise<Branch[]> {
    this.signal.throwIfAborted();
    const rows = lines.flatMap(({ path, ids }) => {
      const whole = [...path, ...ids.map(() => this.length++)];
      return ids.map((_, at) => ({ depth: path.length + at, sees: whole.slice(0, path.length + at + 1) }));
    });
    const ids = lines.flatMap((line) => line.ids);
    const states = await this.network.states(ids, { rows, schema: this.schema.lower, tail: this.lowerTail });
    const next = await this.runUpper(states, rows, [...rows.keys()], choices);
    return rows.map(({ sees }, row) => ({ path: sees, next: next[row]! }));
  }

  /** Ends every other path, so that later passes do not carry the rows that were added after this one's. */
  keepOnly(path: Path): void {
    this.length = path.at(-1)! + 1;
    this.lowerTail.truncate(this.length * this.network.lower.rowLength);
    this.upperTail.truncate(this.length * this.network.upper.rowLength);
  }

  private runUpper(hidden: Float32Array, rows: Row[], wanted: number[], choices: number): Promise<NextToken[][]> {
    this.signal.throwIfAborted();
    return this.network.nextTokens({ hidden, rows, schema: this.schema.upper, tail: this.upperTail }, wanted, choices);
  }
}
