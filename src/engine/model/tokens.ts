import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';

/** Text to tokens and back. It knows no special tokens, so no text can become one. */
export class Tokens {
  private readonly tokenizer: Tokenizer;
  private readonly specialTexts: Map<number, string>;

  constructor(path: string) {
    const definition: { added_tokens: { id: number; content: string }[] } = JSON.parse(readFileSync(path, 'utf8'));
    this.specialTexts = new Map(definition.added_tokens.map(({ id, content }) => [id, content]));
    this.tokenizer = new Tokenizer({ ...definition, added_tokens: [] }, { clean_up_tokenization_spaces: false });
  }

  encode(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
  }

  decode(ids: readonly number[]): string {
    const pieces = ids.map((id) => this.specialTexts.get(id) ?? this.tokenizer.id_to_token(id) ?? '');
    return this.tokenizer.decoder(pieces);
  }
}
