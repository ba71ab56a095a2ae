import { z } from 'zod';
import type { Reply } from '../chat/chat-model.js';
import { GeneratorError } from '../generator.js';
import type { HttpReply } from './post.js';

const token = z.object({ token: z.string(), logprob: z.number(), bytes: z.array(z.number()).nullish() });
/** Mistral's reasoning models send a list of parts, of which the reasoning has no `text`. */
const parts = z.array(z.object({ text: z.string().optional() }));
const choice = z.object({
  message: z.object({ content: z.union([z.string(), parts]).nullish(), refusal: z.string().nullish() }),
  finish_reason: z.string().nullish(),
  logprobs: z
    .object({ content: z.array(token) })
    .optional()
    .catch(undefined),
});
const completion = z.object({ choices: z.tuple([choice], z.unknown()) });

const CUT_OFF = new Set(['length', 'model_length']);
const UNFINISHED = new Set(['content_filter', 'error', 'abort', 'insufficient_system_resource']);

/** Undefined if the body is no chat completion. */
export function replyOf(body: unknown): Reply | undefined {
  const [first] = completion.safeParse(body).data?.choices ?? [];
  if (!first) return undefined;
  const { content, refusal } = first.message;
  const ending = refusal ? 'refusal' : (first.finish_reason ?? '');
  if (refusal || UNFINISHED.has(ending)) {
    throw new GeneratorError('rejected', `the generator's server ended its reply with "${ending}"`);
  }
  return {
    text: Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? ''),
    tokens: first.logprobs?.content.map(({ token, bytes, logprob }) => ({
      text: bytes ? Buffer.from(bytes).toString() : token,
      probability: Math.min(Math.exp(logprob), 1),
    })),
    isCutOff: CUT_OFF.has(ending),
  };
}

const field = z.string().optional().catch(undefined);
const fields = z.object({ message: field, type: field, code: field, param: field });
const complaint = z.union([
  z.object({ error: fields }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error })),
  fields,
]);

/** What a server says is wrong, in whichever of the usual forms. Only `message` is for people. */
export function complaintOf({ body }: HttpReply): { message: string; all: string } {
  const found = complaint.safeParse(Array.isArray(body) ? body[0] : body).data ?? { message: undefined };
  return { message: found.message ?? '', all: Object.values(found).join(' ') };
}

const OVER_CONTEXT = /context[ _](length|size|window)|prompt is too long/i;
const OUT_OF_QUOTA = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit/;
const BUSY = new Set([429, 503, 529]);
const PASSING = new Set([408, 500, 502, 504]);
const MAX_MESSAGE_LENGTH = 300;
const TELLING_RUN = 4;

/** Servers quote a key whole or in part, so every word that shares a few characters in a row with it goes. */
function withoutKey(message: string, key: string): string {
  const length = Math.min(TELLING_RUN, key.length);
  const runs = Array.from({ length: key.length - length + 1 }, (_, at) => key.slice(at, at + length));
  return message.replace(/\S+/g, (word) => (runs.some((run) => word.includes(run)) ? '[removed]' : word));
}

function kindOf(status: number, complaint: string): GeneratorError['kind'] {
  if (status === 402 || OUT_OF_QUOTA.test(complaint)) return 'quota';
  if (BUSY.has(status)) return 'busy';
  if (status === 413 || OVER_CONTEXT.test(complaint)) return 'prompt_too_long';
  return PASSING.has(status) ? 'unreachable' : 'rejected';
}

export function failureOf(reply: HttpReply, key?: string): GeneratorError {
  const { status } = reply;
  if (status === 401 || status === 403) {
    return new GeneratorError('rejected', `the generator's server denied access, with status ${status}`);
  }
  const { message, all } = complaintOf(reply);
  const said = message.slice(0, MAX_MESSAGE_LENGTH).replace(/[\s\p{C}]+/gu, ' ');
  const detail = said ? `It said: ${key ? withoutKey(said, key) : said}` : undefined;
  const what = status < 300 ? 'sent no chat completion' : `answered with status ${status}`;
  return new GeneratorError(kindOf(status, all), `the generator's server ${what}`, detail);
}

/** Retry-After is a number of seconds or a date. */
export function retryAfterMs({ headers }: HttpReply): number | undefined {
  const value = headers['retry-after'] ?? '';
  const ms = /^\d+(\.\d+)?$/.test(value) ? 1000 * Number(value) : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
