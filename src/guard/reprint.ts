import type { Node } from '@pgsql/types';
import { parseStatements } from '../sql/parse.js';
import { printSql } from '../sql/print.js';
import { GuardError } from './guard-error.js';

/** In levels of the syntax tree. An operator takes two, and a subquery about seven. */
const MAX_DEPTH = 800;

/** Fields that record where or how something was spelt, not what it means. */
const SPELLING = new Set(['location', 'list_start', 'list_end', 'rexpr_list_start', 'rexpr_list_end', 'funcformat']);

/** A copy that is safe to rewrite, and shallow enough for every later step to recurse over. */
export function copyTree<Tree>(tree: Tree, depth = 0): Tree {
  if (typeof tree !== 'object' || tree === null) return tree;
  if (depth > MAX_DEPTH) throw new GuardError('size', 'statement is nested too deeply');
  if (Array.isArray(tree)) return tree.map((child: unknown) => copyTree(child, depth + 1)) as Tree;

  const copy = { ...tree };
  for (const field in copy) copy[field] = copyTree(copy[field], depth + 1);
  return copy;
}

/** Prints a statement and parses it back, so that what runs is the tree that was checked even if the printer errs. */
export function printVerified(statement: Node): string {
  try {
    const sql = printSql(statement);
    if (sameTree([statement], parseStatements(sql))) return sql;
  } catch {
    // The printer's and the parser's messages may quote a mask or a row filter, so neither is passed on.
  }
  throw new GuardError('construct', 'statement uses syntax that askgate cannot rewrite safely', {
    hint: 'Write it in a plainer form.',
  });
}

function sameTree(left: unknown, right: unknown): boolean {
  if (!isObject(left) || !isObject(right)) return left === right;
  for (const field in left) if (!SPELLING.has(field) && !sameTree(left[field], right[field])) return false;
  for (const field in right) if (!SPELLING.has(field) && !(field in left)) return false;
  return true;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
