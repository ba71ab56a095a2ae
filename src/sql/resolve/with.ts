import type { CommonTableExpr, WithClause } from '@pgsql/types';
import { isNode } from '../tree.js';
import { resolveExpression, unsupported } from './expression.js';
import { renameDerived } from './from.js';
import { EMPTY_NAMESPACE, innerScope, ResolveError, type Scope } from './scope.js';
import { resolveSubquery } from './select.js';

/** The scope of a statement's body. Without RECURSIVE a WITH query sees only earlier ones, and not itself. */
export function resolveWith({ ctes = [], recursive }: WithClause, outer: Scope): Scope {
  const withQueries = new Map<string, () => readonly string[]>();
  const scope = { ...innerScope(outer, EMPTY_NAMESPACE), withQueries };

  for (const node of ctes) {
    if (!isNode(node, 'CommonTableExpr')) throw unsupported('this WITH clause');
    const { ctename = '' } = node.CommonTableExpr;
    if (withQueries.has(ctename)) {
      throw new ResolveError('construct', `WITH query name "${ctename}" specified more than once`);
    }
    const columns = resolvedOnce(node.CommonTableExpr, scope);
    if (!recursive) columns();
    withQueries.set(ctename, columns);
  }
  withQueries.forEach((columns) => columns());
  return scope;
}

/** Resolves the query on first use, as RECURSIVE lets one refer to a later one. */
function resolvedOnce(query: CommonTableExpr, scope: Scope): () => readonly string[] {
  const { search_clause: search, cycle_clause: cycle } = query;
  const added = [search?.search_seq_column, cycle?.cycle_mark_column, cycle?.cycle_path_column].filter(
    (name) => name !== undefined,
  );
  // Inside a subquery, a star leaves these out.
  added.forEach((name) => scope.names.field(name));
  let started = false;
  let columns: readonly string[] | undefined;
  const setColumns = (names: readonly string[]) => {
    columns = [...renameDerived(names, query.aliascolnames, scope), ...added];
  };

  return () => {
    if (!started) {
      started = true;
      resolveExpression([cycle?.cycle_mark_value, cycle?.cycle_mark_default], scope);
      setColumns(resolveSubquery(query.ctequery, scope, setColumns));
    }
    if (columns) return columns;
    throw new ResolveError('construct', `recursive reference to query "${query.ctename}" must follow a UNION`);
  };
}
