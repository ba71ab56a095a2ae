import type { Node, ResTarget, SelectStmt } from '@pgsql/types';
import { claimName, shortened } from '../prompt/outline.js';
import { functionOf, numberOf, operatorOf, textOf } from '../sql/expressions.js';
import { outputName, UNNAMED } from '../sql/resolve/output-name.js';
import { columnRef, findNodes, isNode } from '../sql/tree.js';
import { branchesOf, ownNodes, qualifiedName, type Scope } from './scopes.js';

function isPercentage(node: Node): boolean {
  return findNodes(node, 'A_Expr').some(
    (part) => operatorOf(part) === '*' && [part.A_Expr.lexpr, part.A_Expr.rexpr].some((side) => numberOf(side) === 100),
  );
}

function readableName(node: Node): string {
  if (isNode(node, 'FuncCall')) {
    const name = functionOf(node)!;
    const [first] = node.FuncCall.args ?? [];
    if (name === 'date_trunc' || name === 'extract') return textOf(first)?.toLowerCase() ?? name;
    return name !== 'count' && isNode(first, 'ColumnRef') ? `${name}_${qualifiedName(first).name}` : name;
  }
  if (!isNode(node, 'A_Expr')) return outputName(node) === UNNAMED ? 'value' : outputName(node);
  const { lexpr, rexpr } = node.A_Expr;
  if (isPercentage(node)) return 'percentage';
  if (operatorOf(node) === '->>') return textOf(rexpr) ?? 'value';
  return lexpr && numberOf(rexpr) === 100 ? readableName(lexpr).replace(/_cents$/, '') : 'value';
}

/** The columns that a star stands for, where they are known and no join has merged any. */
function starColumns({ select, sources }: Scope, node: Node | undefined): Node[] | undefined {
  if (!isNode(node, 'ColumnRef') || qualifiedName(node).name !== '*') return undefined;
  const { qualifier } = qualifiedName(node);
  const starred = sources.filter(({ alias }) => !qualifier || alias === qualifier);
  const merges = ownNodes(select.fromClause, 'JoinExpr').some(
    ({ JoinExpr: join }) => join.usingClause ?? join.isNatural,
  );
  if (starred.length === 0 || starred.some(({ table }) => !table) || merges) return undefined;
  return starred.flatMap(({ alias, table }) => table!.relation.columns.map(({ name }) => columnRef(alias, name)));
}

/** Gives every output column of a query in real names a readable name that no other has. */
export function nameOutputs(query: SelectStmt, scopes: readonly Scope[]): void {
  const scope = scopes.find(({ select }) => select === branchesOf(query)[0]);
  if (!scope?.select.targetList) return;
  const { select } = scope;
  const written = ownNodes(select.targetList, 'ResTarget').map(({ ResTarget: output }) => output);
  const canClash = written.length > 1 || (scope.sources.length > 1 && !isQualified(written[0]));
  const outputs = written.flatMap(
    (output) => (canClash && starColumns(scope, output.val)?.map((val): ResTarget => ({ val }))) || output,
  );

  // A new name must not capture a name in ORDER BY, nor take one that ORDER BY relies on.
  const referenced = new Set(
    findNodes([query.sortClause, select.groupClause], 'ColumnRef')
      .filter((ref) => !qualifiedName(ref).qualifier)
      .map((ref) => qualifiedName(ref).name),
  );
  const taken = new Set<string>();
  for (const output of outputs) {
    const own = output.name ?? outputName(output.val);
    const column = isNode(output.val, 'ColumnRef') ? qualifiedName(output.val) : undefined;
    if (column?.name === '*') continue;
    const keepsName = output.name !== undefined || column !== undefined || referenced.has(own);
    if (keepsName && !taken.has(own)) {
      taken.add(own);
      continue;
    }
    const wanted = output.name ?? (column?.qualifier ? `${column.qualifier}_${own}` : readableName(output.val!));
    const name = claimName(shortened(wanted), new Set([...taken, ...referenced]));
    taken.add(name);
    if (name !== own || output.name) output.name = name;
  }
  select.targetList = outputs.map((output) => ({ ResTarget: output }));
}

function isQualified(output: ResTarget | undefined): boolean {
  return isNode(output?.val, 'ColumnRef') && qualifiedName(output.val).qualifier !== undefined;
}
