import type { StoredValue } from '../../link/value-index.js';
import type { Field, Table } from '../../prompt/outline.js';
import type { Need } from '../examples/target.js';
import type { Random } from '../random.js';

/** A table to write questions about. */
export interface Topic {
  readonly table: Table;
  readonly values: readonly StoredValue[];
  /** The tables that its keys refer to. */
  readonly parents: readonly Topic[];
}

/** Words, and what a schema must have for them to mean anything. */
export interface Phrase {
  readonly text: string;
  readonly needs: readonly Need[];
}

/** Undefined where the table has nothing of the sort that the template asks about. */
export type Template = (topic: Topic, random: Random) => Phrase | undefined;

/** One of the wordings, about these fields of a table. */
export function phrase(table: Table, fields: readonly Field[], wordings: readonly string[], random: Random): Phrase {
  return { text: random.pick(wordings)!, needs: [{ table }, ...fields.map((field) => ({ table, field }))] };
}

/** The first of the templates, in random order, that suits the topic. */
export function anyOf(templates: readonly Template[], topic: Topic, random: Random): Phrase | undefined {
  for (const template of random.shuffled(templates)) {
    const written = template(topic, random);
    if (written) return written;
  }
  return undefined;
}

export function alsoNeeding(written: Phrase, ...needs: (readonly Need[])[]): Phrase {
  return { text: written.text, needs: [written.needs, ...needs].flat() };
}
