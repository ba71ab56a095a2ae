import type { Prompt } from '../../prompt/prompt.js';
import { EngineError, type GateScore, type GenerateRequest, type Generation, type TokenStates } from '../engine.js';
import type { Probe } from '../gate/trge.js';
import { reasonOf } from '../model/files.js';
import type { Progress } from '../model/progress.js';

/** The jobs of the process that runs the model. */
export type ModelJobs = {
  load(request: { build: string; probe?: Probe }): void;
  gate(prompt: Prompt): GateScore;
  generate(request: GenerateRequest): Generation;
  states(prompt: Prompt): TokenStates;
};

/** The job of the process that builds a model. */
export type BuildJobs = {
  build(request: { folder: string; name: string; source: string; adapter?: string; layer: number }): void;
};

export type Jobs = Record<string, (request: never) => unknown>;

export type ToChild = { id: number; job: string; request: unknown } | { id: number; abort: true };

export type ToParent =
  | { id: number; result: unknown }
  | { id: number; progress: Progress }
  | { id: number; failure: Pick<EngineError, 'kind' | 'message'> };

export function failureOf(error: unknown): Pick<EngineError, 'kind' | 'message'> {
  if (error instanceof EngineError) return { kind: error.kind, message: error.message };
  return { kind: 'crashed', message: `the model failed: ${reasonOf(error)}` };
}
