import type { Relation } from '../../catalog/relation.js';
import { isKeyField, withFields, type Field, type Outline, type Table } from '../../prompt/outline.js';
import { isFunctionWord, stemsOf } from '../../prompt/words.js';
import type { Random } from '../random.js';
import type { Need } from './target.js';

/** What has been taken out of a schema, so that questions it answered become ones it cannot. */
export class Hidden {
  private readonly tables = new Set<Table>();
  private readonly fields = new Set<Field>();

  /** Hides one thing that the question needs and that has no stand-in. False if there is none, or `spared` needs it. */
  hideFrom(
    question: string,
    needs: readonly Need[],
    spared: readonly Need[],
    outline: Outline,
    random: Random,
  ): boolean {
    const isSpared = ({ table, field }: Need) =>
      spared.some((need) => need.table === table && (!field || need.field === field));
    const wholeTable = outline.length > 2 && random.chance(0.2);
    const options = needs.filter(
      (need) => !need.field === wholeTable && !isSpared(need) && !hasStandIn(need, question, outline),
    );
    const choice = random.pick(options);
    if (choice?.field) this.fields.add(choice.field);
    else if (choice) this.tables.add(choice.table);
    return choice !== undefined;
  }

  apply<Source extends Relation>(outline: Outline<Source>): Outline<Source> {
    return outline
      .filter((table) => !this.tables.has(table))
      .map((table) =>
        withFields(
          table,
          table.fields.filter((field) => !this.fields.has(field)),
        ),
      );
  }
}

const tellingStems = (text: string) => stemsOf(text).filter((stem) => !isFunctionWord(stem) && stem !== 'id');

/** Whether the question might still be answered without this, which would make "unanswerable" a wrong label. */
function hasStandIn({ table, field }: Need, question: string, outline: Outline): boolean {
  const asked = new Set(tellingStems(question));
  const namedBy = (name: string) => tellingStems(name).filter((stem) => asked.has(stem));
  if (!field) {
    const stems = namedBy(table.name);
    const others = outline.filter((other) => other !== table).flatMap((other) => [other, ...other.fields]);
    return (
      others.some(({ name }) => stems.length > 0 && stems.every((stem) => stemsOf(name).includes(stem))) &&
      !/\bnames?\b/i.test(question)
    );
  }
  if (isKeyField(table, field) || /id$/.test(field.name)) return true;
  const stems = namedBy(field.name).filter((stem) => !stemsOf(table.name).includes(stem));
  const others = outline.flatMap(({ fields }) => fields).filter((other) => other !== field);
  if (stems.length > 0) return others.some(({ name }) => stems.every((stem) => stemsOf(name).includes(stem)));

  // The question does not name the column, so another of its sort would do as well.
  const isLabel = /name|title|number|code|subject|reference|email|label/.test(field.name);
  const sortOf = ({ column: { family } }: Field) => ({ timestamp: 'date', int: 'numeric' })[family as string] ?? family;
  const rivals = table.fields.filter(
    (other) => other !== field && !isKeyField(table, other) && sortOf(other) === sortOf(field),
  );
  return (
    isLabel ||
    others.some(({ name }) => name === field.name) ||
    (['date', 'numeric'].includes(sortOf(field)) && rivals.length > 0)
  );
}
