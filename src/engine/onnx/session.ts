import { availableParallelism } from 'node:os';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { EngineError } from '../engine.js';

/** A small model gains little from more, and a container often has fewer cores than it can see. */
const DEFAULT_MAX_THREADS = 4;
const LOG_FATAL_ONLY = 4;

/** Added to an attention score to hide a token. Finite, so that it cannot make a NaN. */
export const MASKED = -1e30;

export function threadCount(): number {
  const setting = process.env.ASKGATE_THREADS;
  if (!setting) return Math.min(availableParallelism(), DEFAULT_MAX_THREADS);
  if (!/^[1-9]\d{0,2}$/.test(setting)) {
    throw new EngineError('setup', `ASKGATE_THREADS must be a whole number from 1 to 999, not "${setting}"`);
  }
  return Number(setting);
}

/** Loads a graph from its file or its bytes. */
export function openSession(model: string | Uint8Array): Promise<InferenceSession> {
  const options: InferenceSession.SessionOptions = {
    intraOpNumThreads: threadCount(),
    logSeverityLevel: LOG_FATAL_ONLY,
    graphOptimizationLevel: 'basic',
    // A plan would be kept for every combination of input lengths.
    enableMemPattern: false,
    // Each session has its own threads, which would otherwise spin while the next session works.
    extra: { session: { force_spinning_stop: '1' } },
  };
  return typeof model === 'string' ? InferenceSession.create(model, options) : InferenceSession.create(model, options);
}

export function intTensor(values: readonly number[], dims: readonly number[] = [values.length]): Tensor {
  return new Tensor(BigInt64Array.from(values, BigInt), dims);
}

export function floatsOf(results: InferenceSession.ReturnType, name: string): Float32Array {
  return results[name]!.data as Float32Array;
}
