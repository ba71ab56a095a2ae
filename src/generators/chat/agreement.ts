import type { SelectStmt } from '@pgsql/types';
import { tableCalled } from '../../mend/columns.js';
import { Unmendable } from '../../mend/doubt.js';
import { mend } from '../../mend/mend.js';
import {
  meansOutputColumn,
  ownNodes,
  ownReferences,
  qualifiedName,
  rename,
  scopesOf,
  sourceNamed,
  type Scope,
} from '../../mend/scopes.js';
import type { LinkedQuestion } from '../../prompt/render.js';
import { numberOf, operatorOf } from '../../sql/expressions.js';
import { parseSelect, SqlSyntaxError } from '../../sql/parse.js';
import { printSql } from '../../sql/print.js';
import { findNodes, isNode, replaceNode } from '../../sql/tree.js';

/** Gives the tables aliases that depend only on their order. */
function numberSources(scopes: readonly Scope[]): void {
  const sources = scopes.flatMap((scope) => scope.sources);
  const aliases = new Map(sources.map((source, at) => [source, `source_${at}`]));
  for (const scope of scopes) {
    for (const ref of ownReferences(scope)) {
      const { qualifier, name } = qualifiedName(ref);
      const source = qualifier ? sourceNamed(scope, qualifier) : undefined;
      if (source && isNode(source.node, 'RangeVar')) rename(ref, aliases.get(source), name);
    }
  }
  for (const [{ node }, aliasname] of aliases) {
    if (isNode(node, 'RangeVar')) node.RangeVar.alias = { ...node.RangeVar.alias, aliasname };
  }
}

/** Spells out the output columns that GROUP BY and ORDER BY refer to, and drops their names. */
function unnameOutputs(scope: Scope): void {
  const { targetList, groupClause = [], sortClause } = scope.select;
  const outputs = ownNodes(targetList, 'ResTarget').map(({ ResTarget: output }) => output);
  const sortKeys = ownNodes(sortClause, 'SortBy').map(({ SortBy: { node } }) => node!);
  for (const key of [...groupClause, ...sortKeys]) {
    const name = isNode(key, 'ColumnRef') && meansOutputColumn(scope, key) ? qualifiedName(key).name : null;
    const output = outputs[(numberOf(key) ?? 0) - 1] ?? outputs.find((other) => other.name === name);
    if (output?.val) replaceNode(key, structuredClone(output.val));
  }
  for (const output of outputs) delete output.name;
}

function orderEqualities(select: SelectStmt): void {
  for (const test of findNodes(select, 'A_Expr').filter((node) => operatorOf(node) === '=')) {
    const { lexpr, rexpr } = test.A_Expr;
    const isSwapped = isNode(lexpr, 'ColumnRef') && isNode(rexpr, 'ColumnRef') && printSql(lexpr) > printSql(rexpr);
    if (isSwapped) Object.assign(test.A_Expr, { lexpr: rexpr, rexpr: lexpr });
  }
}

/** The same text for queries that differ only in layout and in the names that they make up. It is never run. */
function shapeOf(sql: string, question: LinkedQuestion): string {
  try {
    const select = parseSelect(sql);
    const scopes = scopesOf(select, ({ relname }) => tableCalled(question.outline, relname!));
    if (scopes[0]?.select === select) unnameOutputs(scopes[0]);
    numberSources(scopes);
    orderEqualities(select);
    return printSql({ SelectStmt: mend(printSql({ SelectStmt: select }), question).select });
  } catch (error) {
    if (error instanceof Unmendable || error instanceof SqlSyntaxError) return sql;
    throw error;
  }
}

/** Each different query once, with the share of the samples that wrote it. A sample with no query counts against all. */
export function agreementOf(
  samples: readonly (string | undefined)[],
  question: LinkedQuestion,
): { sql: string; share: number }[] {
  const groups = new Map<string, { sql: string; count: number }>();
  for (const sql of samples) {
    if (sql === undefined) continue;
    const shape = shapeOf(sql, question);
    const group = groups.get(shape) ?? { sql, count: 0 };
    groups.set(shape, { ...group, count: group.count + 1 });
  }
  return [...groups.values()].map(({ sql, count }) => ({ sql, share: count / samples.length }));
}
