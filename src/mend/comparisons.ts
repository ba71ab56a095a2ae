import type { Node } from '@pgsql/types';
import { itemsOf } from '../sql/expressions.js';
import { isNode, nameParts } from '../sql/tree.js';
import { bindingOf, ownNodes, type Binding, type FieldFinder, type Scope } from './scopes.js';

/** A column compared with one constant. */
export interface Comparison extends Binding {
  /** `=` also stands for IN, and `<>` for NOT IN. */
  readonly operator: string;
  readonly constant: Node;
}

export function comparisonsOf(scope: Scope, findField?: FieldFinder): Comparison[] {
  return ownNodes(scope.select, 'A_Expr').flatMap(({ A_Expr: { lexpr, rexpr, name } }) => {
    const binding = bindingOf(scope, lexpr, findField);
    const constants = itemsOf(rexpr).filter((item) => isNode(item, 'A_Const'));
    return binding ? constants.map((constant) => ({ ...binding, operator: nameParts(name).at(-1)!, constant })) : [];
  });
}

export function isEquality({ operator }: Comparison): boolean {
  return operator === '=' || operator === '<>';
}
