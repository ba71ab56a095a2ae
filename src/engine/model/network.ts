import { join } from 'node:path';
import { floatsOf, intTensor } from '../onnx/session.js';
import { BUILT_FILES, EMBEDDINGS_TENSOR, type BuildDescription } from './built.js';
import { Checkpoint } from './checkpoint.js';
import { concatFloats } from './floats.js';
import type { StoredTensor } from './safetensors.js';
import { Stage, type Pass } from './stage.js';

export interface NextToken {
  readonly id: number;
  readonly logProbability: number;
}

/** The layers of a build: tokens to the probe's states, and those states to next tokens. */
export class Network {
  private constructor(
    readonly lower: Stage,
    readonly upper: Stage,
    /** Left on disk, as a pass needs only a few of its rows. */
    private readonly embeddings: StoredTensor,
  ) {}

  static async open(folder: string, { architecture, layer }: BuildDescription): Promise<Network> {
    const file = new Checkpoint('the build', [join(folder, BUILT_FILES.embeddings)]);
    return new Network(
      await Stage.open(join(folder, BUILT_FILES.lower), architecture, layer),
      await Stage.open(join(folder, BUILT_FILES.upper), architecture, architecture.layers - layer),
      file.get(EMBEDDINGS_TENSOR, [architecture.vocabulary, architecture.width]),
    );
  }

  get width(): number {
    return this.lower.architecture.width;
  }

  async states(ids: readonly number[], pass: Omit<Pass, 'hidden'>): Promise<Float32Array> {
    const hidden = concatFloats(ids.map((id) => this.embeddings.rows(id, 1)));
    return floatsOf(await this.lower.run({ ...pass, hidden }), 'states');
  }

  /** The likeliest `choices` tokens after each wanted row of the pass, likeliest first. */
  async nextTokens(pass: Pass, wanted: readonly number[] = [], choices = 1): Promise<NextToken[][]> {
    const results = await this.upper.run(pass, { wanted: intTensor(wanted), choices: intTensor([choices]) });
    const ids = results.ids!.data as BigInt64Array;
    const tokens = Array.from(floatsOf(results, 'logProbabilities'), (logProbability, i) => ({
      id: Number(ids[i]),
      logProbability,
    }));
    return wanted.map((_, row) => tokens.slice(row * choices, (row + 1) * choices));
  }
}
