import { Tensor, type InferenceSession } from 'onnxruntime-node';
import { EngineError, type GateScore, type TokenStates } from '../engine.js';
import { Graph } from '../onnx/graph.js';
import { floatsOf, MASKED, openSession } from '../onnx/session.js';
import { Layers } from './layers.js';
import { Trge, type ParameterSource, type Probe } from './trge.js';

export type ProbeScore = Omit<GateScore, 'modelMs'>;

/** The inputs of a Trge: questions padded to the longest of them. */
export function paddedBatch(questions: readonly TokenStates[], width: number): { states: Tensor; padding: Tensor } {
  const longest = Math.max(...questions.map(({ tokens }) => tokens));
  const states = new Float32Array(questions.length * longest * width);
  const padding = new Float32Array(questions.length * longest);
  questions.forEach(({ tokens, values }, i) => {
    if (tokens === 0 || values.length !== tokens * width) {
      throw new EngineError(
        'setup',
        `the probe reads ${width} values a token, not ${values.length} for ${tokens} tokens`,
      );
    }
    states.set(values, i * longest * width);
    padding.fill(MASKED, i * longest + tokens, (i + 1) * longest);
  });
  return {
    states: new Tensor(states, [questions.length, longest, width]),
    padding: new Tensor(padding, [questions.length, 1, 1, longest]),
  };
}

/** Runs a fitted probe. */
export class Scorer {
  private constructor(
    private readonly session: InferenceSession,
    private readonly probe: Pick<Probe, 'shape' | 'kinds'>,
  ) {}

  static async open({ shape, kinds, parameters }: Probe): Promise<Scorer> {
    const graph = new Graph();
    const unused = new Set(Object.keys(parameters));
    const constant: ParameterSource = (name, dims) => {
      const parameter = parameters[name];
      if (parameter?.dims.join() !== dims.join()) throw misfit(`no "${name}" of shape [${dims}]`);
      unused.delete(name);
      return graph.constant(parameter.values, dims);
    };
    const logits = new Trge(new Layers(graph), constant, shape).logits(kinds.length);
    if (unused.size > 0) throw misfit(`no use for "${[...unused][0]}"`);
    graph.output('answerable', logits.answerable);
    graph.output('kinds', logits.kinds);
    return new Scorer(await openSession(graph.serialise()), { shape, kinds });
  }

  async score(question: TokenStates): Promise<ProbeScore> {
    const results = await this.session.run(paddedBatch([question], this.probe.shape.input));
    const logit = floatsOf(results, 'answerable')[0]!;
    // NaN is under no threshold, so it would pass the gate.
    if (!Number.isFinite(logit)) throw new EngineError('crashed', "the probe's score is not a number");
    const kinds = floatsOf(results, 'kinds');
    return { answerability: 1 / (1 + Math.exp(-logit)), kind: this.probe.kinds[kinds.indexOf(Math.max(...kinds))]! };
  }

  close(): Promise<void> {
    return this.session.release();
  }
}

function misfit(fault: string): EngineError {
  return new EngineError('setup', `the probe's weights do not fit its shape: ${fault}`);
}
