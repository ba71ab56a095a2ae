import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { PgError } from '../db/pg-error.js';
import type { Draft, Engine, GateScore } from '../engine/engine.js';
import { builtInGenerator } from '../generators/built-in.js';
import type { Generator } from '../generators/generator.js';
import type { KnownRelation } from '../link/annotate.js';
import { fitsThePrompt, linkQuestion } from '../link/link.js';
import type { Prompt } from '../prompt/prompt.js';
import { renderPrompt, type LinkedQuestion } from '../prompt/render.js';
import type { Explanation, ExplainMode } from './asker.js';
import { chooseQuery, type Candidate, type Choice } from './candidates.js';
import { noValidQuery, tooUnsure } from './errors.js';
import type { Inquiry } from './inquiry.js';
import { labellingHint, refusalOf } from './refusal.js';

/** The model, with the defaults that its probe was calibrated to. */
export type CalibratedEngine = Engine & {
  readonly manifest: { readonly threshold: number; readonly minConfidence: number };
};

export interface Decision {
  readonly answerability: number;
  readonly source: Explanation['source'];
  readonly candidate?: Candidate;
  readonly refusal?: PgError;
}

/** What gate and generator said to a prompt. Its drafts are mended and checked afresh for each asker. */
interface Reading {
  readonly score: GateScore;
  readonly drafts: readonly Draft[];
  /** Of the generator's prompt, which may say more than the gate's. */
  readonly draftsKey: string;
}

const MAX_CACHED_READINGS = 5000;

const percent = (probability: number) => `${Number((100 * probability).toFixed(1))}%`;

function link(inquiry: Inquiry, budget?: number): Promise<LinkedQuestion<KnownRelation>> {
  const { question, outline, config, stored, stopwatch } = inquiry;
  return stopwatch.time('link', () => linkQuestion(question.text, outline, config.glossary, stored, budget));
}

/** "cached" must tell nobody what another role has asked, nor another tenant of the same role. */
function keyOf(prompt: unknown, { outline }: LinkedQuestion<KnownRelation>, { access, sessionId }: Inquiry): string {
  const isShared = outline.every(({ relation }) => relation.sameForEverySession);
  return createHash('sha256')
    .update(JSON.stringify([access.identity, isShared || sessionId, prompt]))
    .digest('base64');
}

function refusalOfChoice(choice: Choice, question: LinkedQuestion, minConfidence: number): PgError | undefined {
  if (!choice.best) return noValidQuery(question.text, choice.fault, labellingHint(question));
  const { confidence, doubts, query } = choice.best;
  // A doubt that leaves no confidence at all is a rule, which no setting lifts.
  if (confidence >= minConfidence && confidence > 0) return query.overCost;
  const measure = `The confidence is ${percent(confidence)}, and ${percent(minConfidence)} is needed.`;
  const detail = [...doubts.map(({ reason }) => reason), measure, `The best guess was: ${query.sql}`].join(' ');
  return tooUnsure(question.text, detail, doubts.find(({ hint }) => hint)?.hint ?? labellingHint(question));
}

/** Takes a question through the gate and, if it passes, to the best query that the generator can write. */
export class Decider {
  private readonly accepted = new LRUCache<string, Reading>({ max: MAX_CACHED_READINGS });

  constructor(
    private readonly engine: CalibratedEngine,
    private readonly generator: Generator = builtInGenerator(engine, engine.manifest.minConfidence),
  ) {}

  threshold({ config }: Inquiry): number {
    return config.gate.threshold ?? this.engine.manifest.threshold;
  }

  async decide(inquiry: Inquiry, mode: ExplainMode): Promise<Decision> {
    const { outline, config, stopwatch, job } = inquiry;
    const linked = await link(inquiry);
    const prompt = renderPrompt(linked);
    const gateKey = keyOf(prompt, linked, inquiry);
    const reading = this.accepted.get(gateKey);

    const score = reading?.score ?? (await this.gate(prompt, inquiry));
    const { answerability } = score;
    const gateRefusal = this.refusalAtGate(score, linked, inquiry);
    if (mode === 'gate' || (gateRefusal && mode !== 'force'))
      return { answerability, source: null, refusal: gateRefusal };

    const { generator } = this;
    const question =
      generator.schemaTokens && !fitsThePrompt(outline) ? await link(inquiry, generator.schemaTokens) : linked;
    const task = { question, prompt, job, stopwatch };
    const draftsKey = keyOf(generator.promptFor(task), question, inquiry);
    const cached = reading?.draftsKey === draftsKey ? reading.drafts : undefined;
    const check = async (drafts: readonly Draft[]) => ({
      ...(await stopwatch.time('check', () => chooseQuery(drafts, question, inquiry))),
      drafts,
    });
    const choice = await (cached ? check(cached) : generator.write(task, check));
    const minConfidence = config.answers.min_confidence ?? generator.minConfidence;
    const refusal = gateRefusal ?? refusalOfChoice(choice, question, minConfidence);
    if (!refusal && choice.best) this.accepted.set(gateKey, { score, drafts: choice.drafts, draftsKey });
    return { answerability, source: cached ? 'cached' : 'generated', candidate: choice.best, refusal };
  }

  private async gate(prompt: Prompt, { job, stopwatch }: Inquiry): Promise<GateScore> {
    const score = await stopwatch.time('gate', () => this.engine.gate(prompt, job));
    stopwatch.add('model', score.modelMs);
    return score;
  }

  private refusalAtGate(
    { answerability, kind }: GateScore,
    linked: LinkedQuestion,
    inquiry: Inquiry,
  ): PgError | undefined {
    const threshold = this.threshold(inquiry);
    if (answerability >= threshold) return undefined;
    return refusalOf(
      linked,
      kind,
      `Its answerability is ${percent(answerability)}, and ${percent(threshold)} is needed.`,
    );
  }
}
