import { Tensor, type InferenceSession } from 'onnxruntime-node';
import { floatsOf, intTensor, MASKED, openSession } from '../onnx/session.js';
import type { Architecture } from './architecture.js';

/** A token's place in a pass. */
export interface Row {
  /** Counted from the end of the schema. */
  readonly depth: number;
  /** The tail's rows that it attends to, its own included. Default: all up to its own. */
  readonly sees?: readonly number[];
}

export interface Pass {
  readonly hidden: Float32Array;
  readonly rows: readonly Row[];
  readonly schema: SchemaMemory;
  readonly tail: Tail;
}

/** One stage's keys and values for a schema, slot by slot. Many questions read them, and none writes. */
export class SchemaMemory {
  length = 0;
  readonly feeds: Record<string, Tensor> = {};
  private readonly slots: Float32Array[];

  constructor(
    private readonly stage: Stage,
    capacity: number,
  ) {
    const slotLength = capacity * stage.slotWidth;
    const all = new Float32Array(stage.slots * slotLength);
    this.slots = Array.from({ length: stage.slots }, (_, i) => all.subarray(i * slotLength, (i + 1) * slotLength));
    this.append(new Float32Array(0));
  }

  /** Takes rows of a Tail. A slot is laid out [key head, token, value], so its later heads move up to make room. */
  append(rows: Float32Array): void {
    const { keyHeads, headSize } = this.stage.architecture;
    const { rowLength } = this.stage;
    const added = rows.length / rowLength;
    const before = this.length * headSize;
    const after = before + added * headSize;
    this.length += added;
    this.slots.forEach((slot, index) => {
      for (let head = keyHeads - 1; head >= 0; head--) {
        slot.copyWithin(head * after, head * before, (head + 1) * before);
        for (let row = 0; row < added; row++) {
          const from = row * rowLength + (index * keyHeads + head) * headSize;
          slot.set(rows.subarray(from, from + headSize), head * after + before + row * headSize);
        }
      }
      this.feeds[`schema${index}`] = new Tensor(slot.subarray(0, keyHeads * after), [keyHeads, this.length, headSize]);
    });
  }
}

/** One stage's keys and values for the tokens after the schema, a row a token. */
export class Tail {
  private used: number;

  /** `buffer` is full, so it is never written to and may be shared. */
  constructor(private buffer: Float32Array = new Float32Array(0)) {
    this.used = buffer.length;
  }

  get values(): Float32Array {
    return this.buffer.subarray(0, this.used);
  }

  append(rows: Float32Array): void {
    if (this.used === 0) {
      this.buffer = rows;
    } else {
      if (this.used + rows.length > this.buffer.length) this.grow(2 * (this.used + rows.length));
      this.buffer.set(rows, this.used);
    }
    this.used += rows.length;
  }

  truncate(values: number): void {
    this.used = values;
  }

  private grow(capacity: number): void {
    const larger = new Float32Array(capacity);
    larger.set(this.values);
    this.buffer = larger;
  }
}

/** Runs a graph that StageGraph wrote. */
export class Stage {
  readonly slots: number;
  readonly slotWidth: number;
  /** The values that one token adds to a tail. */
  readonly rowLength: number;

  private constructor(
    private readonly session: InferenceSession,
    readonly architecture: Architecture,
    layers: number,
  ) {
    this.slots = 2 * layers;
    this.slotWidth = architecture.keyHeads * architecture.headSize;
    this.rowLength = this.slots * this.slotWidth;
  }

  static async open(path: string, architecture: Architecture, layers: number): Promise<Stage> {
    return new Stage(await openSession(path), architecture, layers);
  }

  /** Adds the pass's tokens to its tail. */
  async run(pass: Pass, moreFeeds: Record<string, Tensor> = {}): Promise<InferenceSession.ReturnType> {
    const { hidden, rows, schema, tail } = pass;
    const { width, keyHeads, headSize } = this.architecture;
    const tailLength = tail.values.length / this.rowLength;
    const positions = rows.map(({ depth }) => schema.length + depth);
    const results = await this.session.run({
      ...schema.feeds,
      ...moreFeeds,
      hidden: new Tensor(hidden, [1, rows.length, width]),
      tail: new Tensor(tail.values, [tailLength, this.slots * keyHeads, headSize]),
      positions: intTensor(positions, [1, rows.length]),
      mask: this.mask(rows, tailLength),
      spans: intTensor([schema.length, tailLength + rows.length]),
    });
    tail.append(floatsOf(results, 'added'));
    return results;
  }

  /** A token has one line for each of the query heads that share a key head. */
  private mask(rows: readonly Row[], tailLength: number): Tensor {
    const group = this.architecture.heads / this.architecture.keyHeads;
    const columns = tailLength + rows.length;
    const mask = new Float32Array(rows.length * group * columns);
    const line = new Float32Array(columns);
    rows.forEach(({ sees }, row) => {
      line.fill(MASKED);
      if (sees) for (const seen of sees) line[seen] = 0;
      else line.fill(0, 0, tailLength + row + 1);
      for (let member = 0; member < group; member++) mask.set(line, (row * group + member) * columns);
    });
    return new Tensor(mask, [rows.length * group, columns]);
  }
}
