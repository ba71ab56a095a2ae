import type { Graph, Value } from '../onnx/graph.js';

/**
 * Products in 8-bit integers, with one scale for each row of weights and one for each token's input.
 *
 * A few large values would leave the rest of such a row almost no steps. So weights and inputs are both turned by
 * a Hadamard matrix first, which spreads each value over a block and leaves their product as it was.
 */

const MAX_BLOCK_SIZE = 64;
const MAX_STEP = 127;
const INPUT_ZERO_POINT = 128;

export class QuantisedMatrix {
  /** Transposed, as MatMulIntegerToFloat reads it. */
  private readonly steps: Int8Array;
  private readonly scales: Float32Array;
  private readonly blockSize: number;

  constructor(
    private readonly rows: number,
    private readonly columns: number,
  ) {
    this.steps = new Int8Array(rows * columns);
    this.scales = new Float32Array(rows);
    const largestPowerOfTwoFactor = columns & -columns;
    this.blockSize = Math.min(largestPowerOfTwoFactor, MAX_BLOCK_SIZE);
  }

  /** Overwrites `values`. */
  setRows(firstRow: number, values: Float32Array): this {
    hadamard(values, this.blockSize);
    for (let row = 0; row * this.columns < values.length; row++) {
      this.setRow(firstRow + row, values.subarray(row * this.columns, (row + 1) * this.columns));
    }
    return this;
  }

  /** Adds this matrix's product with each token's input to a graph. No token's result depends on another's. */
  multiply(graph: Graph, input: Value): Value {
    const { rows, columns, blockSize } = this;
    const rotation = graph.shared(`hadamard ${blockSize}`, () => hadamardMatrix(graph, blockSize));
    const inputStep = graph.shared('input step', () => graph.scalar(1 / MAX_STEP));
    const zeroPoint = graph.shared('input zero point', () => graph.constant(Uint8Array.of(INPUT_ZERO_POINT), []));

    const turned = graph.reshape(graph.op('MatMul', [graph.reshape(input, -1, blockSize), rotation]), 1, -1, columns);
    const largest = graph.op('ReduceMax', [graph.op('Abs', [turned]), graph.ints(2)]);
    const inputSteps = graph.op('QuantizeLinear', [graph.op('Div', [turned, largest]), inputStep, zeroPoint]);
    const weights = graph.constant(this.steps, [columns, rows]);
    return graph.op('MatMulIntegerToFloat', [inputSteps, weights, largest, graph.constant(this.scales), zeroPoint]);
  }

  private setRow(row: number, values: Float32Array): void {
    const { rows, steps, blockSize } = this;
    const step = reach(values) / MAX_STEP;
    // Besides the step, it undoes the input's own 127 steps and the growth from turning both sides.
    this.scales[row] = step / (MAX_STEP * blockSize);
    if (step === 0) return;
    for (let i = 0; i < values.length; i++) steps[i * rows + row] = Math.floor(values[i]! / step + 0.5);
  }
}

/**
 * What 127 steps must span. x86 without VNNI adds each pair of neighbouring products in 16 bits, and saturates.
 * A pair of weights that sums to at most 128 steps after rounding is safe with any input, as 255 * 128 < 2 ** 15.
 */
function reach(values: Float32Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i += 2) {
    const first = values[i]!;
    const second = values[i + 1] ?? 0;
    largest = Math.max(largest, Math.abs(first), Math.abs(second), Math.abs(first + second));
  }
  return largest;
}

/** The fast Walsh-Hadamard transform of each block, in place. */
function hadamard(values: Float32Array, blockSize: number): Float32Array {
  for (let half = 1; half < blockSize; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const first = values[i]!;
        const second = values[i + half]!;
        values[i] = first + second;
        values[i + half] = first - second;
      }
    }
  }
  return values;
}

function hadamardMatrix(graph: Graph, size: number): Value {
  const identity = new Float32Array(size * size).map((_, i) => (i % (size + 1) === 0 ? 1 : 0));
  return graph.constant(hadamard(identity, size), [size, size]);
}
