import type { Session } from '../db/session.js';
import type { StageTimes } from '../observe/observer.js';

/** Where one question's time went. */
export class Stopwatch {
  private readonly started = performance.now();
  private readonly totals: Record<string, number> = {};

  add(stage: string, ms: number): void {
    this.totals[stage] = (this.totals[stage] ?? 0) + ms;
  }

  async time<Result>(stage: string, work: () => Promise<Result>): Promise<Result> {
    const started = performance.now();
    try {
      return await work();
    } finally {
      this.add(stage, performance.now() - started);
    }
  }

  /** The same session, with the time of its queries counted as Postgres's. */
  watching(session: Session): Session {
    return { query: (sql, options) => this.time('postgres', () => session.query(sql, options)) };
  }

  read(): StageTimes {
    return { model: 0, postgres: 0, ...this.totals, total: performance.now() - this.started };
  }
}
