import { languageOf } from '../decode/language.js';
import { search } from '../decode/search.js';
import { EngineError } from '../engine.js';
import { Scorer } from '../gate/scorer.js';
import { Model } from '../model/model.js';
import { threadCount } from '../onnx/session.js';
import type { ModelJobs } from './messages.js';
import { serveJobs } from './serve-jobs.js';

// The parent sends no other job until `load` has succeeded.
let model: Model;
let languageFor: ReturnType<typeof languageOf>;
let scorer: Scorer | undefined;

async function timed<T>(work: () => Promise<T>): Promise<T & { modelMs: number }> {
  const start = performance.now();
  const result = await work();
  return { ...result, modelMs: performance.now() - start };
}

serveJobs<ModelJobs>({
  async load({ build, probe }) {
    // Checked here, or a bad setting would be reported as a damaged build.
    threadCount();
    model = await Model.open(build);
    languageFor = languageOf(model);
    const { width } = model.network;
    if (probe && probe.shape.input !== width) {
      throw new EngineError(
        'setup',
        `the probe reads states of width ${probe.shape.input}, and the model's is ${width}`,
      );
    }
    scorer = probe && (await Scorer.open(probe));
  },

  gate: (prompt, signal) => timed(async () => scorer!.score(await model.read(prompt, signal))),

  generate: ({ prompt, candidates }, signal) =>
    timed(async () => {
      const continuation = await model.continue(prompt, signal);
      return { drafts: await search(continuation, languageFor(prompt), candidates) };
    }),

  async states(prompt, signal) {
    const { tokens, values } = await model.read(prompt, signal);
    return { tokens, values };
  },
});
