import type { Config } from '../config/config.js';
import { type Progress as Step, type RunningEngine, startEngine } from '../engine/start.js';
import type { Generator } from '../generators/generator.js';
import { startGenerator } from '../generators/start.js';
import { type Progress, showProgress } from './terminal.js';

const VERBS = { download: 'Downloading', build: 'Preparing' };

export interface Models {
  readonly engine: RunningEngine;
  readonly generator?: Generator;
  close(): Promise<void>;
}

/** The gate's model, and the generator if the config names one. */
export function startModels(config: Config): Promise<Models> {
  return withSetupProgress(async (onProgress) => {
    const { generator, close } = await startGenerator(config.generator, onProgress);
    try {
      const engine = await startEngine({ model: config.model, probe: config.gate.probe, onProgress });
      return { engine, generator, close: () => engine.close().finally(close) };
    } catch (error) {
      await close?.();
      throw error;
    }
  });
}

/** Shows a bar for each step of a model's first set-up. */
export async function withSetupProgress<Result>(
  run: (onProgress: (step: Step) => void) => Promise<Result>,
): Promise<Result> {
  let current: { label: string; bar: Progress } | undefined;
  try {
    return await run(({ phase, name, done, total }) => {
      const label = `${VERBS[phase]} ${name}`;
      if (current?.label !== label) {
        current?.bar.stop();
        current = { label, bar: showProgress(label) };
      }
      if (total > 0) current.bar.update(done, total);
    });
  } finally {
    current?.bar.stop();
  }
}
