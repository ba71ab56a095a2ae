import { setTimeout as sleep } from 'node:timers/promises';
import { EngineError, type JobOptions } from '../../engine/engine.js';
import type { ChatModel, ChatRequest, Reply } from '../chat/chat-model.js';
import { GeneratorError } from '../generator.js';
import { postJson, type HttpReply } from './post.js';
import { complaintOf, failureOf, replyOf, retryAfterMs } from './replies.js';

export interface ServerSettings {
  readonly url: string;
  readonly model?: string;
  /** The name of the environment variable that holds the key. */
  readonly keyVariable?: string;
  readonly timeoutMs: number;
}

const MAX_RETRIES = 3;
const FIRST_WAIT_MS = 250;

/** Parameters that some models turn down, and how their servers say so. */
const OPTIONAL_PARAMETERS = {
  logprobs: /log_?probs/i,
  temperature: /temperature/i,
  max_tokens: /(unsupported|not supported).*max_completion_tokens/i,
};
type Parameter = keyof typeof OPTIONAL_PARAMETERS;

/** No message names the variable, in case the key itself was written in its place. */
function readKey(variable: string): string {
  const key = process.env[variable]?.trim();
  if (key && /^[!-~]+$/.test(key)) return key;
  const fault = key ? 'has a character that a key cannot have' : 'is not set';
  throw new EngineError('setup', `the environment variable that generator.api_key_env names ${fault}`);
}

/** An OpenAI-compatible server's chat completions. */
export class ServerModel implements ChatModel {
  private readonly endpoint: URL;
  /** Private at run time too, so that nothing that prints this object shows it. */
  readonly #key?: string;
  private unsupported: ReadonlySet<Parameter> = new Set();

  constructor(private readonly settings: ServerSettings) {
    this.endpoint = new URL(settings.url);
    this.endpoint.pathname = this.endpoint.pathname.replace(/(\/chat\/completions)?\/?$/, '/chat/completions');
    this.#key = settings.keyVariable && readKey(settings.keyVariable);
  }

  async reply(request: ChatRequest, { signal }: JobOptions): Promise<Reply> {
    const deadline = Date.now() + this.settings.timeoutMs;
    for (let retries = 0; ; retries++) {
      let response: HttpReply | undefined;
      try {
        response = await this.send(request, signal);
        return (response.status < 300 && replyOf(response.body)) || this.fail(response);
      } catch (error) {
        const mayPass = error instanceof GeneratorError && (error.kind === 'busy' || error.kind === 'unreachable');
        const backOff = FIRST_WAIT_MS * 2 ** retries * (1 + Math.random() / 2);
        const waitMs = (response && retryAfterMs(response)) ?? backOff;
        if (!mayPass || retries === MAX_RETRIES || Date.now() + waitMs >= deadline) throw error;
        await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
      }
    }
  }

  private fail(response: HttpReply): never {
    throw failureOf(response, this.#key);
  }

  /** Does without each parameter that the server turns down, and from then on if that was the remedy. */
  private async send(request: ChatRequest, signal?: AbortSignal): Promise<HttpReply> {
    const omitted = new Set(this.unsupported);
    for (;;) {
      const response = await postJson(this.endpoint, this.bodyOf(request, omitted), this.#key, signal);
      if (response.status < 300) this.unsupported = new Set([...this.unsupported, ...omitted]);
      const complaint = [400, 403, 422].includes(response.status) ? complaintOf(response).all : '';
      const parameters = Object.keys(OPTIONAL_PARAMETERS) as Parameter[];
      const named = parameters.find((name) => !omitted.has(name) && OPTIONAL_PARAMETERS[name].test(complaint));
      if (!named) return response;
      omitted.add(named);
    }
  }

  private bodyOf({ messages, temperature, maxTokens }: ChatRequest, omitted: ReadonlySet<Parameter>): object {
    return {
      model: this.settings.model,
      messages,
      [omitted.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
      ...(!omitted.has('temperature') && { temperature }),
      // Without top_logprobs, llama-server lists twenty rivals of every token.
      ...(!omitted.has('logprobs') && temperature === 0 && { logprobs: true, top_logprobs: 1 }),
    };
  }
}
