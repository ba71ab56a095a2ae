import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { EngineError } from '../engine.js';
import { Graph } from '../onnx/graph.js';
import { Adapter } from './adapter.js';
import { readArchitecture } from './architecture.js';
import { BUILT_FILES, EMBEDDINGS_TENSOR, type BuildDescription } from './built.js';
import { Checkpoint, MODEL_FILES, weightFiles } from './checkpoint.js';
import { chatFrame, tunedFrame } from './frame.js';
import { encodeSafetensors } from './safetensors.js';
import { StageGraph } from './stage-graph.js';
import { Weights } from './weights.js';

/** Weights start on a page, so that the runtime can map them. */
const ALIGNMENT = 4096;

export interface BuildPlan {
  /** The folder of the model's own files. */
  readonly source: string;
  readonly adapter?: string;
  readonly layer: number;
  readonly onLayer: (done: number, total: number) => void;
}

/** Writes the model as two graphs, cut after `layer` layers, with all else that running it needs. */
export async function buildModel(folder: string, { source, adapter, layer, onLayer }: BuildPlan): Promise<void> {
  const architecture = readArchitecture(join(source, MODEL_FILES.config));
  const { layers } = architecture;
  if (!Number.isInteger(layer) || layer < 1 || layer >= layers) {
    throw new EngineError('setup', `a probe's layer must be from 1 to ${layers - 1} for this model, not ${layer}`);
  }
  const description: BuildDescription = {
    architecture,
    layer,
    frame: adapter ? tunedFrame(source) : chatFrame(source),
  };
  const shards = weightFiles(source).map((file) => join(source, file));
  const checkpoint = new Checkpoint(`the model in "${source}"`, shards);
  const weights = new Weights(architecture, checkpoint, adapter ? await Adapter.open(adapter) : undefined);

  const addLayers = async (graph: Graph, first: number, end: number) => {
    const stage = new StageGraph(graph, architecture, end - first);
    for (let index = first; index < end; index++) {
      stage.addLayer(await weights.layer(index));
      onLayer(index + 1, layers);
      // Lets the process notice that its parent has gone.
      await setImmediate();
    }
    return stage;
  };
  const write = (file: string, data: string | Uint8Array) => writeFileSync(join(folder, file), data, { flush: true });

  mkdirSync(folder);
  write(BUILT_FILES.description, JSON.stringify(description));
  write(BUILT_FILES.tokenizer, readFileSync(join(source, MODEL_FILES.tokenizer)));
  write(BUILT_FILES.embeddings, encodeSafetensors({ [EMBEDDINGS_TENSOR]: weights.embeddings().raw() }));
  await writeGraph(join(folder, BUILT_FILES.lower), async (graph) => {
    const stage = await addLayers(graph, 0, layer);
    stage.outputStates();
  });
  await writeGraph(join(folder, BUILT_FILES.upper), async (graph) => {
    const stage = await addLayers(graph, layer, layers);
    stage.outputNextTokens(weights.finalNorm(), weights.head());
  });
}

/** Weights go to a second file as they are made, so that one layer is in memory at a time. */
async function writeGraph(path: string, fill: (graph: Graph) => Promise<void>): Promise<void> {
  const weightsPath = `${path}.data`;
  const descriptor = openSync(weightsPath, 'w');
  let size = 0;
  const graph = new Graph((bytes) => {
    const offset = Math.ceil(size / ALIGNMENT) * ALIGNMENT;
    writeFileSync(descriptor, new Uint8Array(offset - size));
    writeFileSync(descriptor, bytes);
    size = offset + bytes.length;
    return { location: basename(weightsPath), offset, length: bytes.length };
  });
  try {
    await fill(graph);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  writeFileSync(path, graph.serialise(), { flush: true });
}
