import type { Node, SelectStmt } from '@pgsql/types';
import type { JoinGraph } from '../prompt/join-graph.js';
import { isKeyField } from '../prompt/outline.js';
import { allOf } from '../sql/expressions.js';
import { findNodes, isNode, type NodeOf } from '../sql/tree.js';
import type { Doubt } from './doubt.js';
import { isNeverNull } from './pitfalls.js';
import { bindingOf, branchesOf, outputsOf, ownNodes, rename, type Binding, type Scope } from './scopes.js';

/** `tested IN (SELECT listed …)`. */
interface Membership {
  readonly tested: Node | undefined;
  readonly listed: NodeOf<'ColumnRef'>;
  readonly inner: Scope;
  readonly isNegated: boolean;
  /** Not a branch of a set operation, whose other branches are tested against the same column. */
  readonly isAlone: boolean;
}

/** The SELECTs whose rows an IN looks among. */
function listsOf({ SubLink: { subLinkType, subselect } }: NodeOf<'SubLink'>): SelectStmt[] {
  return subLinkType === 'ANY_SUBLINK' && isNode(subselect, 'SelectStmt') ? branchesOf(subselect.SelectStmt) : [];
}

export function isListedByIn(inner: Scope, ref: Node): boolean {
  const lists = ownNodes(inner.outer?.select, 'SubLink').flatMap(listsOf);
  return lists.includes(inner.select) && outputsOf(inner).includes(ref);
}

function membershipsOf(scope: Scope, scopes: readonly Scope[]): Membership[] {
  const negated = ownNodes(scope.select, 'BoolExpr').flatMap(
    ({ BoolExpr: { boolop, args } }) => (boolop === 'NOT_EXPR' && args) || [],
  );
  return ownNodes(scope.select, 'SubLink').flatMap((link) => {
    const lists = listsOf(link);
    return scopes
      .filter(({ select }) => lists.includes(select))
      .flatMap((inner) => {
        const [listed] = outputsOf(inner);
        const membership = { tested: link.SubLink.testexpr, inner, isNegated: negated.includes(link) };
        return isNode(listed, 'ColumnRef') ? [{ ...membership, listed, isAlone: lists.length === 1 }] : [];
      });
  });
}

/** The column itself, and those that its keys lead to. */
function referents({ source, field }: Binding): string[] {
  const { name, keys } = source.table!;
  const own = keys.filter(({ columns }) => columns.includes(field.name));
  return [`${name}.${field.name}`, ...own.map((key) => `${key.to}.${key.toColumns[key.columns.indexOf(field.name)]}`)];
}

/** One table's ids among another's: that runs, and means nothing. */
function areUnrelatedKeys(a: Binding, b: Binding): boolean {
  const areKeys = [a, b].every(({ source, field }) => isKeyField(source.table!, field));
  return areKeys && !referents(a).some((referent) => referents(b).includes(referent));
}

const noKeyBetween = (a: Binding, b: Binding) =>
  `No key leads from "${a.field.column.name}" to "${b.field.column.name}".`;

/** Where IN compares unrelated keys, the key between the two tables is what was meant. */
function followKeys(scope: Scope, { tested, listed, inner, isAlone }: Membership, graph: JoinGraph): Doubt[] {
  const [outside, inside] = [bindingOf(scope, tested), bindingOf(inner, listed)];
  if (!outside || !inside || !isNode(tested, 'ColumnRef') || !areUnrelatedKeys(outside, inside)) return [];
  const [step, rival] = graph.stepsFrom(outside.source.table!).filter(({ to }) => to === inside.source.table);
  const reason = noKeyBetween(outside, inside);
  const canFollow = step?.fromColumns.length === 1 && !rival && isAlone && !inner.select.groupClause;
  if (!canFollow) return [{ factor: 0.2, reason }];
  rename(tested, outside.source.alias, step.fromColumns[0]!);
  rename(listed, inside.source.alias, step.toColumns[0]!);
  return [{ factor: 0.9, reason }];
}

/** Doubts an EXCEPT or INTERSECT of unrelated keys. A UNION only lists them. */
export function doubtSetOperations(query: SelectStmt, scopes: readonly Scope[]): Doubt[] {
  const columnsOf = (select: SelectStmt) => {
    const scope = scopes.find((found) => found.select === branchesOf(select)[0])!;
    return outputsOf(scope).map((output) => bindingOf(scope, output));
  };
  const doubtsOf = ({ op, larg, rarg }: SelectStmt): Doubt[] => {
    if (!larg || !rarg) return [];
    const right = op === 'SETOP_UNION' ? [] : columnsOf(rarg);
    const own = columnsOf(larg).flatMap((left, at) =>
      left && right[at] && areUnrelatedKeys(left, right[at])
        ? [{ factor: 0.2, reason: noKeyBetween(left, right[at]) }]
        : [],
    );
    return [...own, ...doubtsOf(larg), ...doubtsOf(rarg)];
  };
  const nested = findNodes(query, 'SelectStmt').map(({ SelectStmt: select }) => select);
  const isScoped = (select: SelectStmt) => scopes.some((scope) => scope.select === branchesOf(select)[0]);
  return [query, ...nested].filter(isScoped).flatMap(doubtsOf);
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
