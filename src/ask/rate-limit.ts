import type { Access } from '../policy/access.js';
import { tooManyQuestions } from './errors.js';

const WINDOW_MS = 60_000;

/** Counts by login role, so that SET ROLE does not start a new allowance. */
export class RateLimit {
  private readonly askedAt = new Map<string, number[]>();

  admit({ identity: { loginRole }, limits: { questionsPerMinute: limit } }: Access): void {
    if (limit === null) return;
    const now = performance.now();
    const recent = (this.askedAt.get(loginRole) ?? []).filter((at) => now - at < WINDOW_MS);
    if (recent.length >= limit) {
      throw tooManyQuestions(loginRole, limit, Math.ceil((recent.at(-limit)! + WINDOW_MS - now) / 1000));
    }
    this.askedAt.set(loginRole, [...recent, now]);
  }
}
