import { fieldOf, type Outline, type Table } from '../prompt/outline.js';
import type { LinkedQuestion } from '../prompt/render.js';
import { stemsOf } from '../prompt/words.js';
import { textOf } from '../sql/expressions.js';
import { isNode, type NodeOf } from '../sql/tree.js';
import { Unmendable, type Doubt } from './doubt.js';
import type { FromBuilder } from './from-clause.js';
import { areEquated } from './grain.js';
import {
  bindingOf,
  countsRows,
  meansOutputColumn,
  ownNodes,
  ownReferences,
  qualifiedName,
  rename,
  sourceNamed,
  type Binding,
  type Scope,
  type Source,
} from './scopes.js';
import { isListedByIn } from './subqueries.js';

type Reference = NodeOf<'ColumnRef'>;

/** Names that many tables have, and that mean something else in each. */
const COMMON_NAME = /^(id|name|title|description|status|type|code|date|(created|updated)_at)$/;

const spelling = (name: string) => stemsOf(name).join('');

/** The table of that name, or the only one whose name differs just in plurals and underscores. */
export function tableCalled(outline: Outline, name: string): Table | undefined {
  const exact = outline.find((table) => table.name === name);
  if (exact) return exact;
  const [near, rival] = outline.filter((table) => spelling(table.name) === spelling(name));
  return rival ? undefined : near;
}

/** The table's own name for a column that the model misspelt, or wrote with or without the table's name in front. */
function respelling(table: Table | undefined, name: string): string | undefined {
  if (!table) return undefined;
  const wanted = spelling(name);
  const prefix = spelling(table.name);
  return table.fields.find((field) => {
    const own = spelling(field.name);
    return own === wanted || prefix + own === wanted || own === prefix + wanted;
  })?.name;
}

function hasOpaqueSource(scope: Scope | undefined): boolean {
  return scope !== undefined && (scope.sources.some(({ table }) => !table) || hasOpaqueSource(scope.outer));
}

/** Gives each column of one SELECT to a table that has it, and joins that table in if it is missing. */
export class ColumnMender {
  readonly doubts: Doubt[] = [];

  /** `from` is absent where the FROM clause has to stay as it was written. */
  constructor(
    private readonly scope: Scope,
    private readonly outline: Outline,
    private readonly from?: FromBuilder,
  ) {}

  mend(): void {
    // A qualified name may bring in the table that a bare one belongs to.
    const isBare = (ref: Reference) => Number(!qualifiedName(ref).qualifier);
    for (const ref of ownReferences(this.scope).sort((a, b) => isBare(a) - isBare(b))) this.mendReference(ref);
  }

  private mendReference(ref: Reference): void {
    const { qualifier, name } = qualifiedName(ref);
    if (meansOutputColumn(this.scope, ref) || (name === '*' && !qualifier)) return;
    const binding = bindingOf(this.scope, ref);
    // `x IN (SELECT x FROM t)`, where `t` has no `x`, is valid SQL and always true.
    const isOuter = binding && !this.scope.sources.includes(binding.source);
    if (isOuter && isListedByIn(this.scope, ref)) return this.findOwner(ref, name);
    if (binding && !qualifier) this.doubtRivalOwners(binding);
    if (binding) return rename(ref, binding.source.alias, name);

    const written = qualifier ? sourceNamed(this.scope, qualifier) : undefined;
    if (written && (!written.table || name === '*')) return;
    if (!qualifier && (hasOpaqueSource(this.scope) || this.isOutputName(name))) return;

    const meant = written?.table ?? (qualifier ? tableCalled(this.outline, qualifier) : undefined);
    const respelt = name === '*' ? name : (fieldOf(meant, name)?.name ?? respelling(meant, name));
    if (meant && respelt)
      return rename(ref, (written ?? this.sourceFor((t) => t === meant, meant.name)).alias, respelt);
    if (meant && COMMON_NAME.test(name)) {
      this.doubts.push({
        factor: 0.4,
        reason: `"${meant.relation.name}" has no "${name}", so another table's is used.`,
      });
    }
    this.findOwner(ref, name);
  }

