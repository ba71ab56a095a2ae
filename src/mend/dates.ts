import type { Node } from '@pgsql/types';
import { castTo, functionOf, itemsOf, operatorOf, textConstant, textOf } from '../sql/expressions.js';
import { isNode, nameParts } from '../sql/tree.js';
import type { Doubt } from './doubt.js';
import { bindingOf, familyOf, ownNodes, rename, type Scope } from './scopes.js';

const PART_OF_YEAR = /\b(jan|january|first|1st|q1|new year|start|beginning)\b|\d[-/.]\d/i;
const FIRST_DAY = /\b(0?1|1st|first of|new year)\b/i;

/** Of `'2025-03-01'` or `DATE '2025-03-01'`. */
function dateIn(node: Node | undefined): string | undefined {
  const isDate = isNode(node, 'TypeCast') && nameParts(node.TypeCast.typeName?.names).at(-1) === 'date';
  return textOf(isDate ? node.TypeCast.arg : node);
}

function isWholeDay(node: Node | undefined): boolean {
  if (isNode(node, 'SQLValueFunction')) return node.SQLValueFunction.op === 'SVFOP_CURRENT_DATE';
  if (isNode(node, 'A_Expr')) {
    return isWholeDay(node.A_Expr.lexpr) && !/hour|minute|second/.test(JSON.stringify(node.A_Expr.rexpr));
  }
  return /^\d{4}-\d\d-\d\d$/.test(dateIn(node) ?? '');
}

/** Whether a comparison with a day is about all of that day, and not about the midnight that starts it. */
function coversDay(operator: string, day: string | undefined, question: string): boolean {
  if (operator === '=' || operator === '<>') return true;
  // "In 2025" may end at '2026-01-01', and "since March" start at '2025-03-01'.
  if (day?.endsWith('-01') && !FIRST_DAY.test(question)) return false;
  if (operator === '>') return day ? !/\b(since|starting)\b/i.test(question) : /\bafter\b/i.test(question);
  return operator === '<=' ? !/(?<!\bor )\bbefore\b/i.test(question) : operator.endsWith('BETWEEN');
}

/** A date is its midnight to Postgres, so "on", "until" and "after" a day would miss or add the rest of that day. */
function compareWholeDays(scope: Scope, question: string): void {
  for (const { A_Expr: test } of ownNodes(scope.select, 'A_Expr')) {
    const day = itemsOf(test.rexpr).at(-1);
    if (familyOf(scope, test.lexpr) !== 'timestamp' || !isWholeDay(day)) continue;
    if (coversDay(nameParts(test.name).at(-1)!, dateIn(day), question)) {
      test.lexpr = castTo(['date'], test.lexpr!);
    }
  }
}

/** "Per month in 2025" tempts the model to filter by month too, which would leave only January. */
function filterByWholeYears(scope: Scope, question: string): void {
  if (PART_OF_YEAR.test(question)) return;
  for (const test of ownNodes(scope.select.whereClause, 'A_Expr')) {
    const { lexpr, rexpr } = test.A_Expr;
    const isYearStart = operatorOf(test) === '=' && textOf(rexpr)?.endsWith('-01-01');
    if (isYearStart && isNode(lexpr, 'FuncCall') && functionOf(lexpr) === 'date_trunc') {
      lexpr.FuncCall.args?.splice(0, 1, textConstant('year'));
    }
  }
}

/** A date function on a number can only mean the table's date, if it has just one. */
function useTheDateColumn(scope: Scope): Doubt[] {
  return ownNodes(scope.select, 'FuncCall').flatMap((call) => {
    const argument = ['date_trunc', 'extract'].includes(functionOf(call)!) ? call.FuncCall.args?.[1] : undefined;
    const binding = bindingOf(scope, argument);
    if (!binding || !isNode(argument, 'ColumnRef') || !['int', 'numeric'].includes(binding.field.column.family))
      return [];
    const [date, rival] = binding.source.table!.fields.filter(({ column }) =>
      ['date', 'timestamp'].includes(column.family),
    );
    if (!date || rival) return [];
    rename(argument, binding.source.alias, date.name);
    return [{ factor: 0.9, reason: `The model took "${binding.field.column.name}" for a date.` }];
  });
}

export function mendDates(scope: Scope, question: string): Doubt[] {
  filterByWholeYears(scope, question);
  compareWholeDays(scope, question);
  return useTheDateColumn(scope);
}
