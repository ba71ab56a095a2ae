import type { A_Expr, FuncCall, Node, TypeName } from '@pgsql/types';
import type { NodeOf } from '../tree.js';

export type ResolveFault = 'statement' | 'construct' | 'relation' | 'column' | 'size';

export class ResolveError extends Error {
  override name = 'ResolveError';

  constructor(
    readonly fault: ResolveFault,
    message: string,
  ) {
    super(message);
  }
}

export interface ResolvedTable {
  readonly schema: string;
  readonly columns: readonly string[];
  /** Set when the table was replaced by a subquery, which Postgres knows by its alias alone and without a key. */
  readonly replaced?: {
    readonly primaryKey: readonly string[];
    /** Told of each operation on one of its columns that the query's WHERE requires to be true. */
    readonly onCondition?: (column: string, condition: A_Expr) => void;
  };
}

/** Decides what the names in a query may mean. Each method throws to refuse, and may rewrite its node in place. */
export interface Names {
  table(node: NodeOf<'RangeVar'>): ResolvedTable;
  call(call: FuncCall): void;
  /** Returns the name to write in place of an operator's. */
  operator(name: Node[]): Node[];
  /** An operator that Postgres looks up by name although the query does not spell it, as `=` for IN. */
  impliedOperator(name: string): void;
  type(type: TypeName): void;
  /** A field or column that may not exist. Postgres then reads `(value).name` as the call `name(value)`. */
  field(name: string): void;
  parameter(number: number): void;
  /** A table's bare name used as a value. */
  wholeRow?(name: string): void;
}

export interface ScopeColumn {
  readonly name: string;
  readonly onCondition?: (condition: A_Expr) => void;
}

/** Something in FROM that a qualified column can name. */
export interface FromItem {
  readonly name: string;
  /** Only a table without an alias can be named with its schema. */
  readonly schema?: string;
  readonly columns: readonly ScopeColumn[];
  /** The key of a table that was replaced by a subquery. Empty if it has none. */
  readonly lostKey?: readonly ScopeColumn[];
}

export interface Namespace {
  readonly items: readonly FromItem[];
  /** What `*` stands for, and what a bare name can mean. */
  readonly columns: readonly ScopeColumn[];
}

export const EMPTY_NAMESPACE: Namespace = { items: [], columns: [] };

export interface Scope {
  readonly names: Names;
  readonly outer?: Scope;
  readonly namespace: Namespace;
  /** Each WITH query in reach at this level, as a way to get its columns. */
  readonly withQueries?: ReadonlyMap<string, () => readonly string[]>;
  /** Told of the columns that are read outside an aggregate. For a whole row they are its item's own list. */
  readonly onRead?: (columns: readonly ScopeColumn[]) => void;
  /** Shared by the whole statement, to bound the work. */
  readonly work: { done: number };
}

export function rootScope(names: Names): Scope {
  return { names, namespace: EMPTY_NAMESPACE, work: { done: 0 } };
}

export function innerScope(outer: Scope, namespace: Namespace): Scope {
  return { ...outer, outer, namespace, withQueries: undefined };
}

/** The first answer from the innermost level outwards, which is how Postgres searches. */
export function searchScopes<Found>(innermost: Scope, find: (scope: Scope) => Found | undefined): Found | undefined {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
    const found = find(scope);
    if (found !== undefined) return found;
  }
  return undefined;
}

const columnsByName = new WeakMap<readonly ScopeColumn[], Map<string, ScopeColumn>>();

export function findColumn(columns: readonly ScopeColumn[], name: string): ScopeColumn | undefined {
  const byName = columnsByName.get(columns) ?? new Map(columns.map((column) => [column.name, column]));
  columnsByName.set(columns, byName);
  return byName.get(name);
}

/** Enough for a join of a hundred tables, or some hundreds of subqueries over restricted tables of ordinary width. */
const MAX_WORK = 1_000_000;

/**
 * Counts work in columns handled. A short text can ask for a great deal of it: stars can double a query's width at
 * each level, and each mention of a restricted table lists all its columns.
 */
export function spend({ work }: Scope, columns: number): void {
  work.done += columns;
  if (work.done > MAX_WORK) throw new ResolveError('size', 'statement refers to too many tables and columns');
}

export function concatNamespaces(left: Namespace, right: Namespace): Namespace {
  return { items: left.items.concat(right.items), columns: left.columns.concat(right.columns) };
}
