import type { Architecture } from './architecture.js';

/** Part of a build's name in the cache. Raise it with any change to what a build holds. */
export const GRAPH_VERSION = 2;

/** A build is a folder of these, and needs nothing else to run. Each graph has its weights beside it. */
export const BUILT_FILES = {
  description: 'model.json',
  tokenizer: 'tokenizer.json',
  embeddings: 'embeddings.safetensors',
  lower: 'lower.onnx',
  upper: 'upper.onnx',
};

export const EMBEDDINGS_TENSOR = 'embeddings';

/** What surrounds a prompt. Only these tokens may be special ones. */
export interface Frame {
  /** Before the schema. */
  readonly opening: readonly number[];
  /** After the question. */
  readonly closing: readonly number[];
  /** Besides a semicolon, the texts that end a query. */
  readonly stops: readonly string[];
}

export interface BuildDescription {
  readonly architecture: Architecture;
  /** How many layers the lower stage has. */
  readonly layer: number;
  readonly frame: Frame;
}
