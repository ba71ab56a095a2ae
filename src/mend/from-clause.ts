import type { JoinExpr, Node } from '@pgsql/types';
import type { JoinGraph, Step } from '../prompt/join-graph.js';
import { fieldOf, type Table } from '../prompt/outline.js';
import { allOf, conjunctsOf, operation, operatorOf } from '../sql/expressions.js';
import { columnRef, type NodeOf } from '../sql/tree.js';
import { Unmendable, type Doubt } from './doubt.js';
import { bindingOf, equatedBy, ownNodes, qualifiedName, rename, type Scope, type Source } from './scopes.js';

/** `FROM a, b WHERE a.x = b.y`, where the query has said how its tables join. */
export function joinsInWhere(scope: Scope): boolean {
  const linksTwo = (condition: Node) => {
    const [left, right] = equatedBy(scope, condition)?.map(({ source }) => source) ?? [];
    return left !== right && [left, right].every((source) => source && scope.sources.includes(source));
  };
  const commas = (scope.select.fromClause?.length ?? 1) - 1;
  return commas > 0 && conjunctsOf(scope.select.whereClause).filter(linksTwo).length >= commas;
}

/** Only tables under their own names, in inner joins: a FROM that the keys alone can rebuild. */
export function isPlainFrom(scope: Scope): boolean {
  const { select, sources } = scope;
  const joins = ownNodes(select.fromClause, 'JoinExpr');
  return (
    sources.length > 0 &&
    !joinsInWhere(scope) &&
    sources.every(({ table, alias }) => table?.name === alias) &&
    joins.every(({ JoinExpr: join }) => join.jointype === 'JOIN_INNER' && join.quals)
  );
}

/** The key that a condition follows, if it is one equality along a key. */
function stepOf(scope: Scope, condition: Node | undefined, graph: JoinGraph): Step | undefined {
  const [left, right] = equatedBy(scope, condition) ?? [];
  if (!left?.source.table || !right) return undefined;
  return graph
    .stepsFrom(left.source.table)
    .find(
      ({ to, fromColumns, toColumns }) =>
        to === right.source.table &&
        fromColumns.some((name, at) => name === left.field.name && toColumns[at] === right.field.name),
    );
}

function conditionOf({ from, to, fromColumns, toColumns }: Step): Node {
  return allOf(
    fromColumns.map((name, at) => operation('=', columnRef(from.name, name), columnRef(to.name, toColumns[at]!))),
  );
}

/** A table that is named twice is read once, which loses the meaning of a key to itself, as to a manager. */
function doubtSelfJoins(named: readonly Table[]): Doubt[] {
  return named
    .filter((table, at) => named.indexOf(table) < at && table.keys.some(({ to }) => to === table.name))
    .map(({ relation }) => ({
      factor: 0.1,
      reason: `The model joined "${relation.name}" to itself, but not by a key.`,
    }));
}

/** Two tables that only share a parent, such as a tenant, pair each of its rows in one with all in the other. */
function doubtSharedParents(steps: readonly Step[]): Doubt[] {
  return steps
    .filter((step, at) => steps[at - 1]?.toParent && !step.toParent)
    .map(({ from, to }) => ({
      factor: 0.5,
      reason: `Only a shared row of "${from.relation.name}" joins "${to.relation.name}" to the rest.`,
    }));
}

