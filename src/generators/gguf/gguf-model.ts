import { EngineError, type JobOptions } from '../../engine/engine.js';
import { MAX_WAITING_JOBS } from '../../engine/limits.js';
import type { OnProgress } from '../../engine/model/progress.js';
import { Child } from '../../engine/process/child.js';
import { FairQueue } from '../../engine/process/fair-queue.js';
import type { ChatModel, ChatRequest, Reply } from '../chat/chat-model.js';
import type { GgufSettings } from './llama.js';

export type GgufJobs = {
  load(settings: GgufSettings): void;
  reply(request: ChatRequest): Reply;
};

/** A GGUF in a process of its own, where it can neither hold up the proxy nor bring it down. */
export class GgufModel implements ChatModel {
  private readonly queue = new FairQueue();
  private child?: Child<GgufJobs>;
  private isClosed = false;

  private constructor(private readonly settings: GgufSettings) {}

  static async start(settings: GgufSettings, onProgress?: OnProgress): Promise<GgufModel> {
    const model = new GgufModel(settings);
    await model.loaded(onProgress);
    return model;
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  async reply(request: ChatRequest, job: JobOptions): Promise<Reply> {
    if (this.queue.waiting >= MAX_WAITING_JOBS) {
      throw new EngineError('busy', `${MAX_WAITING_JOBS} questions are already waiting for the generator`);
    }
    return this.queue.run(async () => (await this.loaded()).call('reply', request, { signal: job.signal }), job);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.child?.stop();
  }

  /** Starts a new process after a crash. The queue lets only one caller in at a time. */
  private async loaded(onProgress?: OnProgress): Promise<Child<GgufJobs>> {
    if (this.isClosed) throw new EngineError('crashed', "the generator's process has been shut down");
    if (this.child?.alive) return this.child;
    const child = (this.child = new Child<GgufJobs>('../../generators/gguf/main'));
    try {
      await child.call('load', this.settings, { onProgress });
      return child;
    } catch (error) {
      await child.stop();
      throw error;
    }
  }
}
