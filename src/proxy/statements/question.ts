import type { BoundValue, Question } from '../../ask/asker.js';
import type { Argument, AskCall } from '../../sql/ask-calls.js';
import type { Parameter } from '../../wire/frontend.js';
import { noSuchParameter, nullQuestion, questionNotText } from '../errors.js';
import { assertReadable, encodingOf } from './source.js';

const TEXT = 25;
const UNSPECIFIED = 0;
/** name, text, unknown, char and varchar: their binary form is their text. */
const TEXT_TYPES = new Set([UNSPECIFIED, 19, TEXT, 705, 1042, 1043]);

/** A statement's parameter types as the client declared them, and their values once it has been bound. */
export interface Binding {
  readonly types: readonly number[];
  readonly parameters?: readonly Parameter[];
}

/** The question is a parameter, so there is nothing to answer before Bind. */
export function awaitsBind(call: AskCall): boolean {
  return call.arguments[0] !== undefined && 'parameter' in call.arguments[0];
}

/** Declares as text the parameters that the SQL will not use, as Postgres could not infer a type for them. */
export function withTextTypes(types: readonly number[], numbers: readonly number[]): number[] {
  const unused = new Set(numbers);
  const length = numbers.reduce((most, number) => Math.max(most, number), types.length);
  return Array.from({ length }, (_, index) => types[index] || (unused.has(index + 1) ? TEXT : UNSPECIFIED));
}

export function consumedParameters(call: AskCall): number[] {
  if (!awaitsBind(call) && call.name !== 'ask_explain') return [];
  return call.arguments.flatMap((argument) => ('parameter' in argument ? argument.parameter : []));
}

export function questionOf(call: AskCall, binding: Binding, settings: ReadonlyMap<string, string>): Question {
  /** A text parameter becomes a literal. One of another type stays a parameter. */
  function resolve(argument: Argument): BoundValue {
    if ('literal' in argument || !awaitsBind(call)) return argument;
    const parameter = binding.parameters?.[argument.parameter - 1];
    if (!parameter) throw noSuchParameter(argument.parameter);
    if (!TEXT_TYPES.has(binding.types[argument.parameter - 1] ?? UNSPECIFIED)) return argument;
    if (!parameter.value) return { literal: null };
    const literal = parameter.value.toString();
    assertReadable(literal, encodingOf(parameter.value, settings));
    return { literal };
  }

  const [question, ...values] = call.arguments.map(resolve);
  if (!question || 'parameter' in question) throw questionNotText();
  if (question.literal === null) throw nullQuestion();
  return { text: question.literal, values, correction: call.correction };
}
