import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { EngineError } from '../../engine/engine.js';

// The part of node-llama-cpp that askgate uses. It is an optional peer, so its own types are not at hand.

interface LlamaText {
  tokenize(tokenizer: unknown): number[];
}

export type HistoryItem = { type: 'system' | 'user'; text: string } | { type: 'model'; response: string[] };

export interface ChatWrapper {
  generateContextState(options: { chatHistory: HistoryItem[] }): {
    contextText: LlamaText;
    stopGenerationTriggers: LlamaText[];
  };
}

export interface Sequence {
  readonly contextSize: number;
  readonly nextTokenIndex: number;
  adaptStateToTokens(tokens: number[], allowShift: boolean): Promise<void>;
  evaluateWithMetadata(
    tokens: number[],
    metadata: { confidence: true },
    options: { temperature: number; seed: number },
  ): AsyncIterable<{ token: number; confidence: number }>;
}

export interface LlamaModel {
  readonly tokenizer: unknown;
  detokenize(tokens: readonly number[], specialTokens: boolean, lastTokens?: readonly number[]): string;
  createContext(options: { contextSize: { max: number }; threads: number }): Promise<{ getSequence(): Sequence }>;
}

interface Library {
  getLlama(options: { gpu: 'auto'; build: 'never'; maxThreads: number; logLevel: 'error' }): Promise<{
    readonly cpuMathCores: number;
    loadModel(options: { modelPath: string }): Promise<LlamaModel>;
  }>;
  resolveChatWrapper(model: LlamaModel): ChatWrapper;
  resolveModelFile(
    source: string,
    options: {
      directory: string;
      cli: false;
      onProgress(status: { totalSize: number; downloadedSize: number }): void;
    },
  ): Promise<string>;
}

const NAME = 'node-llama-cpp';
const require = createRequire(import.meta.url);

/** Looks where `require` does, which takes in NODE_PATH. */
export function findLibrary(): string | undefined {
  try {
    return require.resolve(NAME);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

export async function importLibrary(): Promise<Library> {
  const path = findLibrary();
  if (path) return (await import(pathToFileURL(path).href)) as Library;
  const { peerDependencies } = require('../../../package.json') as { peerDependencies: Record<string, string> };
  const remedy = `run "npm install ${NAME}@${peerDependencies[NAME]}" where askgate is installed, or use generator.url`;
  throw new EngineError('setup', `generator.gguf needs the package ${NAME}, which is not installed; ${remedy}`);
}
