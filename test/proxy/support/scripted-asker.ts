import { once } from 'node:events';
import type { Answer, Asker, Caller, Explanation, Outcome, Question } from '../../../src/ask/asker.js';
import { PgError } from '../../../src/db/pg-error.js';
import { guardSelect } from '../../../src/guard/select.js';
import type { AccessSource, Limits } from '../../../src/policy/access.js';
import { parseSelect } from '../../../src/sql/parse.js';
import { quoteLiteral } from '../../../src/sql/print.js';

const LIMITS: Limits = { cost: 1e9, rows: 100_000, timeoutMs: 30_000, questionsPerMinute: null };

/**
 * Stands in for the model in tests of the protocol: a question is its own SQL. Unless `access` is given it is not
 * guarded, so that the proxy's own confinement is what a test sees. "refuse" is refused, and "hang" waits for an abort.
 */
export class ScriptedAsker implements Asker {
  limits = LIMITS;
  readonly questions: Question[] = [];
  readonly callers: Caller[] = [];
  readonly outcomes: Outcome[] = [];
  /** Runs where the model would. */
  work: (caller: Caller) => Promise<unknown> = async () => {};
  private onHang?: (caller: Caller) => void;

  constructor(private readonly access?: AccessSource) {}

  reset(): void {
    this.limits = LIMITS;
    this.work = async () => {};
    this.questions.length = this.callers.length = this.outcomes.length = 0;
  }

  /** Resolves when the next "hang" has begun. */
  hanging(): Promise<Caller> {
    return new Promise((resolve) => (this.onHang = resolve));
  }

  async ask(question: Question, caller: Caller): Promise<Answer> {
    this.questions.push(question);
    this.callers.push(caller);
    await this.work(caller);
    if (question.text === 'refuse') throw new PgError({ code: 'QA001', message: 'refused', hint: 'Ask another.' });
    if (question.text === 'hang') {
      this.onHang?.(caller);
      await once(caller.signal!, 'abort');
      throw caller.signal!.reason;
    }
    const sql = question.correction ?? question.text;
    const bound = sql.replace(/\$(\d)/g, (_, number) => {
      const value = question.values![number - 1]!;
      if ('parameter' in value) return `$${value.parameter}`;
      return value.literal === null ? 'NULL' : quoteLiteral(value.literal);
    });
    const access = await this.access?.accessFor(caller.session);
    return {
      sql,
      executable: access ? guardSelect(parseSelect(bound), access, { parameters: 9 }).sql : bound,
      notes: ['A note.'],
      confidence: 1,
      limits: access?.limits ?? this.limits,
      finish: (outcome) => void this.outcomes.push(outcome),
    };
  }

  async explain({ text }: Question, mode: string): Promise<Explanation> {
    const scores = { answerability: 0.75, threshold: 0.5, confidence: null };
    return { decision: 'answer', code: null, ...scores, source: 'generated', sql: text, reason: mode };
  }

  async examples(): Promise<string[]> {
    return ["what's new", 'back\\slash'];
  }
}
