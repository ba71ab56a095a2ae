import type { Node } from '@pgsql/types';
import { castTo, functionOf, itemsOf, operatorOf, textConstant, textOf } from '../sql/expressions.js';
import { isNode, nameParts } from '../sql/tree.js';
import type { Doubt } from './doubt.js';
import { bindingOf, familyOf, ownNodes, rename, type Scope } from './scopes.js';

const PART_OF_YEAR = /\b(jan|january|first|q1|new year)\b|\d-\d|\d\/\d/i;

function isWholeDay(node: Node | undefined): boolean {
  if (isNode(node, 'SQLValueFunction')) return node.SQLValueFunction.op === 'SVFOP_CURRENT_DATE';
  if (isNode(node, 'A_Expr')) {
    return isWholeDay(node.A_Expr.lexpr) && !/hour|minute|second/.test(JSON.stringify(node.A_Expr.rexpr));
  }
  return /^\d{4}-\d\d-\d\d$/.test(textOf(node) ?? '');
}

/** A date is its midnight to Postgres, so "on", "until" and "after" a day would miss or add the rest of that day. */
function compareWholeDays(scope: Scope): void {
  for (const { A_Expr: test } of ownNodes(scope.select, 'A_Expr')) {
    const operator = nameParts(test.name).at(-1)!;
    const coversDay = ['=', '<>', '<=', 'BETWEEN'].includes(operator) || (operator === '>' && textOf(test.rexpr));
    if (coversDay && familyOf(scope, test.lexpr) === 'timestamp' && isWholeDay(itemsOf(test.rexpr).at(-1))) {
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
  compareWholeDays(scope);
  return useTheDateColumn(scope);
}