/** Builds a plain FROM afresh, a table at a time, along keys. */
export class FromBuilder {
  readonly doubts: Doubt[] = [];
  private readonly named: Table[];
  /** Conditions that the model wrote, by the table that each joins. */
  private readonly written = new Map<Table, Node>();
  /** Those that hold a constant, and so may filter rows, until the new FROM has them too. */
  private readonly filters = new Set<Node>();
  private readonly joined: Table[] = [];
  private from: Node | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly graph: JoinGraph,
  ) {
    this.named = scope.sources.map(({ table }) => table!);
    for (const { JoinExpr: join } of ownNodes(scope.select.fromClause, 'JoinExpr')) this.keepIfSound(join);
    this.doubts.push(...doubtSelfJoins(this.named));
  }

  /** Joins the tables that the model named, and replaces the scope's FROM. */
  build(): void {
    this.scope.sources.length = 0;
    const hub = this.hub();
    this.add(hub ?? this.named[0]!);
    for (let waiting = this.waiting(); waiting.length > 0; waiting = this.waiting()) {
      const ready = waiting.find((table) => this.canUseWritten(table));
      const unwritten = waiting.filter((table) => !this.written.has(table));
      const goals = unwritten.length > 0 ? unwritten : waiting;
      if (ready) this.add(ready, this.written.get(ready));
      else this.reach((table) => goals.includes(table), goals[0]!.relation.name, hub ? [hub] : this.joined);
    }
    if (this.filters.size > 0) this.doubts.push({ factor: 0.1, reason: 'A condition of a join was left out.' });
  }

  /** Joins the nearest table that `isGoal` accepts. `what` names it in the error if no keys lead there. */
  reach(isGoal: (table: Table) => boolean, what: string, from = this.joined): Source {
    const route = this.graph.route(from, isGoal);
    if (!route) throw new Unmendable(`no keys lead from "${this.joined[0]!.relation.name}" to "${what}"`);
    for (const step of route.steps) this.add(step.to, conditionOf(step));
    this.doubts.push(...doubtSharedParents(route.steps));
    if (route.hasRival) {
      const reason = `There is more than one way to join "${this.joined.at(-1)!.relation.name}".`;
      this.doubts.push({ factor: 0.6, reason });
    }
    return this.scope.sources.at(-1)!;
  }

  /** A table with keys to all the others, as an appointment has to patient and doctor. They are joined through it alone. */
  private hub(): Table | undefined {
    if (new Set(this.named).size < 3 || this.written.size > 0) return undefined;
    const refersTo = (table: Table, other: Table) => other === table || table.keys.some(({ to }) => to === other.name);
    return this.named.find((table) => this.named.every((other) => refersTo(table, other)));
  }

  private waiting(): Table[] {
    return this.named.filter((table) => !this.joined.includes(table));
  }

  /** A lone equality off the keys is nearly always a botched join, unless no keys connect the tables at all. */
  private keepIfSound({ rarg, quals }: JoinExpr): void {
    const table = this.scope.sources.find(({ node }) => node === rarg)?.table;
    const refs = ownNodes(quals, 'ColumnRef');
    const bindings = refs.map((ref) => bindingOf(this.scope, ref));
    if (quals && refs.length > 0 && ownNodes(quals, 'A_Const').length > 0) this.filters.add(quals);
    if (!table || !quals || bindings.includes(undefined)) return;
    const owners = new Set(bindings.map((binding) => binding?.source.table));
    if (!owners.has(table) || owners.size < 2) return;
    const step = stepOf(this.scope, quals, this.graph);
    const others = this.named.filter((other) => other !== table);
    if (!step && operatorOf(quals) === '=') {
      this.doubts.push({
        factor: 0.7,
        reason: `The model joined "${table.relation.name}" by columns that are no key.`,
      });
      if (this.graph.route(others, (goal) => goal === table)) return;
    }
    refs.forEach((ref, at) => rename(ref, bindings[at]!.source.alias, bindings[at]!.field.name));
    this.written.set(table, step ? conditionOf(step) : quals);
  }

  private canUseWritten(table: Table): boolean {
    const isAtHand = (ref: NodeOf<'ColumnRef'>) => {
      const { qualifier, name } = qualifiedName(ref);
      return [table, ...this.joined].some((owner) => owner.name === qualifier && fieldOf(owner, name));
    };
    return this.written.has(table) && ownNodes(this.written.get(table), 'ColumnRef').every(isAtHand);
  }

  private add(table: Table, quals?: Node): void {
    const node: Node = { RangeVar: { relname: table.name, inh: true, relpersistence: 'p' } };
    this.from = this.from ? { JoinExpr: { jointype: 'JOIN_INNER', larg: this.from, rarg: node, quals } } : node;
    if (quals) this.filters.delete(quals);
    this.joined.push(table);
    this.scope.sources.push({ alias: table.name, node, table });
    this.scope.select.fromClause = [this.from];
  }
}
