import type { A_Expr, Node, RangeVar, SelectStmt } from '@pgsql/types';
import type { Column } from '../catalog/relation.js';
import type { Access, Restriction, TrimmedSchema, VisibleRelation } from '../policy/access.js';
import { allOf } from '../sql/expressions.js';
import type { ResolvedTable } from '../sql/resolve/scope.js';
import { columnRef, isNode, type NodeOf, replaceNode } from '../sql/tree.js';
import { copyInsideFence, withoutStatistics } from './fence.js';

/** More conditions than this find no better index. */
const MAX_COPIES = 16;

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
  const select = restrictedSelect(table, relation.columns, restriction);
  replaceNode(node, { RangeSubselect: { alias, subquery: { SelectStmt: select } } });

  let copies = 0;
  const onCondition = (column: string, condition: A_Expr) => {
    const copy = select.whereClause && copyInsideFence(condition, column, relation);
    if (copy && copies++ < MAX_COPIES) select.whereClause = allOf([select.whereClause, copy]);
  };
  return { schema, columns, replaced: { primaryKey, onCondition } };
}

function restrictedSelect(table: RangeVar, columns: readonly Column[], restriction: Restriction): SelectStmt {
  const { filters, withoutChildren } = restriction;
  const select: SelectStmt = {
    targetList: columns.map((column) => targetFor(column, restriction)),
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

function targetFor(column: Column, { masks, filters }: Restriction): Node {
  const value = masks.get(column.name) ?? columnRef(column.name);
  const val = filters.length > 0 ? withoutStatistics(value, column) : value;
  return { ResTarget: isNode(val, 'ColumnRef') ? { val } : { name: column.name, val } };
}
