import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'onnxruntime-node';
import { fromFloat16, toFloat16 } from '../../src/engine/model/floats.js';
import { QuantisedMatrix } from '../../src/engine/model/quantise.js';
import { Graph } from '../../src/engine/onnx/graph.js';
import { floatsOf, openSession } from '../../src/engine/onnx/session.js';
import { Random } from '../../src/train/random.js';
import { relativeError } from './support/reference.js';

const COLUMNS = 192;
const random = new Random('numbers');
const randomRow = () => Array.from({ length: COLUMNS }, () => random.next() - 0.5);

async function quantisedProduct(weights: number[][], inputs: number[][]): Promise<Float32Array> {
  const graph = new Graph();
  const matrix = new QuantisedMatrix(weights.length, COLUMNS).setRows(0, Float32Array.from(weights.flat()));
  graph.output('product', matrix.multiply(graph, graph.input('inputs', [1, 'tokens', COLUMNS])));
  const session = await openSession(graph.serialise());
  return floatsOf(
    await session.run({ inputs: new Tensor('float32', inputs.flat(), [1, inputs.length, COLUMNS]) }),
    'product',
  );
}

async function errorOf(weights: number[][], inputs: number[][]): Promise<number> {
  const exact = inputs.flatMap((input) =>
    weights.map((row) => row.reduce((sum, value, i) => sum + value * input[i]!, 0)),
  );
  return relativeError(await quantisedProduct(weights, inputs), exact);
}

describe('an int8 product', () => {
  const weights = Array.from({ length: 40 }, randomRow);

  it('does not saturate when every step is at its extreme', async () => {
    // The rotation spreads the first value of each block evenly over it.
    const flat = (sign: number) => Array.from({ length: COLUMNS }, (_, i) => (i % 64 === 0 ? sign : 0));
    for (const tokens of [1, 2, 7]) {
      const inputs = Array.from({ length: tokens }, (_, i) => flat(i % 2 ? -1 : 1));
      assert.ok((await errorOf([flat(1), flat(-1)], inputs)) < 0.01);
    }
  });

  it('keeps the small inputs beside an outlier', async () => {
    assert.ok((await errorOf(weights, [randomRow().with(5, 30)])) < 0.02);
  });

  it("gives a token the same result whatever the others' sizes", async () => {
    const input = randomRow();
    const beside = await quantisedProduct(weights, [input, randomRow().map((value) => 1e4 * value)]);
    assert.deepEqual(beside.slice(0, weights.length), await quantisedProduct(weights, [input]));
  });

  it('is zero for a row or an input of zeros', async () => {
    const zeros = new Array<number>(COLUMNS).fill(0);
    const product = await quantisedProduct([zeros, randomRow()], [zeros, randomRow()]);
    assert.deepEqual([...product.slice(0, 3)].map(Math.abs), [0, 0, 0]);
  });
});

describe('float16', () => {
  it('keeps every positive value that it can hold', () => {
    const all = Uint16Array.from({ length: 0x7c01 }, (_, bits) => bits);
    assert.deepEqual(toFloat16(fromFloat16(all)), all);
  });

  it('rounds to the nearest', () => {
    const rounded = fromFloat16(toFloat16(Float32Array.of(-1.9999, 0.1, 1e-9, 1e6, NaN)));
    assert.deepEqual([...rounded], [-2, 0.0999755859375, 0, Infinity, NaN]);
  });
});
