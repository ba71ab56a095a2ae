import type { Prompt } from '../../prompt/prompt.js';
import type { Model } from '../model/model.js';
import { Guesser } from './guesses.js';
import { Names } from './names.js';

export interface Language {
  decode(ids: readonly number[]): string;
  readonly stops: readonly string[];
  /** Only an adapter's SQL is regular enough to be guessed and restricted. */
  readonly dialect?: Dialect;
}

export interface Dialect {
  guess(written: readonly number[]): number[];
  readonly names: Pick<Names, 'allows'>;
}

/** What the model may write after each prompt. */
export function languageOf({ tokens, frame }: Pick<Model, 'tokens' | 'frame'>): (prompt: Prompt) => Language {
  const plain: Language = { decode: (ids) => tokens.decode(ids), stops: frame.stops };
  const isChat = frame.closing.length > 0;
  if (isChat) return () => plain;
  const guesser = new Guesser(tokens);
  return (prompt) => ({ ...plain, dialect: { guess: guesser.forPrompt(prompt), names: new Names(prompt.schema) } });
}
