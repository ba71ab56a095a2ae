// Rebuilds the built-in adapter and probe. See docs/training.md.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { connectTo } from '../src/cli/connect.js';
import { EmbeddedPostgres } from '../src/cli/demo/embedded-postgres.js';
import { scoreFile } from '../src/cli/score.js';
import { withProgress } from '../src/cli/terminal.js';
import { parseConfig } from '../src/config/config.js';
import {
  BUILT_IN_ADAPTER,
  BUILT_IN_PROBE,
  readManifest,
  saveProbe,
  writeManifest,
} from '../src/engine/gate/probe-folder.js';
import { BUILT_IN_MODEL, findModel } from '../src/engine/model/source.js';
import { startReader } from '../src/engine/start.js';
import { chooseConfidence } from '../src/eval/calibration.js';
import { byLabel, gateScore } from '../src/eval/summary.js';
import { calibrationFor } from '../src/train/assessment.js';
import { builtInCourse } from '../src/train/examples/built-in-course.js';
import type { Lesson } from '../src/train/examples/lesson.js';
import { DEFAULT_LAYER, DEFAULT_SHAPE, fitProbe } from '../src/train/probe/fit.js';
import { Random } from '../src/train/random.js';
import { readLessons } from '../src/train/read-lessons.js';

const CORPUS = path.join(BUILT_IN_PROBE, 'corpus');
const TUNING_LESSONS = { count: 3000, size: { good: 14, twins: 3, bad: 2 } };
const PROBE_LESSONS = { count: 700, size: { good: 10, twins: 7, bad: 3 } };
const PROBE_EPOCHS = 3;
const PRECISION = 0.9;

const options = new Command('recipe')
  .description('Each stage is skipped if its result is in the work folder, so a stopped run goes on where it was.')
  .requiredOption('--data <folder>', 'the public data sets')
  .requiredOption('--work <folder>', 'for lessons, checkpoints and the new probe folder')
  .option('--minutes <number>', 'how long to tune for', '120')
  .option('--seed <text>', 'give each stage of tuning its own', '1')
  .option('--python <path>', 'a Python with the packages in probes/requirements.txt', 'python3')
  .option('--until <stage>', 'stop after lessons, adapter or probe')
  .parse()
  .opts<{ data: string; work: string; minutes: string; seed: string; python: string; until?: string }>();

const work = (name: string) => path.resolve(options.work, name);
const tuningFile = work('tuning-lessons.jsonl');
const probeFile = work('probe-lessons.jsonl');
const probeFolder = work('probe');

async function writeLessons(): Promise<void> {
  if (existsSync(probeFile)) return;
  const postgres = await EmbeddedPostgres.start();
  const connect = connectTo(postgres.target());
  const course = await builtInCourse(CORPUS, options.data, connect, new Random(options.seed)).finally(() =>
    postgres.stop(),
  );
  const lines = ({ count, size }: typeof TUNING_LESSONS) =>
    Array.from({ length: count }, () => `${JSON.stringify(course.next(size))}\n`);
  writeFileSync(tuningFile, lines(TUNING_LESSONS).join(''));
  writeFileSync(probeFile, lines(PROBE_LESSONS).join(''));
}

async function tuneAdapter(): Promise<void> {
  const model = await (await findModel(BUILT_IN_MODEL.name, undefined, () => {})).fetch();
  const flags = {
    model,
    adapter: BUILT_IN_ADAPTER,
    lessons: tuningFile,
    out: work('.'),
    minutes: options.minutes,
    layer: DEFAULT_LAYER,
  };
  const script = path.join(BUILT_IN_PROBE, 'tune.py');
  execFileSync(options.python, [script, ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)], {
    stdio: 'inherit',
  });
}

async function fitNewProbe(): Promise<void> {
  if (existsSync(probeFolder)) return;
  const lessons = readFileSync(probeFile, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Lesson);
  const reader = await startReader({ adapter: work('adapter.safetensors'), layer: DEFAULT_LAYER });
  const examples = await withProgress('Reading lessons', lessons.length, (advance) =>
    readLessons(reader, lessons, advance),
  ).finally(() => reader.close());
  const probe = await fitProbe(examples, { shape: DEFAULT_SHAPE, epochs: PROBE_EPOCHS, seed: 1 });
  await saveProbe(probeFolder, {
    probe,
    binding: reader.binding,
    calibration: { threshold: 0, minConfidence: 0, scoreDeciles: [] },
  });
}

/** The threshold comes from realistic questions, as one from academic ones does not carry over. */
async function calibrate(): Promise<void> {
  const config = parseConfig({ gate: { probe: probeFolder, threshold: 0 }, answers: { min_confidence: 0 } });
  const business = await scoreFile(path.join(CORPUS, 'dev.jsonl'), config, {});
  const spider = await scoreFile(path.join(options.data, 'spider', 'dev.jsonl'), config, {});
  writeFileSync(work('calibration.json'), JSON.stringify({ business, spider }));
  const { answerable, unanswerable } = byLabel(business);
  const { threshold, scoreDeciles } = calibrationFor([
    { good: answerable.map(gateScore), bad: unanswerable.map(gateScore) },
  ]);
  const cuts = [business, spider].map((results) => chooseConfidence(results, threshold, PRECISION).minConfidence);
  const minConfidence = Math.max(...cuts);
  await writeManifest(probeFolder, { ...readManifest(probeFolder), threshold, minConfidence, scoreDeciles });
  console.log(`${probeFolder} has threshold ${threshold} and min_confidence ${minConfidence}.`);
}

mkdirSync(options.work, { recursive: true });
for (const [name, stage] of Object.entries({
  lessons: writeLessons,
  adapter: tuneAdapter,
  probe: fitNewProbe,
  calibrate,
})) {
  await stage();
  if (name === options.until) break;
}
