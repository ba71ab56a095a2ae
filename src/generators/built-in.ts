import type { Draft, Engine } from '../engine/engine.js';
import type { Generator, Task } from './generator.js';

/** Under this confidence the first draft is doubtful, and several more are searched for. */
const DOUBTFUL = 0.5;
const SEARCH_WIDTH = 4;

/** The gate's own model, continuing from the states that the gate left. */
export function builtInGenerator(engine: Pick<Engine, 'generate'>, minConfidence: number): Generator {
  async function generate({ prompt, job, stopwatch }: Task, candidates: number): Promise<readonly Draft[]> {
    const { drafts, modelMs } = await stopwatch.time('generate', () => engine.generate({ prompt, candidates }, job));
    stopwatch.add('model', modelMs);
    return drafts;
  }

  return {
    minConfidence,
    promptFor: ({ prompt }) => prompt,
    async write(task, check) {
      const greedy = await generate(task, 1);
      const first = await check(greedy);
      if ((first.best?.confidence ?? 0) >= DOUBTFUL) return first;
      const searched = await generate(task, SEARCH_WIDTH);
      return check([...greedy, ...searched.filter(({ sql }) => sql !== greedy[0]?.sql)]);
    },
  };
}
