import type { Draft } from '../../engine/engine.js';
import { GeneratorError, type Check, type Generator, type Rejection, type Task, type Verdict } from '../generator.js';
import { agreementOf } from './agreement.js';
import { certaintyOf } from './certainty.js';
import type { ChatModel, Message, Reply } from './chat-model.js';
import { openingOf, repairOf } from './conversation.js';
import { faultWithoutValues } from './faults.js';
import { answerIn, readAnswer } from './read-reply.js';

export interface ChatSettings {
  /** Whether the model may be shown stored values. */
  readonly showsValues: boolean;
  readonly maxTokens: number;
  /** For all the requests of one question. */
  readonly timeoutMs: number;
}

const MAX_REPAIRS = 2;
/** A model that has been wrong once is trusted less, and it is overly sure of what it copies from its last try. */
const REPAIR_FACTOR = 0.8;
const EXTRA_SAMPLES = 4;
const SAMPLE_TEMPERATURE = 0.7;

function draftOf(sql: string, confidence: number): Draft {
  return { sql, tokens: [{ text: sql, logProbability: Math.log(confidence) }] };
}

/** Writes SQL by conversation with a chat model, which is told what was wrong with each failed query. */
export class ChatGenerator implements Generator {
  /** Not calibrated: it asks for a majority, of each token's probability or of the samples. */
  readonly minConfidence = 0.5;
  /** Counted as the gate reads it. DDL is longer, and should fit a context of 8,192 with the reply. */
  readonly schemaTokens = 2500;

  constructor(
    private readonly model: ChatModel,
    private readonly settings: ChatSettings,
  ) {}

  promptFor({ question }: Task): Message[] {
    return openingOf(question, this.settings.showsValues);
  }

  async write<Checked extends Verdict>(task: Task, check: Check<Checked>): Promise<Checked | Rejection> {
    const { timeoutMs } = this.settings;
    const ending = new AbortController();
    const timeout = new GeneratorError('timeout', `the generator did not answer within ${timeoutMs / 1000} s`);
    const timer = setTimeout(() => ending.abort(timeout), timeoutMs);
    const signal = AbortSignal.any([ending.signal, ...(task.job.signal ? [task.job.signal] : [])]);
    try {
      return await this.converse({ ...task, job: { ...task.job, signal } }, check);
    } finally {
      clearTimeout(timer);
      // When one sample has failed, the others are still running.
      ending.abort();
    }
  }

  private async converse<Checked extends Verdict>(task: Task, check: Check<Checked>): Promise<Checked | Rejection> {
    let messages = this.promptFor(task);
    for (let repairs = 0; ; repairs++) {
      const { text, tokens } = await this.timed(task, () => this.answer(messages, 0, task));
      const reading = readAnswer(text);
      if (reading.sql === undefined) {
        if (reading.isDeclined || repairs === MAX_REPAIRS) return { fault: reading.fault };
        messages = [...messages, ...repairOf(text, reading.fault)];
        continue;
      }

      const trust = REPAIR_FACTOR ** repairs;
      const certainty = certaintyOf(reading.sql, tokens);
      const verdict = await check([draftOf(reading.sql, trust * (certainty ?? 1))]);
      if (verdict.best && certainty === undefined) return check(await this.sample(reading.sql, trust, messages, task));
      if (verdict.best || repairs === MAX_REPAIRS) return verdict;
      const fault = this.settings.showsValues ? verdict.fault : faultWithoutValues(verdict, reading.sql);
      messages = [...messages, ...repairOf(text, fault)];
    }
  }

  /** Separate requests, since not every server honours `n`. */
  private async sample(first: string, trust: number, messages: readonly Message[], task: Task): Promise<Draft[]> {
    const replies = await this.timed(task, () =>
      Promise.all(Array.from({ length: EXTRA_SAMPLES }, () => this.answer(messages, SAMPLE_TEMPERATURE, task))),
    );
    const samples = [first, ...replies.map(({ text }) => readAnswer(text).sql)];
    return agreementOf(samples, task.question).map(({ sql, share }) => draftOf(sql, trust * share));
  }

  /** A reply without its reasoning. One that was cut off is never used, as the start of a query is often valid too. */
  private async answer(messages: readonly Message[], temperature: number, { job }: Task): Promise<Reply> {
    const { maxTokens } = this.settings;
    const reply = await this.model.reply({ messages, temperature, maxTokens }, job);
    const text = answerIn(reply.text);
    if (reply.isCutOff || text === undefined) {
      const detail = `A reply may have ${maxTokens} tokens, reasoning included, and must fit the model's context.`;
      throw new GeneratorError('cut_off', "the generator's reply was cut off", detail);
    }
    if (text === '') throw new GeneratorError('rejected', "the generator's reply was empty");
    return { ...reply, text };
  }

  private timed<Result>({ stopwatch }: Task, work: () => Promise<Result>): Promise<Result> {
    return stopwatch.time('generate', () => stopwatch.time('model', work));
  }
}
