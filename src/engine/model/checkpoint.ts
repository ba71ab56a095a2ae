import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { EngineError } from '../engine.js';
import { readJson } from './files.js';
import { SafetensorsFile, type StoredTensor } from './safetensors.js';

export const MODEL_FILES = {
  config: 'config.json',
  tokenizer: 'tokenizer.json',
  tokenizerConfig: 'tokenizer_config.json',
  chatTemplate: 'chat_template.jinja',
  weights: 'model.safetensors',
  weightIndex: 'model.safetensors.index.json',
};

const shardName = z.string().regex(/^\w[\w.-]*\.safetensors$/, 'must name a safetensors file in the same folder');
const indexSchema = z.object({ weight_map: z.record(z.string(), shardName) });

/** The names of the files that hold the weights of the model in `folder`. */
export function weightFiles(folder: string): string[] {
  const index = join(folder, MODEL_FILES.weightIndex);
  if (!existsSync(index)) return [MODEL_FILES.weights];
  return [...new Set(Object.values(readJson(index, indexSchema).weight_map))];
}

/** Named tensors, from one file or several. */
export class Checkpoint {
  private readonly files: SafetensorsFile[];

  /** `label` names it in errors. */
  constructor(
    private readonly label: string,
    paths: readonly string[],
  ) {
    this.files = paths.map((path) => new SafetensorsFile(path));
  }

  find(name: string): StoredTensor | undefined {
    return this.files.find((file) => file.tensors.has(name))?.tensors.get(name);
  }

  get(name: string, shape: readonly number[]): StoredTensor {
    const tensor = this.find(name);
    if (!tensor) throw new EngineError('setup', `${this.label} has no tensor "${name}"`);
    if (tensor.shape.join() !== shape.join()) {
      throw new EngineError('setup', `tensor "${name}" of ${this.label} has shape [${tensor.shape}], not [${shape}]`);
    }
    return tensor;
  }

  close(): void {
    for (const file of this.files) file.close();
  }
}
