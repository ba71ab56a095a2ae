import type { Prompt } from '../../prompt/prompt.js';
import {
  EngineError,
  type Engine,
  type GateScore,
  type GenerateRequest,
  type Generation,
  type JobOptions,
  type TokenStates,
} from '../engine.js';
import { MAX_CANDIDATES, MAX_WAITING_JOBS } from '../limits.js';
import { Child } from './child.js';
import { FairQueue } from './fair-queue.js';
import type { ModelJobs } from './messages.js';

/** The parent's side of the model's process. After a crash, the next job starts a new one. */
export class ModelProcess implements Engine {
  // One job from each queue runs at a time, so a gate waits for a pass of a generation, not for all of it.
  private readonly gates = new FairQueue();
  private readonly others = new FairQueue();
  private current?: { child: Child<ModelJobs>; loaded: Promise<void> };
  private closed = false;

  constructor(private readonly load: Parameters<ModelJobs['load']>[0]) {}

  get pid(): number | undefined {
    return this.current?.child.pid;
  }

  async ready(): Promise<Child<ModelJobs>> {
    if (this.closed) throw new EngineError('crashed', 'the model process has been shut down');
    if (!this.current?.child.alive) this.current = this.spawn();
    const { child, loaded } = this.current;
    await loaded;
    return child;
  }

  gate(prompt: Prompt, options?: JobOptions): Promise<GateScore> {
    return this.submit(this.gates, 'gate', prompt, options);
  }

  async generate(request: GenerateRequest, options?: JobOptions): Promise<Generation> {
    const { candidates } = request;
    if (!Number.isInteger(candidates) || candidates < 1 || candidates > MAX_CANDIDATES) {
      throw new RangeError(`candidates must be from 1 to ${MAX_CANDIDATES}, not ${candidates}`);
    }
    return this.submit(this.others, 'generate', request, options);
  }

  async states(schema: string, questions: readonly string[]): Promise<TokenStates[]> {
    const states: TokenStates[] = [];
    for (const question of questions) states.push(await this.submit(this.others, 'states', { schema, question }));
    return states;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.current?.child.stop();
  }

  private spawn() {
    const child = new Child<ModelJobs>('model-main');
    const loaded = child.call('load', this.load).catch(async (error: unknown) => {
      await child.stop();
      throw error;
    });
    return { child, loaded };
  }

  private async submit<Name extends keyof ModelJobs>(
    queue: FairQueue,
    job: Name,
    request: Parameters<ModelJobs[Name]>[0],
    options: JobOptions = {},
  ): Promise<ReturnType<ModelJobs[Name]>> {
    if (this.gates.waiting + this.others.waiting >= MAX_WAITING_JOBS) {
      throw new EngineError('busy', `${MAX_WAITING_JOBS} questions are already waiting for the model`);
    }
    return queue.run(async () => (await this.ready()).call(job, request, { signal: options.signal }), options);
  }
}
