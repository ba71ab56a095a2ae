import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Template } from '@huggingface/jinja';
import { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import { EngineError } from '../engine.js';
import type { Frame } from './built.js';
import { MODEL_FILES } from './checkpoint.js';
import { readJson, setupError } from './files.js';

const INSTRUCTION =
  'Answer the question after "Q:" with one PostgreSQL query on these tables. End it with a semicolon.\n\n';
const CODE_FENCE = '```';
const PLACEHOLDER = 'ASKGATE_PROMPT';
/** Templates that state today's date would otherwise change the probe's input from one build to the next. */
const FIXED_DATE = '1 Jan 2025';

const specialToken = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const tokenizerConfigSchema = z.looseObject({
  bos_token: specialToken.nullish(),
  eos_token: specialToken.nullish(),
  chat_template: z.string().nullish(),
});

/** An adapter was tuned on bare prompts, after the model's start token. */
export function tunedFrame(folder: string): Frame {
  const config = readJson(join(folder, MODEL_FILES.config), z.object({ bos_token_id: z.int() }));
  return { opening: [config.bos_token_id], closing: [], stops: [] };
}

/** A model without an adapter gets the prompt as a user's message, and a reply that has begun a block of SQL. */
export function chatFrame(folder: string): Frame {
  const config = readJson(join(folder, MODEL_FILES.tokenizerConfig), tokenizerConfigSchema);
  const tokenizer = new Tokenizer(readJson(join(folder, MODEL_FILES.tokenizer), z.looseObject({})), config);
  const encode = (text: string) => tokenizer.encode(text, { add_special_tokens: false }).ids;
  const [before, after] = renderChat(folder, config);
  return {
    opening: encode(before),
    closing: encode(`${after}${CODE_FENCE}sql\n`),
    stops: config.eos_token ? [CODE_FENCE, config.eos_token] : [CODE_FENCE],
  };
}

function renderChat(folder: string, config: z.infer<typeof tokenizerConfigSchema>): [before: string, after: string] {
  const file = join(folder, MODEL_FILES.chatTemplate);
  const template = existsSync(file) ? readFileSync(file, 'utf8') : config.chat_template;
  if (!template) throw new EngineError('setup', `the model in "${folder}" has no chat template; use an instruct model`);
  try {
    const [before, after] = new Template(template)
      .render({
        messages: [{ role: 'user', content: INSTRUCTION + PLACEHOLDER }],
        add_generation_prompt: true,
        enable_thinking: false,
        date_string: FIXED_DATE,
        bos_token: config.bos_token ?? '',
        eos_token: config.eos_token ?? '',
      })
      .split(PLACEHOLDER);
    if (after === undefined) throw new Error('it leaves out the message');
    return [before!, after];
  } catch (error) {
    throw setupError(`could not use the chat template of the model in "${folder}"`, error);
  }
}
