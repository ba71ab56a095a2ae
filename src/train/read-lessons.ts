import type { Engine } from '../engine/engine.js';
import type { RefusalKind } from '../prompt/prompt.js';
import type { ProbeExample } from './probe/fit.js';

/** What a probe needs of a lesson. An exercise with no `kind` is answerable. */
export interface GateLesson {
  readonly schema: string;
  readonly exercises: readonly { readonly question: string; readonly kind?: RefusalKind }[];
}

export function exerciseCount(lessons: readonly GateLesson[]): number {
  return lessons.reduce((sum, { exercises }) => sum + exercises.length, 0);
}

/** Runs lessons through the model's lower layers, giving what a probe is fitted to. */
export async function readLessons(
  engine: Pick<Engine, 'states'>,
  lessons: readonly GateLesson[],
  onLesson?: () => void,
): Promise<ProbeExample[]> {
  const examples: ProbeExample[] = [];
  for (const { schema, exercises } of lessons) {
    const states = await engine.states(
      schema,
      exercises.map(({ question }) => question),
    );
    for (const [at, { kind }] of exercises.entries()) examples.push({ states: states[at]!, answerable: !kind, kind });
    onLesson?.();
  }
  return examples;
}
