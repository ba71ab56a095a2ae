import type { Network } from './network.js';
import { SchemaMemory, Tail, type Row } from './stage.js';

/** Long texts are read this many tokens a pass, so that an abort or another job soon gets its turn. */
export const CHUNK_TOKENS = 48;

export function rowsInOrder(first: number, count: number): Row[] {
  return Array.from({ length: count }, (_, i) => ({ depth: first + i }));
}

/**
 * What the model remembers of a schema. Each stage reads it when first needed, so a refusal never pays for the upper one.
 * Jobs share the reading: one that is aborted leaves what it read to the next.
 */
export class SchemaStates {
  readonly lower: SchemaMemory;
  readonly upper: SchemaMemory;
  private readonly chunkStates: Float32Array[] = [];
  private reading?: Promise<void>;

  constructor(
    private readonly network: Network,
    readonly ids: readonly number[],
  ) {
    this.lower = new SchemaMemory(network.lower, ids.length);
    this.upper = new SchemaMemory(network.upper, ids.length);
  }

  static bytesPerToken({ lower, upper }: Network): number {
    return (lower.slots + upper.slots) * lower.slotWidth * Float32Array.BYTES_PER_ELEMENT;
  }

  async read(stage: 'lower' | 'upper', signal: AbortSignal): Promise<void> {
    while (this[stage].length < this.ids.length) {
      signal.throwIfAborted();
      this.reading ??= this.readChunk().finally(() => (this.reading = undefined));
      await this.reading;
    }
  }

  private async readChunk(): Promise<void> {
    const schema = this.lower.length < this.ids.length ? this.lower : this.upper;
    const ids = this.ids.slice(schema.length, schema.length + CHUNK_TOKENS);
    const pass = { rows: rowsInOrder(0, ids.length), schema, tail: new Tail() };
    if (schema === this.lower) {
      this.chunkStates.push(await this.network.states(ids, pass));
    } else {
      await this.network.nextTokens({ ...pass, hidden: this.chunkStates[0]! });
      this.chunkStates.shift();
    }
    schema.append(pass.tail.values);
  }
}
