import { randomUUID } from 'node:crypto';
import type { Config } from '../config/config.js';
import type { Session } from '../db/session.js';
import { EngineError } from '../engine/engine.js';
import { GeneratorError, type Generator } from '../generators/generator.js';
import { knownOutline } from '../link/annotate.js';
import { StoredValues } from '../link/stored-values.js';
import type { Observer, QuestionRecord } from '../observe/observer.js';
import type { AccessSource } from '../policy/access.js';
import type { Answer, Asker, Caller, ExplainMode, Explanation, Question } from './asker.js';
import { Corrections, parseCorrection } from './corrections.js';
import { Decider, type CalibratedEngine, type Decision } from './decide.js';
import * as errors from './errors.js';
import { suggestQuestions } from './examples.js';
import type { Inquiry } from './inquiry.js';
import { checkQuery, executableOf } from './query.js';
import { RateLimit } from './rate-limit.js';
import { Recorder } from './recorder.js';
import { Stopwatch } from './stopwatch.js';
import { matchVerified, visibleQuery } from './verified.js';

export interface AskerParts {
  readonly config: () => Config;
  readonly engine: CalibratedEngine;
  /** Default: the engine's own model. */
  readonly generator?: Generator;
  readonly access: AccessSource;
  readonly observer?: Observer;
}

const MAX_SUGGESTIONS = 6;
const VERIFIED_NOTE = 'This query was given for the question, and not written by the model.';

function checkQuestion({ text, values = [] }: Question): void {
  if (text.length > errors.MAX_QUESTION_LENGTH) throw errors.questionTooLong(text.length);
  if (text.trim() === '') throw errors.emptyQuestion();
  const unused = values.findIndex((_, at) => !new RegExp(`\\$${at + 1}(?!\\d)`).test(text));
  if (unused >= 0) throw errors.unusedValue(unused + 1);
}

function forClient(error: unknown): unknown {
  if (error instanceof EngineError) return errors.engineFailure(error);
  return error instanceof GeneratorError ? errors.generatorFailure(error) : error;
}

class Pipeline implements Asker {
  private readonly decider: Decider;
  private readonly corrections = new Corrections();
  private readonly rateLimit = new RateLimit();
  private readonly sessionIds = new WeakMap<Session, string>();

  constructor(private readonly parts: AskerParts) {
    this.decider = new Decider(parts.engine, parts.generator);
  }

  ask(question: Question, caller: Caller): Promise<Answer> {
    return this.inquire(question, 'ask', caller, async (inquiry, recorder) => {
      const decision = await this.decide(inquiry, 'plain', caller);
      recorder.note(this.explanationOf(decision, inquiry));
      if (decision.refusal) throw decision.refusal;
      const { query, notes, confidence } = decision.candidate!;
      const executable = await executableOf(query, inquiry);
      if (question.correction) this.corrections.keep(caller.session, question.text, question.correction);
      return {
        sql: query.sql,
        executable,
        notes,
        confidence,
        limits: inquiry.access.limits,
        finish: recorder.forRuns(),
      };
    });
  }

  explain(question: Question, mode: ExplainMode, caller: Caller): Promise<Explanation> {
    return this.inquire(question, mode === 'plain' ? 'explain' : mode, caller, async (inquiry, recorder) => {
      const explanation = this.explanationOf(await this.decide(inquiry, mode, caller), inquiry);
      recorder.note(explanation);
      recorder.write();
      return explanation;
    });
  }

  examples(caller: Caller): Promise<string[]> {
    return this.inquire({ text: 'ask_examples()' }, 'explain', caller, async (inquiry) => {
      const { config, outline, access } = inquiry;
      const isAnswered = async (text: string) => {
        const values = [...new Set(text.match(/\$[1-9]\b/g))].map(() => ({ literal: null }));
        return !(await this.decide({ ...inquiry, question: { text, values } }, 'plain', caller)).refusal;
      };
      const examples: string[] = [];
      for (const entry of config.verified) {
        if (visibleQuery(entry, inquiry) && (await isAnswered(entry.question))) examples.push(entry.question);
      }
      const wanted = examples.length + MAX_SUGGESTIONS;
      for (const text of access.verifiedOnly ? [] : suggestQuestions(outline)) {
        if (examples.length < wanted && !examples.includes(text) && (await isAnswered(text))) examples.push(text);
      }
      return examples;
    });
  }

  /** Reads what the role may see, then does the work. A failure is recorded, and leaves as the client should get it. */
  private async inquire<Result>(
    question: Question,
    mode: QuestionRecord['mode'],
    caller: Caller,
    work: (inquiry: Inquiry, recorder: Recorder) => Promise<Result>,
  ): Promise<Result> {
    checkQuestion(question);
    const stopwatch = new Stopwatch();
    const session = stopwatch.watching(caller.session);
    const access = await stopwatch.time('catalog', () => this.parts.access.accessFor(session));
    const recorder = new Recorder(
      { question, mode, caller, identity: access.identity, stopwatch },
      this.parts.observer,
    );
    try {
      this.rateLimit.admit(access);
      const config = this.parts.config();
      const outline = await knownOutline(access, config);
      if (outline.length === 0) throw errors.nothingVisible(access.identity.role);
      const job = { signal: caller.signal, owner: access.identity.loginRole };
      const stored = new StoredValues(session, access);
      const sessionId = this.sessionIds.get(caller.session) ?? randomUUID();
      this.sessionIds.set(caller.session, sessionId);
      return await work({ question, config, session, sessionId, access, outline, stored, job, stopwatch }, recorder);
    } catch (cause) {
      const error = forClient(cause);
      recorder.fail(error);
      throw error;
    }
  }

  /** SQL that a person gave comes first: a correction, then the session's earlier ones, then the DBA's. */
  private async decide(inquiry: Inquiry, mode: ExplainMode, { session }: Caller): Promise<Decision> {
    const { question, config, access } = inquiry;
    const given = question.correction
      ? parseCorrection(question.correction, inquiry)
      : await matchVerified([...this.corrections.of(session, inquiry), ...config.verified], inquiry);
    if (given) {
      const query = await checkQuery(given, inquiry);
      const candidate = { query, confidence: 1, doubts: [], notes: question.correction ? [] : [VERIFIED_NOTE] };
      return { answerability: 1, source: 'verified', candidate, refusal: query.overCost };
    }
    if (access.verifiedOnly) throw errors.notVerified(access.identity.role);
    return this.decider.decide(inquiry, mode);
  }

  private explanationOf({ answerability, source, candidate, refusal }: Decision, inquiry: Inquiry): Explanation {
    return {
      decision: refusal ? 'refuse' : 'answer',
      code: refusal?.code ?? null,
      answerability,
      threshold: this.decider.threshold(inquiry),
      confidence: candidate?.confidence ?? null,
      source,
      sql: candidate?.query.sql ?? null,
      reason: refusal ? [`${refusal.message}.`, refusal.detail].filter(Boolean).join(' ') : null,
    };
  }
}

export function createAsker(parts: AskerParts): Asker {
  return new Pipeline(parts);
}
