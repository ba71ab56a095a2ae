import type { Node } from '@pgsql/types';
import type { JoinGraph } from '../prompt/join-graph.js';
import { isKeyField } from '../prompt/outline.js';
import { allOf } from '../sql/expressions.js';
import { isNode, type NodeOf } from '../sql/tree.js';
import type { Doubt } from './doubt.js';
import { outputsOf } from './grouping.js';
import { isNeverNull } from './pitfalls.js';
import { bindingOf, ownNodes, rename, type Binding, type Scope } from './scopes.js';

/** `tested IN (SELECT listed …)`. */
interface Membership {
  readonly tested: Node | undefined;
  readonly listed: NodeOf<'ColumnRef'>;
  readonly inner: Scope;
  readonly isNegated: boolean;
}

function membershipsOf(scope: Scope, scopes: readonly Scope[]): Membership[] {
  const negated = ownNodes(scope.select, 'BoolExpr').flatMap(
    ({ BoolExpr: { boolop, args } }) => (boolop === 'NOT_EXPR' && args) || [],
  );
  return ownNodes(scope.select, 'SubLink').flatMap((link) => {
    const { subLinkType, testexpr, subselect } = link.SubLink;
    const inner = scopes.find(({ select }) => isNode(subselect, 'SelectStmt') && select === subselect.SelectStmt);
    const [listed] = inner ? outputsOf(inner) : [];
    if (subLinkType !== 'ANY_SUBLINK' || !inner || !isNode(listed, 'ColumnRef')) return [];
    return [{ tested: testexpr, listed, inner, isNegated: negated.includes(link) }];
  });
}

/** The column that a key leads to, or the column itself. */
function referent({ source, field }: Binding): string {
  const key = source.table!.keys.find(({ columns }) => columns.includes(field.name));
  return key ? `${key.to}.${key.toColumns[key.columns.indexOf(field.name)]}` : `${source.table!.name}.${field.name}`;
}

/** One table's id among another's ids runs, and means nothing. The key between the two tables is what was meant. */
function followKeys(scope: Scope, { tested, listed, inner }: Membership, graph: JoinGraph): Doubt[] {
  const [outside, inside] = [bindingOf(scope, tested), bindingOf(inner, listed)];
  if (!outside || !inside || !isNode(tested, 'ColumnRef') || referent(outside) === referent(inside)) return [];
  if (![outside, inside].every(({ source, field }) => isKeyField(source.table!, field))) return [];
  const [step, rival] = graph.stepsFrom(outside.source.table!).filter(({ to }) => to === inside.source.table);
  const reason = `No key leads from "${outside.field.column.name}" to "${inside.field.column.name}".`;
  if (!step || rival || step.fromColumns.length > 1 || inner.select.groupClause) return [{ factor: 0.2, reason }];
  rename(tested, outside.source.alias, step.fromColumns[0]!);
  rename(listed, inside.source.alias, step.toColumns[0]!);
  return [{ factor: 0.9, reason }];
}

/** One NULL in the subquery makes NOT IN false for every row. */
function keepNullsOut({ listed, inner, isNegated }: Membership): void {
  if (!isNegated || isNeverNull(inner, listed)) return;
  const isKnown: Node = { NullTest: { arg: structuredClone(listed), nulltesttype: 'IS_NOT_NULL' } };
  inner.select.whereClause = allOf([inner.select.whereClause, isKnown]);
}

export function mendMemberships(scope: Scope, scopes: readonly Scope[], graph: JoinGraph): Doubt[] {
  const memberships = membershipsOf(scope, scopes);
  const doubts = memberships.flatMap((membership) => followKeys(scope, membership, graph));
  memberships.forEach(keepNullsOut);
  return doubts;
}
