import type { Branch, Continuation, Path } from '../model/continuation.js';

export type Decoder = Pick<Continuation, 'begin' | 'extend' | 'keepOnly'>;

/** A query so far. The model has read all of it but the last token. */
export interface Step {
  readonly path: Path;
  readonly ids: readonly number[];
}

/**
 * Reads guessed tokens in the same pass as a real one, and so needs no pass for a guess that comes true.
 * It guesses only for a lone beam: several would all have to be guessed right to save a pass.
 */
export class Lookahead {
  private ahead: { id: number; branch: Branch }[] = [];

  constructor(
    private readonly model: Decoder,
    private readonly guess: (written: readonly number[]) => number[] = () => [],
  ) {}

  /** Each step must continue a branch that the previous call gave. */
  async next(steps: readonly Step[], choices: number): Promise<Branch[]> {
    if (steps.length === 1) return [await this.nextAlone(steps[0]!, choices)];
    this.ahead = [];
    const lines = steps.map(({ path, ids }) => ({ path, ids: ids.slice(-1) }));
    return this.model.extend(lines, choices);
  }

  private async nextAlone({ path, ids }: Step, choices: number): Promise<Branch> {
    const id = ids.at(-1)!;
    if (this.ahead[0]?.id !== id) {
      this.model.keepOnly(path);
      const line = [id, ...this.guess(ids)];
      const branches = await this.model.extend([{ path, ids: line }], choices);
      this.ahead = branches.map((branch, row) => ({ id: line[row]!, branch }));
    }
    return this.ahead.shift()!.branch;
  }
}
