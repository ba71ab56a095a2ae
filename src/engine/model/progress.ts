/** One step of a model's first set-up. A start that finds the model in the cache reports nothing. */
export interface Progress {
  readonly phase: 'download' | 'build';
  /** The file being downloaded, or the model being built. */
  readonly name: string;
  /** Bytes of a download, layers of a build. */
  readonly done: number;
  /** 0 when the server does not say. */
  readonly total: number;
}

export type OnProgress = (progress: Progress) => void;
