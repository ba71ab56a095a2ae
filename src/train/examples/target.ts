import type { Node, RangeVar, SelectStmt } from '@pgsql/types';
import { comparisonsOf, isEquality } from '../../mend/comparisons.js';
import { Unmendable } from '../../mend/doubt.js';
import { FromBuilder, isPlainFrom } from '../../mend/from-clause.js';
import { JoinGraph } from '../../prompt/join-graph.js';
import { realField, realTableFinder } from '../../mend/real-names.js';
import {
  bindingOf,
  ownNodes,
  ownReferences,
  qualifiedName,
  rename,
  scopesOf,
  sourceNamed,
  type Scope,
  type Source,
} from '../../mend/scopes.js';
import type { Field, Outline, Table } from '../../prompt/outline.js';
import { textOf } from '../../sql/expressions.js';
import { parseSelect } from '../../sql/parse.js';
import { printSql } from '../../sql/print.js';
import { findNodes, isNode, replaceNode, stringNodes } from '../../sql/tree.js';

/** A table, or one column of it, that a query cannot do without. */
export interface Need {
  readonly table: Table;
  readonly field?: Field;
}

/** A real query, as the model should write it. */
export interface Target {
  readonly sql: string;
  readonly needs: readonly Need[];
  /** The texts that it tests columns for. */
  readonly literals: readonly (Required<Need> & { readonly value: string })[];
}

function realTable(outline: Outline, name: RangeVar): Table {
  const table = realTableFinder(outline, ['public'])(name);
  if (!table) throw new Unmendable(`there is no table "${name.relname}"`);
  return table;
}

/** A table goes by its own name, unless the query reads it twice where both can be seen. */
function modelAlias(scopes: readonly Scope[], owner: Scope, source: Source): string {
  const hasTwin = (scope: Scope) => scope.sources.some((other) => other !== source && other.table === source.table);
  const uses = (scope: Scope) =>
    ownReferences(scope).some((ref) => bindingOf(scope, ref, realField)?.source === source);
  const isAmbiguous = hasTwin(owner) || scopes.some((scope) => hasTwin(scope) && uses(scope));
  return source.table && !isAmbiguous ? source.table.name : source.alias;
}

/** Gives tables and columns the model's names, in place. A column is qualified only where there is a choice of table. */
function useModelNames(scopes: readonly Scope[]): Need[] {
  const aliases = new Map(
    scopes.flatMap((scope) => scope.sources.map((s) => [s, modelAlias(scopes, scope, s)] as const)),
  );
  const needs: Need[] = [];
  for (const scope of scopes) {
    for (const ref of ownReferences(scope)) {
      const { qualifier, name } = qualifiedName(ref);
      const binding = bindingOf(scope, ref, realField);
      const source = binding?.source ?? (qualifier ? sourceNamed(scope, qualifier) : undefined);
      if (!source) continue;
      const isOnly = scope.sources.length === 1 && scope.sources[0] === source;
      rename(ref, isOnly ? undefined : aliases.get(source), binding?.field.name ?? name);
      if (binding) needs.push({ table: source.table!, field: binding.field });
    }
  }
  for (const [{ node, table }, aliasname] of aliases) {
    if (!table) continue;
    const alias = aliasname === table.name ? undefined : { aliasname };
    replaceNode(node, { RangeVar: { relname: table.name, inh: true, relpersistence: 'p', alias } });
    needs.push({ table });
  }
  return needs;
}

function joinConditions(fromClause: Node[] | undefined): string {
  const conditions = ownNodes(fromClause, 'JoinExpr').map(({ JoinExpr: { quals } }) => (quals ? printSql(quals) : ''));
  const unordered = conditions.flatMap((text) => text.split(' AND ')).map((text) => text.split(' = ').sort().join());
  return unordered.sort().join();
}

function keysRebuild(sources: Source[], wanted: string, graph: JoinGraph): boolean {
  const scope: Scope = { select: { fromClause: sources.map(({ node }) => node) }, sources: [...sources] };
  const builder = new FromBuilder(scope, graph);
  try {
    builder.build();
  } catch (error) {
    if (error instanceof Unmendable) return false;
    throw error;
  }
  return builder.doubts.length === 0 && joinConditions(scope.select.fromClause) === wanted;
}

