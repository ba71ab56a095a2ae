import type { SelectStmt } from '@pgsql/types';
import type { KnownRelation } from '../link/annotate.js';
import { realField } from '../mend/real-names.js';
import { bindingOf, ownReferences, type Scope } from '../mend/scopes.js';
import { numberOf, operatorOf } from '../sql/expressions.js';
import { parseSelect } from '../sql/parse.js';
import { quoteName } from '../sql/print.js';
import { findNodes, replaceNode } from '../sql/tree.js';

const SOFT_DELETE = /^(deleted_?(at|on)?|discarded_at|is_?deleted)$/i;

/** Reads each table through the DBA's filter for it, if it has one. */
export function applyFilters(scopes: readonly Scope[]): void {
  for (const { node, alias, table } of scopes.flatMap(({ sources }) => sources)) {
    const relation = table?.relation as KnownRelation | undefined;
    if (!relation?.askFilter) continue;
    const filtered = parseSelect(
      `SELECT * FROM ${quoteName(relation.schema, relation.name)} WHERE ${relation.askFilter}`,
    );
    replaceNode(node, { RangeSubselect: { subquery: { SelectStmt: filtered }, alias: { aliasname: alias } } });
  }
}

/** What a reader of the rows could not tell from them: that deleted rows count, or that an amount is in cents. */
export function conventionNotes(select: SelectStmt, scopes: readonly Scope[]): string[] {
  const columnsIn = (root: unknown) => {
    const refs = findNodes(root, 'ColumnRef');
    const bindings = scopes.flatMap((scope) =>
      ownReferences(scope).flatMap((ref) => (refs.includes(ref) && bindingOf(scope, ref, realField)) || []),
    );
    return bindings.map(({ field }) => field.column);
  };
  const used = columnsIn(select);
  const deleted = scopes
    .flatMap(({ sources }) => sources.flatMap(({ table }) => (table?.relation as KnownRelation | undefined) ?? []))
    .flatMap(({ name, columns, askFilter }) => {
      const marker = columns.find((column) => SOFT_DELETE.test(column.name));
      return marker && !askFilter && !used.includes(marker)
        ? [`Rows of "${name}" that "${marker.name}" marks as deleted are included.`]
        : [];
    });
  const isConverted = (output: unknown) =>
    findNodes(output, 'A_Expr').some((part) => operatorOf(part) === '/' && numberOf(part.A_Expr.rexpr) === 100);
  const cents = columnsIn(select.targetList?.filter((output) => !isConverted(output)))
    .filter(({ name }) => /cents$/i.test(name))
    .map(({ name }) => `"${name}" is in cents.`);
  return [...new Set([...deleted, ...cents])];
}
