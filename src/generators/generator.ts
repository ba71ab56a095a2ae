import type { Draft, JobOptions } from '../engine/engine.js';
import type { Prompt } from '../prompt/prompt.js';
import type { LinkedQuestion } from '../prompt/render.js';

/** A question that needs SQL. */
export interface Task {
  readonly question: LinkedQuestion;
  /** What the gate has read. */
  readonly prompt: Prompt;
  readonly job: JobOptions;
  readonly stopwatch: {
    time<Result>(stage: string, work: () => Promise<Result>): Promise<Result>;
    add(stage: string, ms: number): void;
  };
}

/** No draft was valid. */
export interface Rejection {
  readonly best?: undefined;
  readonly fault: string;
  /** What the mender, the guard or Postgres threw. */
  readonly error?: Error;
}

export type Verdict = { readonly best: { readonly confidence: number } } | Rejection;

/** Mends, guards and plans drafts, and picks the best. */
export type Check<Checked extends Verdict> = (drafts: readonly Draft[]) => Promise<Checked>;

/** Writes SQL in the outline's names. Failures are GeneratorErrors or EngineErrors. */
export interface Generator {
  /** The default of `answers.min_confidence`, as each generator measures confidence in its own way. */
  readonly minConfidence: number;
  /** How much of a large schema it can read, if that is more than the gate does. */
  readonly schemaTokens?: number;
  /** All that the model is told, so that a query can be cached by it. */
  promptFor(task: Task): unknown;
  /** Drafts until it is content or gives up, and returns the verdict that stands. */
  write<Checked extends Verdict>(task: Task, check: Check<Checked>): Promise<Checked | Rejection>;
}

/** The generator did not work, which says nothing about the question. */
export class GeneratorError extends Error {
  override name = 'GeneratorError';

  constructor(
    readonly kind: 'unreachable' | 'rejected' | 'busy' | 'quota' | 'timeout' | 'cut_off' | 'prompt_too_long',
    message: string,
    readonly detail?: string,
  ) {
    super(message);
  }
}
