import { accessSync, constants, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadConfig } from '../../config/load.js';
import { htmlReport } from '../../eval/report/report.js';
import { describeRun, summaryTables } from '../../eval/summary-tables.js';
import { summarise } from '../../eval/summary.js';
import { reportErrors, scoreFile, type ScoreOptions } from '../score.js';
import { formatTable } from '../terminal.js';

interface EvalOptions extends ScoreOptions {
  readonly config?: string;
  readonly json?: string;
  readonly html?: string;
}

export async function evaluate(file: string, options: EvalOptions): Promise<void> {
  const { json, html, gateOnly = false } = options;
  for (const output of [json, html]) if (output !== undefined) checkOutput(output, file);

  const results = await scoreFile(file, loadConfig(options.config).config, options);
  const summary = summarise(results, gateOnly);
  console.log(describeRun(summary));
  for (const { head, rows } of summaryTables(summary)) console.log(formatTable(head, rows));
  if (json) writeFileSync(json, `${JSON.stringify({ summary, results }, null, 2)}\n`);
  if (html) writeFileSync(html, htmlReport(path.basename(file), results, summary));
  reportErrors(results);
}

/** A run takes minutes, so a mistyped path is caught before it. */
function checkOutput(output: string, questions: string): void {
  if (path.resolve(output) === path.resolve(questions)) throw new Error(`"${output}" holds the questions`);
  try {
    accessSync(path.dirname(output), constants.W_OK);
  } catch (cause) {
    throw new Error(`cannot write "${output}": ${(cause as Error).message}`, { cause });
  }
}
