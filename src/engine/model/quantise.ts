/** The weights of a row share a scale in blocks of this many. The runtime quantises activations in the same blocks. */
export const BLOCK_SIZE = 32;

const ZERO_POINT = 128;
const MAX_STEP = 127;

/** A matrix at 8 bits a weight, as the MatMulNBits operator reads it. */
export class QuantisedMatrix {
  readonly blocksPerRow: number;
  readonly steps: Uint8Array;
  readonly scales: Float32Array;

  constructor(
    readonly rows: number,
    readonly columns: number,
  ) {
    this.blocksPerRow = Math.ceil(columns / BLOCK_SIZE);
    this.scales = new Float32Array(rows * this.blocksPerRow);
    this.steps = new Uint8Array(this.scales.length * BLOCK_SIZE).fill(ZERO_POINT);
  }

  setRows(firstRow: number, values: Float32Array): this {
    let block = firstRow * this.blocksPerRow;
    for (let row = 0; row < values.length; row += this.columns) {
      const rowEnd = row + this.columns;
      for (let start = row; start < rowEnd; start += BLOCK_SIZE) {
        this.setBlock(block++, values, start, Math.min(start + BLOCK_SIZE, rowEnd));
      }
    }
    return this;
  }

  private setBlock(block: number, values: Float32Array, start: number, end: number): void {
    let largest = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(values[i]!));
    if (largest === 0) return;
    this.scales[block] = largest / MAX_STEP;
    const stepsPerUnit = MAX_STEP / largest;
    const offset = block * BLOCK_SIZE - start;
    // Storing truncates, so adding a half rounds.
    for (let i = start; i < end; i++) this.steps[offset + i] = values[i]! * stepsPerUnit + ZERO_POINT + 0.5;
  }
}