/** Leaves a bare list of tables, in the order the query first uses them, wherever the keys give the same joins back. */
function leaveJoinsToKeys(scope: Scope, graph: JoinGraph): void {
  if (!isPlainFrom(scope) || scope.sources.length < 2) return;
  const { fromClause, ...clauses } = scope.select;
  const wanted = joinConditions(fromClause);
  const used = findNodes(clauses, 'ColumnRef').map((ref) => qualifiedName(ref).qualifier);
  const firstUse = ({ alias }: Source) => (used.includes(alias) ? used.indexOf(alias) : used.length);
  let listed = scope.sources.toSorted((a, b) => firstUse(a) - firstUse(b));
  if (!keysRebuild(listed, wanted, graph)) return;
  for (const bridge of listed.filter(({ alias }) => !used.includes(alias))) {
    const without = listed.filter((source) => source !== bridge);
    if (without.length > 1 && keysRebuild(without, wanted, graph)) listed = without;
  }
  scope.select.fromClause = listed.map(({ node }) => node);
}

/** Drops what mending puts back, and what would only give one meaning two spellings. */
function simplify(select: SelectStmt): void {
  for (const { SortBy: sort } of findNodes(select, 'SortBy')) {
    sort.sortby_nulls = 'SORTBY_NULLS_DEFAULT';
    if (sort.sortby_dir === 'SORTBY_ASC') sort.sortby_dir = 'SORTBY_DEFAULT';
  }
  const bareNames = new Set(findNodes(select, 'ColumnRef').map((ref) => qualifiedName(ref).name));
  for (const { ResTarget: output } of ownNodes(select.targetList, 'ResTarget')) {
    if (!bareNames.has(output.name ?? '')) delete output.name;
  }
  // The printer has no NOT IN for a subquery, so it stands as <> ALL until the text is tidied.
  for (const not of findNodes(select, 'BoolExpr')) {
    const [test] = not.BoolExpr.args ?? [];
    if (not.BoolExpr.boolop === 'NOT_EXPR' && isNode(test, 'SubLink') && test.SubLink.subLinkType === 'ANY_SUBLINK') {
      replaceNode(not, { SubLink: { ...test.SubLink, subLinkType: 'ALL_SUBLINK', operName: stringNodes('<>') } });
    }
  }
}

/** Lower case, with a space before every name. */
function tidy(sql: string): string {
  const spaced = (code: string) =>
    code
      .toLowerCase()
      .replaceAll('<> all (', 'not in (')
      .replace(/\bnot \(([\w.]+)\)/g, 'not $1')
      .replace(/(?<=\b[a-z_]\w*)\.(?=[a-z_*])/g, ' . ')
      .replace(/\((?=[a-z_])/g, '( ');
  return sql
    .replace(/([<>=] )\((CURRENT_DATE [-+] (?:'[^']*'::interval|\d+))\)/g, '$1$2')
    .replace(/([<>=+*/-] )\((\(SELECT(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))\)/g, '$1$2')
    .replace(/('[^']*')::interval/g, 'interval $1')
    .split(/('(?:[^']|'')*')/)
    .map((part, at) => (at % 2 ? part : spaced(part)))
    .join('');
}

/** Throws where the query reads a table that the outline lacks. */
export function targetOf(realSql: string, outline: Outline): Target {
  const select = parseSelect(realSql);
  const scopes = scopesOf(select, (name) => realTable(outline, name));
  const literals = scopes
    .flatMap((scope) => comparisonsOf(scope, realField))
    .filter((comparison) => isEquality(comparison) && textOf(comparison.constant))
    .map(({ source, field, constant }) => ({ table: source.table!, field, value: textOf(constant)! }));
  const needs = useModelNames(scopes);
  const graph = new JoinGraph(outline);
  for (const scope of scopesOf(select, ({ relname }) => outline.find(({ name }) => name === relname))) {
    leaveJoinsToKeys(scope, graph);
  }
  simplify(select);
  return { sql: tidy(printSql({ SelectStmt: select })), needs, literals };
}
