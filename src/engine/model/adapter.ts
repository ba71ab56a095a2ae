import { Tensor, type InferenceSession } from 'onnxruntime-node';
import { Graph } from '../onnx/graph.js';
import { floatsOf, openSession } from '../onnx/session.js';
import { Checkpoint } from './checkpoint.js';

/** A LoRA adapter: for each fused matrix of the model, two thin ones whose product is added to it. */
export class Adapter {
  private constructor(
    private readonly tensors: Checkpoint,
    private readonly session: InferenceSession,
  ) {}

  static async open(path: string): Promise<Adapter> {
    const graph = new Graph();
    const b = graph.input('b', ['rows', 'rank']);
    const a = graph.input('a', ['rank', 'columns']);
    graph.output('merged', graph.op('Gemm', [b, a, graph.input('weights', ['rows', 'columns'])]));
    return new Adapter(new Checkpoint(`adapter "${path}"`, [path]), await openSession(graph.serialise()));
  }

  async merge(name: string, weights: Float32Array, columns: number): Promise<Float32Array> {
    const rows = weights.length / columns;
    const rank = this.tensors.find(`${name}.a`)?.shape[0] ?? 0;
    const factor = (key: string, shape: number[]) =>
      new Tensor(this.tensors.get(`${name}.${key}`, shape).rows(), shape);
    const results = await this.session.run({
      a: factor('a', [rank, columns]),
      b: factor('b', [rows, rank]),
      weights: new Tensor(weights, [rows, columns]),
    });
    return floatsOf(results, 'merged');
  }
}
