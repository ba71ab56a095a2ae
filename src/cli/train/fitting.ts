import type { Binding } from '../../engine/gate/probe-folder.js';
import type { Probe } from '../../engine/gate/trge.js';
import { startReader, type ReaderOptions } from '../../engine/start.js';
import { seededSample } from '../../eval/sample.js';
import { formatAuroc } from '../../eval/summary-tables.js';
import { aurocOf, scoresOf } from '../../train/assessment.js';
import { DEFAULT_SHAPE, fitProbe, type ProbeExample } from '../../train/probe/fit.js';
import { exerciseCount, readLessons, type GateLesson } from '../../train/read-lessons.js';
import { withSetupProgress } from '../start-model.js';
import { showProgress, withProgress } from '../terminal.js';

const EPOCHS = { adjusting: 2, afresh: 4 };
const SWEPT_SHARE = 0.25;
/** So that a small run still has both labels on both sides. */
const FEWEST_SWEPT = 60;
/** One example in this many judges a layer, and the others fit its probe. */
const JUDGING_STRIDE = 4;

/** The model's states for each set of lessons. */
export async function readSets(
  options: ReaderOptions,
  sets: readonly (readonly GateLesson[])[],
): Promise<{ binding: Binding; examples: ProbeExample[][] }> {
  const reader = await withSetupProgress((onProgress) => startReader({ ...options, onProgress }));
  const label = `Reading ${exerciseCount(sets.flat())} questions up to layer ${options.layer}`;
  return withProgress(label, sets.flat().length, async (advance) => {
    const examples: ProbeExample[][] = [];
    for (const lessons of sets) examples.push(await readLessons(reader, lessons, advance));
    return { binding: reader.binding, examples };
  }).finally(() => reader.close());
}

export function fit(examples: readonly ProbeExample[], start?: Probe): Promise<Probe> {
  const progress = showProgress('Fitting the probe');
  return fitProbe(examples, {
    shape: start?.shape ?? DEFAULT_SHAPE,
    epochs: start ? EPOCHS.adjusting : EPOCHS.afresh,
    seed: 1,
    start,
    onProgress: ({ step, steps }) => progress.update(step, steps),
  }).finally(() => progress.stop());
}

/** Fits a probe to a part of the lessons at each layer. It uses no held-out question, which would flatter the winner. */
export async function chooseLayer(
  model: string | undefined,
  layers: readonly number[],
  lessons: readonly GateLesson[],
): Promise<number> {
  if (layers.length === 1) return layers[0]!;
  const share = Math.max(SWEPT_SHARE, FEWEST_SWEPT / exerciseCount(lessons));
  const part = seededSample(lessons, Math.ceil(share * lessons.length));
  const results: { layer: number; auroc: number }[] = [];
  for (const layer of layers) {
    const examples = (await readSets({ model, layer }, [part])).examples.flat();
    const judging = new Set(seededSample(examples, Math.ceil(examples.length / JUDGING_STRIDE)));
    const probe = await fit(examples.filter((example) => !judging.has(example)));
    const auroc = aurocOf(await scoresOf(probe, [...judging]));
    console.log(`Layer ${layer}: AUROC ${formatAuroc(auroc)} on ${judging.size} questions.`);
    results.push({ layer, auroc: auroc ?? 0 });
  }
  // Of equals the lowest wins, as it makes the quickest gate.
  return results.toSorted((a, b) => b.auroc - a.auroc)[0]!.layer;
}
