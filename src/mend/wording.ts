import { mentions, stemsOf, wordsOf } from '../prompt/words.js';
import { numberOf, operatorOf } from '../sql/expressions.js';
import { isNode } from '../sql/tree.js';
import { bindingOf, ownNodes, type Scope } from './scopes.js';

const ASKS_FOR_EXTREME =
  /^(?:what (?:is|was|s) )?(?:the |our )?(?:highest|lowest|largest|smallest|max(?:imum)?|min(?:imum)?) (.+?)(?: (?:of|in|for|among|at|on|we)\b.*)?$/;

/** "10 tickets" asks for ten rows, and not for ticket 10. */
function readNumberAsCount(scope: Scope, question: string): void {
  const { select } = scope;
  const test = select.whereClause;
  if (select.limitCount || !isNode(test, 'A_Expr') || operatorOf(test) !== '=') return;
  const { source, field } = bindingOf(scope, test.A_Expr.lexpr) ?? {};
  const isOwnId = field?.name === 'id' || source?.table?.relation.primaryKey.join() === field?.column.name;
  if (!source?.table || !isOwnId || !mentions(question, `${numberOf(test.A_Expr.rexpr)} ${source.table.name}`)) return;
  Object.assign(select, { limitCount: test.A_Expr.rexpr, limitOption: 'LIMIT_OPTION_COUNT' });
  delete select.whereClause;
}

/** "What is the highest salary?" asks for the salary, and not for who earns it. */
function selectTheExtreme(scope: Scope, question: string): void {
  const { select } = scope;
  const asked = ASKS_FOR_EXTREME.exec(wordsOf(question).join(' '))?.[1];
  const key = ownNodes(select.sortClause, 'SortBy')[0]?.SortBy.node;
  const field = bindingOf(scope, key)?.field;
  if (!asked || !field || numberOf(select.limitCount) !== 1 || select.targetList?.length !== 1) return;
  if (stemsOf(asked).join() === stemsOf(field.name).join())
    select.targetList = [{ ResTarget: { val: structuredClone(key) } }];
}

/** Puts right the outermost SELECT where the question's wording leaves no doubt that the model misread it. */
export function followWording(scope: Scope, question: string): void {
  readNumberAsCount(scope, question);
  selectTheExtreme(scope, question);
}
