import type { Node } from '@pgsql/types';
import { LRUCache } from 'lru-cache';
import type { Access, TrimmedSchema, VisibleRelation } from '../policy/access.js';
import { parseSelect, parseStatements, SqlSyntaxError } from '../sql/parse.js';
import { outputNamesOf } from '../sql/resolve/output-name.js';
import { type Names, type ResolvedTable, rootScope } from '../sql/resolve/scope.js';
import { type NodeOf, replaceNode } from '../sql/tree.js';
import { admitBrowsingCall, admitBrowsingType, findSystemRelation } from './browsing.js';
import { GuardError } from './guard-error.js';
import { guardedNames, resolving } from './names.js';
import { copyTree, printVerified } from './reprint.js';
import { guardStatement } from './statements.js';

export interface GuardedStatement {
  /** What to send in place of the client's text. */
  readonly sql: string;
  /** It holds a query to which the role's cost and row limits apply: any that does more than browse the catalog. */
  readonly limited: boolean;
}

/** By the unqualified relation name that stands for each: a SELECT that is already guarded and has no star. */
export type Answers = ReadonlyMap<string, string>;

/** Parsing and printing hold up every other session, for a time that grows with the length. */
const MAX_CHARACTERS = 64 * 1024;
const MAX_PARAMETERS = 65_535;

const seen = new LRUCache<string, GuardedStatement>({
  max: 10_000,
  maxSize: 8 * 1024 * 1024,
  sizeCalculation: ({ sql }, key) => key.length + sql.length,
});
const schemaIds = new WeakMap<TrimmedSchema, number>();
let lastSchemaId = 0;

/** Checks and rewrites one statement typed by a role whose plain SQL is `guarded` or `deny`, or throws a GuardError. */
export function guardPlain(sql: string, access: Access, answers: Answers = new Map()): GuardedStatement {
  checkLength(sql);
  if (!schemaIds.has(access.schema)) schemaIds.set(access.schema, ++lastSchemaId);
  const context = [schemaIds.get(access.schema), access.plainSql, access.identity.searchPath, [...answers]];
  const key = JSON.stringify(context) + sql;
  const known = seen.get(key);
  if (known) return known;

  const guarded = guardUnseen(sql, access, answers);
  seen.set(key, guarded);
  return guarded;
}

function guardUnseen(sql: string, access: Access, answers: Answers): GuardedStatement {
  const statement = copyTree(parseTyped(sql));
  if (!statement) return { sql: '', limited: false };

  const read = { relations: new Set<VisibleRelation>(), answers: false, catalogs: false };
  const guarded = guardedNames(access, MAX_PARAMETERS, read.relations);
  const names: Names = {
    ...guarded,
    table(node) {
      const answer = node.RangeVar.schemaname ? undefined : answers.get(node.RangeVar.relname ?? '');
      if (answer !== undefined) {
        read.answers = true;
        return insertAnswer(node, answer);
      }
      const system = findSystemRelation(node.RangeVar, access);
      if (system) {
        read.catalogs = true;
        node.RangeVar.schemaname = system.schema;
        return { schema: system.schema, columns: system.columnNames };
      }
      if (access.plainSql === 'deny') throw plainSqlDenied(access);
      return guarded.table(node);
    },
    call: (call) => admitBrowsingCall(call) || guarded.call(call),
    type: (type) => admitBrowsingType(type) || guarded.type(type),
  };

  const hasQuery = resolving(access, () => guardStatement(statement, rootScope(names)));
  const onlyBrowses = read.catalogs && !read.answers && read.relations.size === 0;
  return { sql: printVerified(statement), limited: hasQuery && !onlyBrowses };
}

function checkLength(sql: string): void {
  if (sql.length > MAX_CHARACTERS) {
    throw new GuardError('size', `statement is longer than ${MAX_CHARACTERS} characters`, {
      hint: 'Pass long lists as an array parameter.',
    });
  }
}

/** One statement that a client typed, or a GuardError. */
export function parseTyped(sql: string): Node | undefined {
  checkLength(sql);
  try {
    const [statement, ...others] = parseStatements(sql);
    if (others.length > 0) throw new GuardError('statement', 'cannot take more than one statement here');
    return statement;
  } catch (error) {
    throw error instanceof SqlSyntaxError ? new GuardError('syntax', error.message) : error;
  }
}

function insertAnswer(node: NodeOf<'RangeVar'>, answer: string): ResolvedTable {
  const { relname, alias = { aliasname: relname } } = node.RangeVar;
  const select = parseSelect(answer);
  replaceNode(node, { RangeSubselect: { alias, subquery: { SelectStmt: select } } });
  return { schema: '', columns: outputNamesOf(select), replaced: { primaryKey: [] } };
}

function plainSqlDenied({ identity }: Access): GuardError {
  return new GuardError('statement', `permission denied for plain SQL to role "${identity.role}"`, {
    hint: "Ask a question instead: ASK 'your question'.",
  });
}
