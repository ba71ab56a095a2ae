import type { Prompt, RefusalKind } from '../prompt/prompt.js';

export interface JobOptions {
  /** Aborting stops the job, queued or running, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** The queue takes turns between owners. */
  readonly owner?: string;
}

export interface GateScore {
  /** The probability that the schema can answer the question. */
  readonly answerability: number;
  /** The likeliest reason if it cannot. */
  readonly kind: RefusalKind;
  /** Time spent in the model process, without the wait in its queue. */
  readonly modelMs: number;
}

export interface GenerateRequest {
  readonly prompt: Prompt;
  /** 1 decodes greedily. More searches that many candidates in one batch. */
  readonly candidates: number;
}

export interface Draft {
  /** Trimmed, and without the closing semicolon. */
  readonly sql: string;
  /** All that the model wrote, up to the token that holds the semicolon. */
  readonly tokens: readonly { readonly text: string; readonly logProbability: number }[];
}

export interface Generation {
  /** Likeliest first. Empty when no candidate ended within the token limit. */
  readonly drafts: readonly Draft[];
  readonly modelMs: number;
}

/** Each token's states at the probe's layer, row by row. */
export interface TokenStates {
  readonly tokens: number;
  readonly values: Float32Array;
}

/** The model, in its child process. Failures are EngineErrors. */
export interface Engine {
  gate(prompt: Prompt, options?: JobOptions): Promise<GateScore>;
  /** Continues from the states of an earlier `gate` of the same prompt, if they are still held. */
  generate(request: GenerateRequest, options?: JobOptions): Promise<Generation>;
  /** What a probe would read for each question, for fitting one. */
  states(schema: string, questions: readonly string[]): Promise<TokenStates[]>;
  close(): Promise<void>;
}

export class EngineError extends Error {
  override name = 'EngineError';

  constructor(
    readonly kind: 'setup' | 'crashed' | 'busy' | 'prompt_too_long',
    message: string,
  ) {
    super(message);
  }
}
