import { fork, type ChildProcess } from 'node:child_process';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EngineError } from '../engine.js';
import type { OnProgress } from '../model/progress.js';
import type { Jobs, ToChild, ToParent } from './messages.js';

interface Call {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  onProgress?: OnProgress;
}

const EXTENSION = extname(fileURLToPath(import.meta.url));
/** The parent's own flags, such as --inspect or --test, are not for the child. */
const NODE_FLAGS = EXTENSION === '.ts' ? ['--import', import.meta.resolve('tsx')] : [];

/** A process that runs a module that serves jobs, and exits when its parent does. */
export class Child<J extends Jobs> {
  private readonly process: ChildProcess;
  private readonly calls = new Map<number, Call>();
  private readonly exited: Promise<void>;
  private failure?: EngineError;
  private lastId = 0;

  /** `entry` is a module's path from this folder, without its extension. */
  constructor(entry: string) {
    this.process = fork(new URL(entry + EXTENSION, import.meta.url), {
      execArgv: NODE_FLAGS,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.process.on('message', (message: ToParent) => this.receive(message));
    this.exited = new Promise<string>((resolve) => {
      this.process.on('error', (error) => resolve(`could not run: ${error.message}`));
      this.process.on('exit', (code, signal) =>
        resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`),
      );
    }).then((cause) => this.fail(new EngineError('crashed', `the model process ${cause}`)));
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  get alive(): boolean {
    return !this.failure;
  }

  /** After an abort it settles once the child has stopped the job. */
  async call<Name extends keyof J & string>(
    job: Name,
    request: Parameters<J[Name]>[0],
    { signal, onProgress }: { signal?: AbortSignal; onProgress?: OnProgress } = {},
  ): Promise<ReturnType<J[Name]>> {
    signal?.throwIfAborted();
    if (this.failure) throw this.failure;
    const id = ++this.lastId;
    const abort = () => this.send({ id, abort: true });
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        this.calls.set(id, { resolve, reject, onProgress });
        this.send({ id, job, request });
      });
    } finally {
      this.calls.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  }

  stop(): Promise<void> {
    this.process.kill('SIGKILL');
    return this.exited;
  }

  private send(message: ToChild): void {
    // A send fails only when the child is gone, and its exit then fails every call with the cause.
    this.process.send(message, () => {});
  }

  private receive(message: ToParent): void {
    const call = this.calls.get(message.id);
    if ('progress' in message) call?.onProgress?.(message.progress);
    else if ('failure' in message) call?.reject(new EngineError(message.failure.kind, message.failure.message));
    else call?.resolve(message.result);
  }

  private fail(failure: EngineError): void {
    this.failure = failure;
    for (const call of this.calls.values()) call.reject(failure);
  }
}
