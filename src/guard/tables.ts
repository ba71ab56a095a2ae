import type { A_Expr, RangeVar, SelectStmt } from '@pgsql/types';
import type { Access, Restriction, TrimmedSchema, VisibleRelation } from '../policy/access.js';
import { allOf } from '../sql/expressions.js';
import type { ResolvedTable } from '../sql/resolve/scope.js';
import { columnRef, type NodeOf, replaceNode } from '../sql/tree.js';
import { copyInsideFence } from './fence.js';

const relationsByName = new WeakMap<TrimmedSchema, Map<string, VisibleRelation[]>>();

/** Searches only what the role sees, so a hidden table does not even shadow another of its name. */
export function findRelation({ schemaname, relname = '' }: RangeVar, access: Access): VisibleRelation | undefined {
  const namesakes = indexByName(access.schema).get(relname) ?? [];
  const schemas = schemaname ? [schemaname] : access.identity.searchPath;
  return schemas.flatMap((schema) => namesakes.filter((relation) => relation.schema === schema))[0];
}

function indexByName(schema: TrimmedSchema): Map<string, VisibleRelation[]> {
  let index = relationsByName.get(schema);
  if (!index) {
    index = new Map();
    for (const relation of schema.relations) index.set(relation.name, [...(index.get(relation.name) ?? []), relation]);
    relationsByName.set(schema, index);
  }
  return index;
}

/** Writes a table with its schema, or replaces a restricted one by a subquery of what the role may read. */
export function rewriteTable(node: NodeOf<'RangeVar'>, relation: VisibleRelation): ResolvedTable {
  const { schema, name, restriction, primaryKey } = relation;
  const columns = relation.columns.map((column) => column.name);
  node.RangeVar.schemaname = schema;
  if (!restriction) return { schema, columns };

  const { alias = { aliasname: name }, ...table } = node.RangeVar;
  const select = restrictedSelect(table, columns, restriction);
  replaceNode(node, { RangeSubselect: { alias, subquery: { SelectStmt: select } } });

  const onCondition = (column: string, condition: A_Expr) => {
    const copy = select.whereClause && copyInsideFence(condition, column, relation);
    if (copy) select.whereClause = allOf([select.whereClause, copy]);
  };
  return { schema, columns, replaced: { primaryKey, onCondition } };
}

function restrictedSelect(table: RangeVar, columns: readonly string[], restriction: Restriction): SelectStmt {
  const { masks, filters, withoutChildren } = restriction;
  const select: SelectStmt = {
    targetList: columns.map((name) => ({
      ResTarget: masks.has(name) ? { name, val: masks.get(name) } : { val: columnRef(name) },
    })),
    fromClause: [{ RangeVar: withoutChildren ? { ...table, inh: undefined } : table }],
    limitOption: 'LIMIT_OPTION_DEFAULT',
    op: 'SETOP_NONE',
  };
  if (filters.length === 0) return select;
  // Without OFFSET 0 the planner may run the query's own conditions first, and their errors quote excluded rows.
  return {
    ...select,
    whereClause: allOf(filters),
    limitOffset: { A_Const: { ival: {} } },
    limitOption: 'LIMIT_OPTION_COUNT',
  };
}
