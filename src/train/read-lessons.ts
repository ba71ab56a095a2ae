import type { Engine } from '../engine/engine.js';
import type { Lesson } from './examples/lesson.js';
import type { ProbeExample } from './probe/fit.js';

/** Runs lessons through the model's lower layers, giving what a probe is fitted to. */
export async function readLessons(
  engine: Pick<Engine, 'states'>,
  lessons: readonly Lesson[],
  onLesson?: () => void,
): Promise<ProbeExample[]> {
  const examples: ProbeExample[] = [];
  for (const { schema, exercises } of lessons) {
    const states = await engine.states(
      schema,
      exercises.map(({ question }) => question),
    );
    for (const [at, exercise] of exercises.entries()) {
      examples.push({
        states: states[at]!,
        ...('kind' in exercise ? { answerable: false, kind: exercise.kind } : { answerable: true }),
      });
    }
    onLesson?.();
  }
  return examples;
}
