import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Prompt } from '../../prompt/prompt.js';
import { EngineError } from '../engine.js';
import { MAX_PROMPT_TOKENS } from '../limits.js';
import { BUILT_FILES, type BuildDescription, type Frame } from './built.js';
import { Continuation, type QuestionStates } from './continuation.js';
import { setupError } from './files.js';
import { concatFloats } from './floats.js';
import { Network } from './network.js';
import { CHUNK_TOKENS, rowsInOrder, SchemaStates } from './schema-states.js';
import { Tail } from './stage.js';
import { Tokens } from './tokens.js';

/** Far more than MAX_PROMPT_TOKENS of any real text, and turned down without tokenising. */
const MAX_PROMPT_CHARACTERS = 32 * MAX_PROMPT_TOKENS;

/** The caches' bounds, in the bytes that this many tokens take. */
const HELD_SCHEMA_TOKENS = 2560;
const HELD_QUESTION_TOKENS = 384;

/** A build, running: it reads prompts, and remembers recent schemas and questions. */
export class Model {
  private readonly schemas: LRUCache<string, SchemaStates>;
  private readonly questions: LRUCache<string, QuestionStates>;

  private constructor(
    readonly network: Network,
    readonly tokens: Tokens,
    readonly frame: Frame,
  ) {
    const bytesPerToken = SchemaStates.bytesPerToken(network);
    this.schemas = new LRUCache({
      maxSize: HELD_SCHEMA_TOKENS * bytesPerToken,
      sizeCalculation: ({ ids }) => (ids.length + 1) * bytesPerToken,
    });
    this.questions = new LRUCache({
      maxSize: HELD_QUESTION_TOKENS * bytesPerToken,
      sizeCalculation: (held, key) => held.values.byteLength + held.keysAndValues.buffer.byteLength + key.length,
    });
  }

  static async open(folder: string): Promise<Model> {
    try {
      const description: BuildDescription = JSON.parse(readFileSync(join(folder, BUILT_FILES.description), 'utf8'));
      const tokens = new Tokens(join(folder, BUILT_FILES.tokenizer));
      return new Model(await Network.open(folder, description), tokens, description.frame);
    } catch (error) {
      throw setupError(`could not load the model from "${folder}", which is built again if deleted`, error);
    }
  }

  /** Runs the lower stage alone. */
  async read(prompt: Prompt, signal: AbortSignal): Promise<QuestionStates> {
    return (await this.readPrompt(prompt, signal)).question;
  }

  async continue(prompt: Prompt, signal: AbortSignal): Promise<Continuation> {
    const { schema, question } = await this.readPrompt(prompt, signal);
    return new Continuation(this.network, schema, question, signal);
  }

  private async readPrompt(prompt: Prompt, signal: AbortSignal) {
    const { schema, questionIds } = this.tokenise(prompt);
    await schema.read('lower', signal);
    const key = JSON.stringify([prompt.schema, prompt.question]);
    const question = this.questions.get(key) ?? (await this.readQuestion(schema, questionIds, signal));
    this.questions.set(key, question);
    return { schema, question };
  }

  private tokenise(prompt: Prompt): { schema: SchemaStates; questionIds: number[] } {
    const characters = prompt.schema.length + prompt.question.length;
    if (characters > MAX_PROMPT_CHARACTERS) throw tooLong(`${characters} characters`);
    const known = this.schemas.get(prompt.schema);
    const schemaIds = known?.ids ?? [...this.frame.opening, ...this.tokens.encode(prompt.schema)];
    const questionIds = [...this.tokens.encode(prompt.question), ...this.frame.closing];
    if (questionIds.length === 0) throw new Error('the question is empty');
    if (schemaIds.length + questionIds.length > MAX_PROMPT_TOKENS) {
      throw tooLong(`${schemaIds.length} tokens of schema and ${questionIds.length} of question`);
    }
    const schema = known ?? new SchemaStates(this.network, schemaIds);
    this.schemas.set(prompt.schema, schema);
    return { schema, questionIds };
  }

  private async readQuestion(schema: SchemaStates, ids: number[], signal: AbortSignal): Promise<QuestionStates> {
    const tail = new Tail();
    const chunks: Float32Array[] = [];
    for (let first = 0; first < ids.length; first += CHUNK_TOKENS) {
      signal.throwIfAborted();
      const chunk = ids.slice(first, first + CHUNK_TOKENS);
      chunks.push(
        await this.network.states(chunk, { rows: rowsInOrder(first, chunk.length), schema: schema.lower, tail }),
      );
    }
    return { tokens: ids.length, values: concatFloats(chunks), keysAndValues: tail.values };
  }
}

function tooLong(size: string): EngineError {
  return new EngineError(
    'prompt_too_long',
    `the prompt has ${size}, and the model reads at most ${MAX_PROMPT_TOKENS} tokens`,
  );
}
