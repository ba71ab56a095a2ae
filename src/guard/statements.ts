import type { CopyStmt, Node, SelectStmt } from '@pgsql/types';
import { resolveExpression, resolveType } from '../sql/resolve/expression.js';
import type { Scope } from '../sql/resolve/scope.js';
import { resolveSelect } from '../sql/resolve/select.js';
import { columnRef, isNode, nameParts, type NodeKind, type NodeOf } from '../sql/tree.js';
import { GuardError } from './guard-error.js';
import { checkSet, checkShow } from './settings.js';

/** Checks what is the statement's own, and returns the query that it holds, if any. */
type Handler<Kind extends NodeKind> = (body: NodeOf<Kind>[Kind], scope: Scope) => Node | undefined | void;

const harmless = () => undefined;

/** Every kind of statement that a guarded role may send. */
const HANDLERS = {
  SelectStmt: (select) => ({ SelectStmt: select }),
  DeclareCursorStmt: ({ query }) => query,
  FetchStmt: harmless,
  ClosePortalStmt: harmless,
  PrepareStmt: ({ argtypes = [], query }, scope) => {
    argtypes.forEach((type) => resolveType(isNode(type, 'TypeName') ? type.TypeName : {}, scope));
    return query;
  },
  ExecuteStmt: ({ params }, scope) => resolveExpression(params, scope),
  DeallocateStmt: harmless,
  CopyStmt: queryOfCopy,
  TransactionStmt: ({ gid }) => {
    if (gid !== undefined) throw notAllowed('two-phase commit');
  },
  VariableSetStmt: checkSet,
  VariableShowStmt: ({ name = '' }) => checkShow(name),
  DiscardStmt: harmless,
  UnlistenStmt: harmless,
} satisfies { [Kind in NodeKind]?: Handler<Kind> };

/** Checks a statement and rewrites it in place. Returns whether it holds a query. */
export function guardStatement(statement: Node, scope: Scope): boolean {
  const [kind = '', body] = Object.entries(statement)[0] ?? [];
  if (!Object.hasOwn(HANDLERS, kind)) throw notAllowed(commandOf(statement));

  const handler = HANDLERS[kind as keyof typeof HANDLERS] as (body: unknown, scope: Scope) => Node | undefined;
  const query = handler(body, scope);
  if (!query) return false;
  if (!isNode(query, 'SelectStmt')) throw notAllowed(commandOf(query));
  resolveSelect(query.SelectStmt, scope);
  return true;
}

/** Turns `COPY table TO` into a query, so that the rules can be written into it. */
function queryOfCopy(copy: CopyStmt): Node | undefined {
  if (copy.is_from) throw notAllowed('COPY FROM');
  if (copy.is_program || copy.filename !== undefined) throw notAllowed('COPY to a file or a program');
  // The older `CSV HEADER` gives the option a value that the printed `(HEADER)` only implies.
  for (const option of copy.options ?? []) {
    if (isNode(option, 'DefElem') && isNode(option.DefElem.arg, 'Boolean')) delete option.DefElem.arg;
  }
  if (!copy.relation) return copy.query;

  const star: Node = { ColumnRef: { fields: [{ A_Star: {} }] } };
  const columns = copy.attlist ? nameParts(copy.attlist).map((name) => columnRef(name)) : [star];
  const select: SelectStmt = {
    targetList: columns.map((val) => ({ ResTarget: { val } })),
    fromClause: [{ RangeVar: copy.relation }],
    limitOption: 'LIMIT_OPTION_DEFAULT',
    op: 'SETOP_NONE',
  };
  return Object.assign(copy, { relation: undefined, attlist: undefined, query: { SelectStmt: select } }).query;
}

function commandOf(statement: Node): string {
  const verb = /^(Insert|Update|Delete|Merge|Truncate|Explain|Do|Call|Listen|Notify|Lock)Stmt$/;
  return verb.exec(Object.keys(statement).join())?.[1]?.toUpperCase() ?? 'this kind of statement';
}

function notAllowed(what: string): GuardError {
  return new GuardError('statement', `permission denied for ${what}`, {
    detail: 'This role can only read: SELECT, with transactions, cursors, prepared statements and COPY TO STDOUT.',
  });
}
