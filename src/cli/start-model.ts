import type { Config } from '../config/config.js';
import { type Progress as Step, type RunningEngine, startEngine } from '../engine/start.js';
import { type Progress, showProgress } from './terminal.js';

const VERBS = { download: 'Downloading', build: 'Preparing' };

export function startModel({ model, gate }: Config): Promise<RunningEngine> {
  return withSetupProgress((onProgress) => startEngine({ model, probe: gate.probe, onProgress }));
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
