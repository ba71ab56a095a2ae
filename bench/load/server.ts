import { type ChildProcess, execFileSync, fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Reading {
  /** Bytes: the proxy's resident set, its JavaScript heap with buffers, and the model's resident set. */
  readonly rss: number;
  readonly heap: number;
  readonly modelRss: number;
  /** The event loop's longest delay since the last reading. It includes any wait for a core. */
  readonly stallMs: number;
}

const MAIN = new URL('../../dist/cli/main.js', import.meta.url);
const GAUGES = new URL('gauges.js', import.meta.url);

/** `askgate serve`. It emits "generating" as the model begins a query, and "stopped" once the model has given one up. */
export class Server extends EventEmitter {
  static async start(configFile: string): Promise<Server> {
    const child = fork(MAIN, ['serve', '--config', configFile], {
      execArgv: ['--expose-gc', '--import', GAUGES.href],
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
      env: { ...process.env, ASKGATE_LOG: 'warn' },
    });
    await Promise.race([once(child.stdout!, 'data'), once(child, 'exit')]);
    if (child.exitCode !== null) throw new Error('askgate serve did not start; has `npm run build` been run?');
    return new Server(child);
  }

  private constructor(private readonly child: ChildProcess) {
    super();
    child.on('message', (message: { event: string }) => this.emit(message.event, message));
  }

  async read(request: 'read' | 'collect' = 'read'): Promise<Reading> {
    this.child.send(request);
    const [{ modelPid, ...reading }] = await once(this, 'reading', { signal: AbortSignal.timeout(60_000) });
    const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', String(modelPid)], { encoding: 'utf8' });
    return { ...reading, modelRss: Number(kibibytes) * 1024 };
  }

  /** A reading after a full garbage collection, whose own stall is left out of the next one. */
  async readCollected(): Promise<Reading> {
    await this.read('collect');
    await sleep(500);
    return this.read();
  }

  async stop(): Promise<void> {
    if (this.child.kill('SIGTERM')) await once(this.child, 'exit');
  }
}
