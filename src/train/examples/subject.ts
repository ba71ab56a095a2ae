import type { Relation } from '../../catalog/relation.js';
import { withInferredJoins } from '../../link/joins.js';
import { declaredValues, ValueIndex, type StoredValue } from '../../link/value-index.js';
import { Unmendable } from '../../mend/doubt.js';
import { outlineOf, type Outline } from '../../prompt/outline.js';
import type { RefusalKind } from '../../prompt/prompt.js';
import { SqlSyntaxError } from '../../sql/parse.js';
import { targetOf } from './target.js';

export interface GoodQuestion {
  readonly question: string;
  /** In the schema's real names. */
  readonly sql: string;
  /** A glossary line, or a note that says what the question's words mean. */
  readonly evidence?: string;
}

export interface BadQuestion {
  readonly question: string;
  readonly kind: RefusalKind;
}

/** A schema, and questions to teach with. */
export interface Subject {
  readonly outline: Outline;
  readonly values: ReadonlyMap<Relation, ValueIndex>;
  readonly good: readonly GoodQuestion[];
  readonly bad: readonly BadQuestion[];
}

export interface SubjectParts extends Pick<Subject, 'good' | 'bad'> {
  readonly relations: readonly Relation[];
  /** By the relation's oid. The texts that the queries test for count as stored too. */
  readonly stored?: ReadonlyMap<number, readonly StoredValue[]>;
}

const MAX_TARGET_LENGTH = 480;

export function subjectOf({ relations, stored, good, bad }: SubjectParts): Subject {
  const outline = outlineOf(withInferredJoins(relations), ['public']);
  const values = new Map(
    outline.map(({ relation }) => [
      relation,
      [...relation.columns.flatMap(declaredValues), ...(stored?.get(relation.oid) ?? [])],
    ]),
  );
  const usable = good.filter(({ sql }) => {
    try {
      const target = targetOf(sql, outline);
      for (const { table, field, value } of target.literals) {
        values.get(table.relation)?.push({ column: field.column.name, value });
      }
      return target.sql.length <= MAX_TARGET_LENGTH;
    } catch (error) {
      if (error instanceof Unmendable || error instanceof SqlSyntaxError) return false;
      throw error;
    }
  });
  const indexes = new Map([...values].map(([relation, all]) => [relation, new ValueIndex(all)]));
  return { outline, values: indexes, good: usable, bad };
}
