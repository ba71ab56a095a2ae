import { resolve } from 'node:path';
import { stringify } from 'yaml';
import type { Config } from '../../config/config.js';
import { DEFAULT_CONFIG_FILE, loadConfig } from '../../config/load.js';
import { checkProbeTarget, readManifest, saveProbe } from '../../engine/gate/probe-folder.js';
import type { Probe } from '../../engine/gate/trge.js';
import { readQuestions, verifiedQuestions } from '../../eval/questions.js';
import { formatShare, shareOf } from '../../eval/statistics/share.js';
import { formatAuroc } from '../../eval/summary-tables.js';
import { aurocOf, calibrationFor, isBetter, scoresOf, type Scores } from '../../train/assessment.js';
import type { ProbeExample } from '../../train/probe/fit.js';
import { findStartingPoint } from '../../train/starting-point.js';
import { withSetupProgress } from '../start-model.js';
import { formatTable, printable } from '../terminal.js';
import { chooseLayer, fit, readSets } from '../train/fitting.js';
import { writeSyllabus, type Exam } from '../train/syllabus.js';

interface TrainOptions {
  readonly config?: string;
  readonly questions?: string;
  readonly out?: string;
  readonly examples?: number;
}

/** How one probe did, exam by exam. */
interface Marks {
  readonly name: string;
  readonly threshold: number;
  readonly scores: readonly Scores[];
}

const DEFAULT_FOLDER = 'askgate-probe';
const WEAK_AUROC = 0.75;

export async function train(url: string, options: TrainOptions): Promise<void> {
  const { config, file } = loadConfig(options.config);
  const folder = resolve(options.out ?? config.gate.probe ?? DEFAULT_FOLDER);
  checkProbeTarget(folder);
  const labelled = [...(options.questions ? readQuestions(options.questions) : []), ...verifiedQuestions(config)];
  const { lessons, exams } = await writeSyllabus(url, config, labelled, options.examples);

  const { current, layers, passedOver } = await withSetupProgress((report) => findStartingPoint(config, report));
  if (passedOver) console.error(printable(`Starting without gate.probe: ${passedOver}.`));
  const layer = await chooseLayer(config.model, layers, lessons);
  const reading = {
    model: config.model,
    adapter: current?.binding.adapter?.path,
    layer,
    expected: current?.binding.model,
  };
  const { binding, examples } = await readSets(reading, [lessons, ...exams.map((exam) => exam.lessons)]);
  const [training = [], ...heldOut] = examples;
  const probe = await fit(training, current?.probe);

  const scores = await sit(probe, heldOut);
  const calibration = calibrationFor(scores.filter((_, at) => exams[at]!.setsThreshold));
  const before = current && {
    name: 'before',
    threshold: config.gate.threshold ?? current.manifest.threshold,
    scores: await sit(current.probe, heldOut),
  };
  printMarks(exams, [...(before ? [before] : []), { name: 'after', threshold: calibration.threshold, scores }]);
  if (before && !isBetter(scores, before.scores)) {
    console.log('The new probe is no better, so nothing was written. The probe in force stays.');
    return;
  }

  if (scores.some((each) => (aurocOf(each) ?? 1) < WEAK_AUROC)) {
    console.error('This probe is weak, and will pass many questions that it should refuse. Try more --examples.');
  }
  const { minConfidence } = current?.manifest ?? readManifest();
  await saveProbe(folder, { probe, binding, calibration: { ...calibration, minConfidence } });
  console.log(printable([`Wrote ${folder}.`, ...nextSteps(folder, config, file)].join('\n')));
  if (!current) console.log('Then set the lowest confidence for this model, with "askgate calibrate --precision".');
}

async function sit(probe: Probe, heldOut: readonly ProbeExample[][]): Promise<Scores[]> {
  const scores: Scores[] = [];
  for (const examples of heldOut) scores.push(await scoresOf(probe, examples));
  return scores;
}

function printMarks(exams: readonly Exam[], probes: readonly Marks[]): void {
  const rows = exams.flatMap((exam, at) =>
    probes.map(({ name, threshold, scores }, place) => {
      const { good, bad } = scores[at]!;
      const refused = [bad, good].map((each) => formatShare(shareOf(each, (score) => score < threshold)));
      return [place === 0 ? exam.name : '', name, formatAuroc(aurocOf({ good, bad })), ...refused];
    }),
  );
  console.log(formatTable(['Held out', 'Probe', 'AUROC', 'Unanswerable, caught', 'Answerable, refused'], rows));
  const thresholds = probes.map(({ name, threshold }) => `${threshold} ${name}`).join(', ');
  console.log(`Threshold: ${thresholds}. Ranges are 95% intervals.`);
}

/** The config is left as it is: a running proxy would take up a new threshold at once, and the probe only later. */
function nextSteps(folder: string, { gate }: Config, file: string | null): string[] {
  const configFile = file ?? DEFAULT_CONFIG_FILE;
  const setting = stringify({ gate: { probe: folder } }, { lineWidth: 0 }).trimEnd();
  return [
    gate.probe === folder
      ? 'Restart askgate to use it.'
      : `To use it, put this in ${configFile} and restart askgate:\n\n${setting}\n`,
    ...(gate.threshold === undefined
      ? []
      : [`Remove gate.threshold from ${configFile}, as it overrides this probe's.`]),
  ];
}
