import type { SelectStmt } from '@pgsql/types';
import type { Column } from '../catalog/relation.js';
import type { KnownRelation } from '../link/annotate.js';
import type { Doubt } from '../mend/doubt.js';
import { realField } from '../mend/real-names.js';
import { bindingOf, ownReferences, type Scope } from '../mend/scopes.js';
import { numberOf, operatorOf } from '../sql/expressions.js';
import { parseSelect } from '../sql/parse.js';
import { quoteName } from '../sql/print.js';
import { findNodes, replaceNode } from '../sql/tree.js';

const SOFT_DELETE = /^(deleted_?(at|on)?|discarded_at|is_?deleted)$/i;
const ASKS_FOR_DELETED =
  /(?<!\b(?:not|non|excluding|without|never)[ -](?:been )?|n't )\b(deleted|discarded|removed)\b/i;

const deletionMarker = ({ columns }: KnownRelation) => columns.find(({ name }) => SOFT_DELETE.test(name));
const filtersOn = ({ askFilter = '' }: KnownRelation, { name }: Column) =>
  askFilter.toLowerCase().includes(name.toLowerCase());

function relationsIn(scopes: readonly Scope[]): KnownRelation[] {
  return scopes.flatMap(({ sources }) => sources.flatMap(({ table }) => (table?.relation as KnownRelation) ?? []));
}

/** A question about deleted rows would find none where the DBA's filter leaves them out. */
export function doubtFilteredRows(scopes: readonly Scope[], question: string): Doubt[] {
  if (!ASKS_FOR_DELETED.test(question)) return [];
  return relationsIn(scopes).flatMap((relation) => {
    const marker = deletionMarker(relation);
    const isFiltered = marker && filtersOn(relation, marker);
    return isFiltered ? [{ factor: 0.05, reason: `A filter leaves out the deleted rows of "${relation.name}".` }] : [];
  });
}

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

function columnsIn(root: unknown, scopes: readonly Scope[]): Column[] {
  const refs = new Set(findNodes(root, 'ColumnRef'));
  return scopes.flatMap((scope) =>
    ownReferences(scope)
      .filter((ref) => refs.has(ref))
      .flatMap((ref) => bindingOf(scope, ref, realField)?.field.column ?? []),
  );
}

function deletedRowNotes(select: SelectStmt, scopes: readonly Scope[]): string[] {
  const used = columnsIn(select, scopes);
  return relationsIn(scopes).flatMap((relation) => {
    const marker = deletionMarker(relation);
    if (!marker || filtersOn(relation, marker) || used.includes(marker)) return [];
    return [`Rows of "${relation.name}" that "${marker.name}" marks as deleted are included.`];
  });
}

function centsNotes({ targetList }: SelectStmt, scopes: readonly Scope[]): string[] {
  const isConverted = (output: unknown) =>
    findNodes(output, 'A_Expr').some((part) => operatorOf(part) === '/' && numberOf(part.A_Expr.rexpr) === 100);
  const unconverted = targetList?.filter((output) => !isConverted(output));
  return columnsIn(unconverted, scopes)
    .filter(({ name }) => /cents$/i.test(name))
    .map(({ name }) => `"${name}" is in cents.`);
}

/** What a reader of the rows could not tell from them: that deleted rows count, or that an amount is in cents. */
export function conventionNotes(select: SelectStmt, scopes: readonly Scope[]): string[] {
  return [...deletedRowNotes(select, scopes), ...centsNotes(select, scopes)];
}
