import type { JobOptions } from '../engine.js';

type Start = () => Promise<void>;

/** Runs one job at a time, taking turns between owners. */
export class FairQueue {
  /** In the order of their turns. An owner goes to the back when its job ends. */
  private readonly lines = new Map<string, Set<Start>>();
  private running = false;
  private count = 0;

  get waiting(): number {
    return this.count;
  }

  /** An abort rejects at once. A job that had begun keeps the next one waiting until it has stopped. */
  run<T>(job: () => Promise<T>, { signal, owner = '' }: JobOptions = {}): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const line = this.lines.get(owner) ?? new Set();
      const abort = () => {
        if (line.delete(start)) this.count--;
        reject(signal?.reason);
      };
      const start: Start = () =>
        job()
          .then(resolve, reject)
          .finally(() => signal?.removeEventListener('abort', abort));
      signal?.addEventListener('abort', abort, { once: true });
      this.lines.set(owner, line.add(start));
      this.count++;
      if (!this.running) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.running = true;
    // A Map's iterator also visits entries that are added while it runs.
    for (const [owner, line] of this.lines) {
      const [start] = line;
      if (start) {
        line.delete(start);
        this.count--;
        await start();
      }
      this.lines.delete(owner);
      if (line.size > 0) this.lines.set(owner, line);
    }
    this.running = false;
  }
}
