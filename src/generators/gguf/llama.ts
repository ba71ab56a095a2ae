import { randomInt } from 'node:crypto';
import { EngineError } from '../../engine/engine.js';
import { cachePath } from '../../engine/model/cache.js';
import { setupError } from '../../engine/model/files.js';
import type { OnProgress } from '../../engine/model/progress.js';
import type { ChatRequest, Message, Reply, ReplyToken } from '../chat/chat-model.js';
import { importLibrary, type ChatWrapper, type HistoryItem, type LlamaModel, type Sequence } from './library.js';

export interface GgufSettings {
  /** A file, or a name on the hub that starts with `hf:`. */
  readonly source: string;
  readonly maxTokens: number;
}

/** For the schema, the question and its repairs. A model's whole context could take all the memory there is. */
const PROMPT_TOKENS = 8192;
/** How a token is spelt depends on the few before it. */
const SPELLING_CONTEXT = 4;

function historyItem({ role, content }: Message): HistoryItem {
  return role === 'assistant' ? { type: 'model', response: [content] } : { type: role, text: content };
}

/** A GGUF in node-llama-cpp. It writes one reply at a time. */
export class Llama {
  private constructor(
    private readonly model: LlamaModel,
    private readonly wrapper: ChatWrapper,
    private readonly sequence: Sequence,
  ) {}

  static async load({ source, maxTokens }: GgufSettings, report: OnProgress): Promise<Llama> {
    const library = await importLibrary();
    try {
      const modelPath = await library.resolveModelFile(source, {
        directory: cachePath('gguf'),
        cli: false,
        onProgress: ({ downloadedSize: done, totalSize: total }) =>
          report({ phase: 'download', name: source, done, total }),
      });
      // Under any other maxThreads, a context can silently fall to one thread.
      const llama = await library.getLlama({ gpu: 'auto', build: 'never', maxThreads: 0, logLevel: 'error' });
      const model = await llama.loadModel({ modelPath });
      const context = await model.createContext({
        contextSize: { max: PROMPT_TOKENS + maxTokens },
        threads: Number(process.env.ASKGATE_THREADS) || llama.cpuMathCores,
      });
      return new Llama(model, library.resolveChatWrapper(model), context.getSequence());
    } catch (error) {
      throw setupError(`could not load generator.gguf "${source}"`, error);
    }
  }

  async reply({ messages, temperature, maxTokens }: ChatRequest, signal: AbortSignal): Promise<Reply> {
    const { model, sequence } = this;
    const { prompt, stops } = this.frame(messages);
    // A full context would drop its start, which is the schema.
    const room = Math.min(maxTokens, sequence.contextSize - prompt.length - 1);
    if (room < 1) {
      const sizes = `${prompt.length} tokens, and the generator's context holds ${sequence.contextSize}`;
      throw new EngineError('prompt_too_long', `the prompt has ${sizes}`);
    }
    // The states of the start that it shares with the last prompt are kept. One token must be left to read.
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    const unread = prompt.slice(sequence.nextTokenIndex);
    const sampling = { temperature, seed: randomInt(2 ** 31) };

    const ids: number[] = [];
    const tokens: ReplyToken[] = [];
    let spelt = '';
    for await (const { token, confidence } of sequence.evaluateWithMetadata(unread, { confidence: true }, sampling)) {
      signal.throwIfAborted();
      const text = model.detokenize([token], true, ids.slice(-SPELLING_CONTEXT));
      ids.push(token);
      tokens.push({ text, probability: confidence });
      spelt += text;
      if (ids.length >= room || stops.some((stop) => spelt.includes(stop))) break;
    }
    const whole = model.detokenize(ids, true);
    const text = stops.reduce((kept, stop) => kept.split(stop)[0]!, whole);
    return { text, tokens, isCutOff: ids.length >= room && text === whole };
  }

  /** The conversation in the model's own chat template, and the texts that end its turn. */
  private frame(messages: readonly Message[]): { prompt: number[]; stops: string[] } {
    const { model } = this;
    const chatHistory: HistoryItem[] = [...messages.map(historyItem), { type: 'model', response: [] }];
    const { contextText, stopGenerationTriggers } = this.wrapper.generateContextState({ chatHistory });
    const stops = stopGenerationTriggers.map((stop) => model.detokenize(stop.tokenize(model.tokenizer), true));
    return { prompt: contextText.tokenize(model.tokenizer), stops: stops.filter((stop) => stop.trim() !== '') };
  }
}
