import type { PgErrorFields } from '../db/pg-error.js';
import type { Observer, QuestionRecord } from '../observe/observer.js';
import type { Identity } from '../policy/access.js';
import type { Caller, Explanation, Outcome, Question } from './asker.js';
import type { Stopwatch } from './stopwatch.js';

interface Asking {
  readonly question: Question;
  readonly mode: QuestionRecord['mode'];
  readonly caller: Caller;
  readonly identity: Identity;
  readonly stopwatch: Stopwatch;
}

/** A server's error can quote stored values, so only a refusal's message is kept. */
function failureFields({ code = 'XX000', message }: Partial<PgErrorFields>): Partial<QuestionRecord> {
  return code.startsWith('QA')
    ? { decision: 'refuse', code, reason: message }
    : { decision: 'error', code, reason: null };
}

/** Gathers what the audit log says of one question. */
export class Recorder {
  private found: Partial<QuestionRecord> = {};

  constructor(
    private readonly asking: Asking,
    private readonly observer?: Observer,
  ) {}

  /** A reason's detail may list stored values, so only its first sentence is kept. */
  note({ reason, ...explanation }: Explanation): void {
    this.found = { ...explanation, reason: reason?.split('. ')[0] };
  }

  fail(error: unknown): void {
    this.write(failureFields(error ?? {}));
  }

  /** Writes a record for each run of the query. A prepared one may run long after it was written. */
  forRuns(): (outcome: Outcome) => void {
    const ms = this.asking.stopwatch.read();
    return (outcome) => this.write({ ms, ...('error' in outcome ? failureFields(outcome.error) : outcome) });
  }

  write(ending: Partial<QuestionRecord> = {}): void {
    const { question, mode, caller, identity, stopwatch } = this.asking;
    const { database, loginRole, role } = identity;
    const { address, applicationName, comment } = caller;
    this.observer?.question({
      ...{ database, loginRole, role, address, applicationName, comment },
      ...{ question: question.text, correction: question.correction, mode, decision: 'answer', ms: stopwatch.read() },
      ...this.found,
      ...ending,
    });
  }
}
