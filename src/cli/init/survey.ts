import { readCatalog } from '../../catalog/read-catalog.js';
import type { Relation } from '../../catalog/relation.js';
import type { Session } from '../../db/session.js';
import { groupBy } from '../../eval/group-by.js';
import { type InferredJoin, inferJoins } from '../../link/joins.js';
import { needsLabels } from '../../prompt/codes.js';
import { quoteName } from '../../sql/print.js';
import { frameworkOf, looksSecret, softDeleteFilter } from './conventions.js';

export interface CodeColumn {
  readonly name: string;
  /** The values that Postgres's statistics have seen. */
  readonly values: readonly string[];
}

export interface TableFindings {
  readonly relation: Relation;
  /** Who keeps the table, if it holds none of the application's own data. */
  readonly framework?: string;
  readonly filter?: string;
  readonly joins: readonly InferredJoin[];
  readonly codes: readonly CodeColumn[];
  readonly secrets: readonly string[];
}

const MOST_CODES = 20;

// Statistics, since reading the tables themselves could take minutes.
const SEEN_VALUES_SQL = `
  SELECT schemaname, tablename, attname, pg_catalog.concat(most_common_vals, histogram_bounds)
  FROM pg_catalog.pg_stats
  WHERE attname IN (SELECT pg_catalog.json_array_elements_text($1)::pg_catalog.name)`;

/** What a DBA would want to tell askgate about each table that the session's role can read. */
export async function surveyDatabase(session: Session): Promise<TableFindings[]> {
  const { relations } = await readCatalog(session);
  const own = relations.filter((relation) => frameworkOf(relation) === undefined);
  // A view can have no keys, so listing its joins would bury the few that tables lack.
  const undeclared = inferJoins(own).filter(({ from }) => !from.kind.endsWith('view'));
  const joins = groupBy(undeclared, ({ from }) => from);
  const seen = await seenValues(session, own);

  return relations.map((relation) => {
    const framework = frameworkOf(relation);
    const secrets = relation.columns.filter(looksSecret).map(({ name }) => name);
    if (framework) return { relation, framework, secrets, joins: [], codes: [] };
    const codes = unlabelledCodes(relation).map((name) => ({
      name,
      values: seen.get(quoteName(relation.schema, relation.name, name)) ?? [],
    }));
    return {
      relation,
      secrets,
      filter: softDeleteFilter(relation),
      joins: joins.get(relation) ?? [],
      codes: codes.filter(({ values }) => values.length <= MOST_CODES),
    };
  });
}

/** A key's meaning is in the table that it refers to. */
function unlabelledCodes({ columns, foreignKeys, primaryKey }: Relation): string[] {
  const keys = [...primaryKey, ...foreignKeys.flatMap((key) => key.columns)];
  return columns.filter((column) => needsLabels(column) && !keys.includes(column.name)).map(({ name }) => name);
}

async function seenValues(session: Session, relations: readonly Relation[]): Promise<Map<string, string[]>> {
  const names = [...new Set(relations.flatMap(unlabelledCodes))];
  const rows = await session.query(SEEN_VALUES_SQL, { parameters: [JSON.stringify(names)] });
  return new Map(
    rows.map(([schema, table, column, arrays]) => {
      const values = [...new Set(arrays?.match(/-?\d+/g))].sort((a, b) => Number(a) - Number(b));
      return [quoteName(String(schema), String(table), String(column)), values];
    }),
  );
}
