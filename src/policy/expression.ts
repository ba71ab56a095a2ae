import type { Node, SelectStmt } from '@pgsql/types';
import { type Catalog, type CatalogEntry, findEntry } from '../catalog/catalog.js';
import { didYouMean } from '../config/nearest.js';
import { parseExpression, SqlSyntaxError } from '../sql/parse.js';
import { type Names, ResolveError, rootScope } from '../sql/resolve/scope.js';
import { resolveSelect } from '../sql/resolve/select.js';
import { columnRef, nameParts, stringNodes } from '../sql/tree.js';
import { NameError, qualifiedName } from './pattern.js';

/**
 * A mask or a row filter on `table`, with every name in it pinned down. It ends up inside the client's query, where a
 * loose name could be captured by a WITH query, an outer column or search_path. Throws a NameError.
 */
export function compileExpression(sql: string, table: CatalogEntry, catalog: Catalog): Node {
  try {
    const expression = parseExpression(sql);
    const select: SelectStmt = {
      whereClause: expression,
      fromClause: [{ RangeVar: { schemaname: table.schema, relname: table.name } }],
    };
    resolveSelect(select, rootScope(ruleNames(table, catalog)));
    return expression;
  } catch (error) {
    if (!(error instanceof SqlSyntaxError || error instanceof ResolveError)) throw error;
    const column = /^column "(.*)" does not exist$/.exec(error.message)?.[1];
    throw new NameError(
      `${error.message} (on ${qualifiedName(table)})`,
      column && didYouMean(column, table.columnNames),
    );
  }
}

/** Gives the mask its column's type, so `NULL` or `'0'` needs no cast. The planner drops the first branch. */
export function typedAsColumn(mask: Node, column: string): Node {
  const never = { CaseWhen: { expr: { A_Const: { boolval: {} } }, result: columnRef(column) } };
  return { CaseExpr: { args: [never], defresult: mask } };
}

/** The DBA may use any table, function, operator and type. */
function ruleNames(ruled: CatalogEntry, catalog: Catalog): Names {
  return {
    table({ RangeVar: range }) {
      const schema = (range.schemaname ??= ruled.schema);
      const table = findEntry(catalog, schema, range.relname ?? '');
      if (!table) throw new ResolveError('relation', `table ${schema}.${range.relname} does not exist`);
      return { schema, columns: table.columnNames };
    },
    call(call) {
      const parts = nameParts(call.funcname);
      const name = parts.at(-1) ?? '';
      const origins = catalog.functions.get(name);
      if (!origins) throw new ResolveError('construct', `function ${parts.join('.')} does not exist`);
      if (parts.length > 1) return;
      if (!origins.includes('builtin')) throw new ResolveError('construct', `function ${name} needs its schema`);
      call.funcname = stringNodes('pg_catalog', name);
    },
    parameter(number) {
      throw new ResolveError('construct', `there is no parameter $${number}`);
    },
    wholeRow(name) {
      throw new ResolveError('construct', `a whole row must be written as ${name}.*`);
    },
    operator: (name) => name,
    impliedOperator() {},
    type() {},
    field() {},
  };
}