  private doubtRivalOwners(chosen: Binding): void {
    const hasRival = this.scope.sources.some((source) => {
      const field = fieldOf(source.table, chosen.field.name);
      return field && source !== chosen.source && !areEquated(chosen, { source, field }, this.scope);
    });
    const isMerged = ownNodes(this.scope.select.fromClause, 'JoinExpr').some(({ JoinExpr: join }) => !join.quals);
    if (hasRival && !isMerged) {
      this.doubts.push({ factor: 0.6, reason: `More than one of the tables has "${chosen.field.column.name}".` });
    }
  }

  /** The column is in a table at hand under a close name, or else in the nearest table that has it. */
  private findOwner(ref: Reference, name: string): void {
    const { sources } = this.scope;
    const near =
      sources.find(({ table }) => fieldOf(table, name)) ?? sources.find(({ table }) => respelling(table, name));
    if (near) return rename(ref, near.alias, fieldOf(near.table, name)?.name ?? respelling(near.table, name)!);

    const partial = sources.flatMap(({ alias, table }) =>
      (table?.fields ?? []).filter((field) => field.name.endsWith(`_${name}`)).map((field) => ({ alias, field })),
    );
    if (partial.length === 1 && name !== 'id' && name !== 'name') {
      this.doubts.push({ factor: 0.7, reason: `The model wrote "${name}" for "${partial[0]!.field.column.name}".` });
      return rename(ref, partial[0]!.alias, partial[0]!.field.name);
    }
    const owns = (table: Table) => fieldOf(table, name) !== undefined;
    if (!this.outline.some(owns)) throw new Unmendable(`there is no column "${name}"`);
    this.doubts.push({ factor: 0.9, reason: `The model looked for "${name}" in the wrong table.` });
    rename(ref, this.sourceFor(owns, name).alias, name);
  }

  private sourceFor(isGoal: (table: Table) => boolean, what: string): Source {
    const source = this.scope.sources.find(({ table }) => table && isGoal(table)) ?? this.from?.reach(isGoal, what);
    if (!source) throw new Unmendable(`"${what}" is not among the tables that the query reads`);
    return source;
  }

  private isOutputName(name: string): boolean {
    return ownNodes(this.scope.select.targetList, 'ResTarget').some(({ ResTarget: target }) => target.name === name);
  }
}

/** A stored value that is compared with no column, or with one that cannot hold text, goes to the column that has it. */
export function aimAtLinkedColumns(scope: Scope, { values, outline }: LinkedQuestion): void {
  for (const test of ownNodes(scope.select.whereClause, 'A_Expr')) {
    const { lexpr: ref, rexpr } = test.A_Expr;
    const linked = values.find(({ value, field }) => value === textOf(rexpr) && field.column.family !== 'int');
    if (!linked || !isNode(ref, 'ColumnRef') || hasOpaqueSource(scope)) continue;
    const { name } = qualifiedName(ref);
    const family = bindingOf(scope, ref)?.field.column.family;
    const isMisaimed = family ? ['int', 'uuid'].includes(family) : !outline.some((table) => fieldOf(table, name));
    if (isMisaimed) rename(ref, linked.table.name, linked.field.name);
  }
}

/** A lone table that has none of the query's columns, and whose rows are not counted, gives way to one that has all. */
export function replaceUnusedTable(scope: Scope, outline: Outline): Doubt[] {
  const refs = ownReferences(scope);
  const isUnused = refs.length > 0 && !refs.some((ref) => bindingOf(scope, ref)) && !countsRows(scope);
  if (scope.sources.length > 1 || !isUnused) return [];
  const [table, rival] = outline.filter((other) => refs.every((ref) => fieldOf(other, qualifiedName(ref).name)));
  if (!table || rival) return [];
  scope.sources[0] = { ...scope.sources[0]!, alias: table.name, table };
  return [{ factor: 0.8, reason: `The model looked for the columns of "${table.relation.name}" in another table.` }];
}
