import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './scratch.js';

export interface CliOptions {
  /** Default: an empty folder. */
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
}

const MAIN = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));
const PATIENCE_MS = 300_000;

/** The askgate command, in a process group of its own as a shell would start it. */
export class Cli {
  stdout = '';
  stderr = '';
  readonly process: ChildProcessWithoutNullStreams;
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>;

  constructor(args: readonly string[], { cwd = scratchFolder(), env, input }: CliOptions = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(PG|ASKGATE_LOG)/.test(name));
    this.process = spawn(process.execPath, ['--import', import.meta.resolve('tsx'), MAIN, ...args], {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env },
      detached: true,
    });
    this.process.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.process.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.process.stdin.end(input);
    this.exited = once(this.process, 'close').then(([code]) => code);
  }

  /** Waits until the command has printed something, on either stream. */
  async printed(pattern: RegExp): Promise<RegExpExecArray> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
      const match = pattern.exec(this.stdout + this.stderr);
      if (match) return match;
      if (this.process.exitCode !== null || this.process.signalCode !== null) break;
    }
    throw new Error(`askgate never printed ${pattern}:\n${this.stdout}${this.stderr}`);
  }

  /** A terminal sends it to the whole group. */
  pressCtrlC(): void {
    process.kill(-this.process.pid!, 'SIGINT');
  }

  stop(): Promise<number | null> {
    this.process.kill('SIGTERM');
    return this.exited;
  }
}

export async function runCli(args: readonly string[], options?: CliOptions) {
  const cli = new Cli(args, options);
  const code = await cli.exited;
  return { code, stdout: cli.stdout, stderr: cli.stderr };
}
