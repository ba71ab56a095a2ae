import { DEFAULT_CONFIG_FILE, loadConfig } from '../../config/load.js';
import { chooseConfidence, chooseThreshold } from '../../eval/calibration.js';
import { formatShare, type Share } from '../../eval/statistics/share.js';
import { summarise } from '../../eval/summary.js';
import { type Change, editConfig } from '../edit-config.js';
import { reportErrors, scoreFile, type ScoreOptions } from '../score.js';

interface CalibrateOptions extends ScoreOptions {
  readonly config?: string;
  readonly falseRefusals?: number;
  readonly precision?: number;
  readonly dryRun?: boolean;
}

export async function calibrate(file: string, options: CalibrateOptions): Promise<void> {
  const { config, file: configFile } = loadConfig(options.config);
  const gateOnly = options.precision === undefined;
  const uncut = { ...config, answers: { ...config.answers, min_confidence: 0 } };
  const results = await scoreFile(file, uncut, { ...options, gateOnly });
  reportErrors(results);

  const settings: Change[] = [];
  let threshold = summarise(results, gateOnly).gate.threshold ?? 0;
  if (options.falseRefusals !== undefined) {
    const choice = chooseThreshold(results, options.falseRefusals);
    threshold = choice.threshold;
    const figures = { 'answerable, refused': choice.falseRefusals, 'unanswerable, caught': choice.caught };
    settings.push(printed({ path: ['gate', 'threshold'], value: threshold }, figures));
  }
  if (options.precision !== undefined) {
    const { minConfidence, ...figures } = chooseConfidence(results, threshold, options.precision);
    settings.push(printed({ path: ['answers', 'min_confidence'], value: minConfidence }, figures));
  }
  console.log('Ranges are 95% intervals. They hold for new questions as far as those resemble these.');
  if (options.dryRun) return;
  const written = configFile ?? DEFAULT_CONFIG_FILE;
  editConfig(written, settings);
  console.log(`Wrote ${written}.`);
}

function printed(setting: Change, figures: Readonly<Record<string, Share>>): Change {
  console.log(`${setting.path.join('.')}: ${setting.value}`);
  for (const [name, share] of Object.entries(figures)) {
    if (share.total > 0) console.log(`  ${name}: ${formatShare(share)}`);
  }
  return setting;
}
