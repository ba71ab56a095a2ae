import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { parseCount, parseRate } from './arguments.js';

const USAGE_ERROR = 2;
const FEWEST_EXAMPLES = 60;
const URL_HELP = 'postgres://USER@HOST:PORT/DATABASE, or a name; PG* variables and .pgpass fill in the rest';
const QUESTIONS_HELP = 'labelled questions: JSONL, CSV, or a config file for its verified ones';

const { version, description } = createRequire(import.meta.url)('../../package.json') as Record<string, string>;

// Each command is imported when it runs, so that none waits for the libraries of another.
export const program = new Command('askgate')
  .description(`${description}.`)
  .version(String(version))
  .showHelpAfterError('Add --help for the options and examples.')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR))
  .addHelpText('after', examples(['demo', 'try postgres://me@localhost/shop', 'serve --upstream localhost:5432']));

function examples(lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  askgate ${line}`).join('\n')}`;
}

function command(name: string, summary: string, ...exampleArguments: string[]): Command {
  const lines = exampleArguments.map((text) => `${name} ${text}`.trim());
  return program.command(name).description(summary).addHelpText('after', examples(lines));
}

function configOption(): Option {
  return new Option('-c, --config <file>', 'the config file (default: askgate.yaml, if the current folder has one)');
}

function serverOption(): Option {
  return new Option(
    '--url <url>',
    'the Postgres to ask (default: load databases/<db>.sql[.gz] from beside the questions)',
  );
}

function limitOption(): Option {
  return new Option('--limit <n>', 'use a sample of n questions, the same on every run').argParser(parseCount);
}

command('demo', 'start a sample database behind the proxy, and ask it questions', '').action(async () =>
  (await import('./commands/demo.js')).demo(),
);

command(
  'try',
  'ask questions of your own database, read-only, with no listener',
  'postgres://me@localhost/shop',
  'shop < questions.txt',
)
  .argument('[url]', URL_HELP, '')
  .addOption(configOption())
  .action(async (url, options) => (await import('./commands/try.js')).tryQuestions(url, options));

command('init', 'draft a config file from a database', 'postgres://me@localhost/shop', 'shop --config shop.yaml')
  .argument('[url]', URL_HELP, '')
  .option('-c, --config <file>', 'the file to write, which must not exist', 'askgate.yaml')
  .action(async (url, options) => (await import('./commands/init.js')).init(url, options));

command('serve', 'run the proxy', '--upstream localhost:5432', '--config /etc/askgate.yaml --listen 127.0.0.1:7000')
  .addOption(configOption())
  .option('--upstream <address>', 'Postgres, as HOST:PORT or a postgres:// URL (default: 127.0.0.1:5432)')
  .option('--listen <address>', 'where clients connect, as HOST:PORT (default: 127.0.0.1:6543)')
  .action(async (options) => (await import('./commands/serve.js')).serve(options));

command('schema', 'show what the model would see for a role', 'postgres://me@localhost/shop --role support --why')
  .argument('[url]', URL_HELP, '')
  .addOption(configOption())
  .option('--role <role>', 'the role to look as (default: the one that logs in)')
  .option('--why', 'give the grant or rule behind each thing left out')
  .action(async (url, options) => (await import('./commands/schema.js')).schema(url, options));

command('check', 'validate the config, against a database if one is given', '', 'postgres://me@localhost/shop --grants')
  .argument('[url]', URL_HELP)
  .addOption(configOption())
  .option('--grants', 'print the GRANTs that would make Postgres itself enforce the rules')
  .action(async (url, options) => (await import('./commands/check.js')).check(url, options));

command(
  'eval',
  'score the gate and the answers on labelled questions',
  'questions.csv --url postgres://me@localhost/shop --html report.html',
  'spider/dev.jsonl --limit 100',
)
  .argument('<questions>', QUESTIONS_HELP)
  .addOption(serverOption())
  .addOption(configOption())
  .addOption(limitOption())
  .option('--gate-only', 'stop after the gate, and write no SQL')
  .option('--json <file>', "write the figures and every question's result")
  .option('--html <file>', 'write a self-contained report')
  .action(async (file, options) => (await import('./commands/eval.js')).evaluate(file, options));

command(
  'calibrate',
  "set the gate's threshold and the lowest confidence from labelled questions",
  'questions.csv --url shop --false-refusals 2%',
  'questions.csv --url shop --precision 95% --dry-run',
)
  .argument('<questions>', QUESTIONS_HELP)
  .addOption(serverOption())
  .addOption(configOption())
  .addOption(limitOption())
  .option(
    '--false-refusals <rate>',
    'set gate.threshold to refuse at most this share of answerable questions',
    parseRate,
  )
  .option('--precision <rate>', 'set answers.min_confidence so that this share of answers is right', parseRate)
  .option('--dry-run', 'print the settings, and leave the config as it is')
  .action(async (file, options, calibrate: Command) => {
    if (options.falseRefusals === undefined && options.precision === undefined) {
      calibrate.error('error: give --false-refusals, --precision or both');
    }
    await (await import('./commands/calibrate.js')).calibrate(file, options);
  });

command(
  'train',
  "fit the gate's probe to your database, or to another model, with no labels",
  'postgres://me@localhost/shop',
  'shop --questions questions.csv --out probes/shop',
)
  .argument('[url]', URL_HELP, '')
  .addOption(configOption())
  .option('--questions <file>', 'labelled questions to use as well: JSONL or CSV')
  .option('--out <folder>', 'where to write the probe (default: gate.probe, or else askgate-probe)')
  .option('--examples <n>', 'about how many to fit to (default: 5000, or 1200 for a large schema)', parseCount)
  .action(async (url, options, train: Command) => {
    if (options.examples < FEWEST_EXAMPLES) train.error(`error: --examples must be ${FEWEST_EXAMPLES} or more`);
    await (await import('./commands/train.js')).train(url, options);
  });

command(
  'review',
  "rank an audit log's refusals and proposed corrections, and approve corrections",
  'audit.jsonl',
  'audit.jsonl --approve 3fa2c81d 90be11c4',
)
  .argument('<audit-log...>', 'audit logs, plain or .gz')
  .addOption(configOption())
  .option('--approve <id...>', 'add these proposals to the verified questions')
  .option('--top <n>', 'how many refusals and proposals to list', parseCount, 20)
  .action(async (files, options) => (await import('./commands/review.js')).review(files, options));
