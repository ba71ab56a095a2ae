// How long a question takes through the wire, and what askgate holds in memory. Run it on a quiet machine:
//   npm run build && node --import tsx bench/latency.ts DATA_FOLDER [QUESTIONS]
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type pg from 'pg';
import { connectTo, type Target } from '../src/cli/connect.js';
import { freePort, LOOPBACK } from '../src/cli/free-port.js';
import { withDatabases } from '../src/cli/score.js';
import { formatTable } from '../src/cli/terminal.js';
import { formatAddress } from '../src/config/address.js';
import { groupBy } from '../src/eval/group-by.js';
import { type LabelledQuestion, readQuestions } from '../src/eval/questions.js';
import { seededSample } from '../src/eval/sample.js';
import type { QuestionRecord } from '../src/observe/observer.js';
import { quoteLiteral } from '../src/sql/print.js';

interface Timing {
  readonly code: string;
  readonly wire: number;
  readonly model: number;
  readonly postgres: number;
}

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const WARM_STARTS = 5;
const WARM_UP_QUESTIONS = 3;
const ENDINGS = { 'Refusal at the gate': 'QA001', Answer: '00000', 'Refusal after generating': 'QA002' };

function quantile(values: readonly number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(fraction * values.length)] ?? NaN;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Resolves when the proxy says that it listens, which is when it can answer. */
async function startServer(config: string): Promise<ChildProcess> {
  const server = spawn(process.execPath, [MAIN, 'serve', '--config', config], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, ASKGATE_LOG: 'warn' },
  });
  await new Promise((resolve, reject) => {
    server.stdout.once('data', resolve);
    server.once('exit', () => reject(new Error('askgate serve did not start')));
  });
  return server;
}

async function stopServer(server: ChildProcess): Promise<void> {
  if (server.kill('SIGTERM')) await once(server, 'exit');
}

/** Of the proxy and its children. Pages that they share count twice. */
function residentMegabytes({ pid }: ChildProcess): number {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const processes = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const family = processes.filter(([own, parent]) => own === pid || parent === pid);
  return (family.reduce((sum, [, , kibibytes = 0]) => sum + kibibytes, 0) * 1024) / 1e6;
}

async function timeQuestion(question: string, proxy: pg.Client, direct: pg.Client, auditFile: string): Promise<Timing> {
  writeFileSync(auditFile, '');
  const wire = await timed(() => proxy.query(`ASK ${quoteLiteral(question)}`).catch(() => {}));
  // A round trip, after which the proxy has written its record.
  await proxy.query('SELECT');
  const { code, sql, ms } = JSON.parse(readFileSync(auditFile, 'utf8')) as QuestionRecord;
  // The record ends where the query begins to run, so that part is timed on the server itself.
  const running = sql && !code ? await timed(() => direct.query(sql)) : 0;
  return { code: code ?? ENDINGS.Answer, wire, model: ms.model, postgres: ms.postgres + running };
}

async function measure(target: Target, questions: readonly LabelledQuestion[], folder: string): Promise<void> {
  const listen = { host: LOOPBACK, port: await freePort() };
  const [config, auditFile] = [path.join(folder, 'askgate.yaml'), path.join(folder, 'audit.jsonl')];
  const upstream = formatAddress(target.upstream.address);
  writeFileSync(config, JSON.stringify({ listen: formatAddress(listen), upstream, audit: { file: auditFile } }));

  // The first start may fetch the model, and is not counted.
  let server = await startServer(config);
  const starts: number[] = [];
  const timings: Timing[] = [];
  const memory: number[] = [];
  try {
    while (starts.length < WARM_STARTS) {
      await stopServer(server);
      starts.push(await timed(async () => (server = await startServer(config))));
    }
    for (const [database, group] of groupBy(questions, ({ db }) => db)) {
      const [proxy, direct] = [await connectTo(target, listen)(database), await connectTo(target)(database)];
      for (const [index, text] of [...new Set(group.map(({ question }) => question))].entries()) {
        const timing = await timeQuestion(text, proxy, direct, auditFile);
        if (index >= WARM_UP_QUESTIONS) timings.push(timing);
      }
      memory.push(residentMegabytes(server));
      await Promise.all([proxy.end(), direct.end()]);
    }
  } finally {
    await stopServer(server);
  }
  printTimings(timings);
  console.log(`Resident, the most after any database: ${Math.max(...memory).toFixed(0)} MB`);
  console.log(`Warm start, median of ${WARM_STARTS}: ${(quantile(starts, 0.5) / 1000).toFixed(2)} s`);
}

function printTimings(timings: readonly Timing[]): void {
  const rows = Object.entries(ENDINGS).map(([name, ending]) => {
    const group = timings.filter(({ code }) => code === ending);
    const figure = (of: (timing: Timing) => number, fraction = 0.5) => quantile(group.map(of), fraction).toFixed(1);
    return [
      name,
      String(group.length),
      figure(({ wire }) => wire),
      figure(({ wire }) => wire, 0.95),
      figure(({ model }) => model),
      figure(({ postgres }) => postgres),
      figure(({ wire, model, postgres }) => wire - model - postgres),
    ];
  });
  console.log(formatTable(['ms', 'Questions', 'Median', '95th', 'In the model', 'In Postgres', 'Outside both'], rows));
}

const [dataFolder, size = '500'] = process.argv.slice(2);
if (!dataFolder) throw new Error('usage: bench/latency.ts DATA_FOLDER [QUESTIONS]');

// TrustSQL asks answerable and unanswerable questions of the same databases.
const file = path.join(dataFolder, 'trustsql', 'test.jsonl');
const questions = seededSample(readQuestions(file), Number(size));
const folder = mkdtempSync(path.join(tmpdir(), 'askgate-bench-'));
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
try {
  await withDatabases(file, questions, (target) => measure(target, questions, folder));
} finally {
  rmSync(folder, { recursive: true });
}
