import type * as Tree from '@pgsql/types';
import type { Node } from '@pgsql/types';
import { Deparser, QuoteUtils } from 'pgsql-deparser';
import { isOperation, needsParentheses } from './precedence.js';
import { nameParts } from './tree.js';

type Context = Parameters<Deparser['SelectStmt']>[1];

const quoted = (name: string | undefined) => name && QuoteUtils.quoteIdentifier(name);
const verbatim = (text: string) => ({ Verbatim: { text } }) as unknown as Node;

/** The types that have a keyword of their own, which the parser turns into a name in pg_catalog. */
const KEYWORD_TYPE = /^(int[248]|float[48]|numeric|bool|varchar|(var)?bit|time(stamp)?(tz)?|interval|json)$/;

function isWrittenQualified({ names, typmods }: Tree.TypeName): boolean {
  const [schema, name] = nameParts(names);
  const hasKeyword = name === 'bpchar' ? typmods !== undefined : KEYWORD_TYPE.test(name ?? '');
  return schema === 'pg_catalog' && !hasKeyword;
}

/** pgsql-deparser, mended where it drops parentheses, quotes, a type's schema, a zero, or the DISTINCT of GROUP BY. */
export class Printer extends Deparser {
  Verbatim({ text }: { text: string }): string {
    return text;
  }

  override A_Expr(node: Tree.A_Expr, context: Context): string {
    if (node.kind === 'AEXPR_NULLIF') return super.A_Expr(node, context);
    const operand = (child: Node | undefined, side: 'left' | 'right') =>
      this.#operand(child, { A_Expr: node }, side, context);
    const mendItems = (items: Node[] = []) => items.flatMap((item) => operand(item, 'right') ?? []);

    let rexpr = node.rexpr;
    if (rexpr && 'List' in rexpr && node.kind?.includes('BETWEEN')) {
      rexpr = { List: { items: mendItems(rexpr.List.items) } };
    } else if (rexpr && 'FuncCall' in rexpr && node.kind === 'AEXPR_SIMILAR') {
      rexpr = { FuncCall: { ...rexpr.FuncCall, args: mendItems(rexpr.FuncCall.args) } };
    } else if (node.kind !== 'AEXPR_OP_ANY' && node.kind !== 'AEXPR_OP_ALL') {
      rexpr = operand(rexpr, 'right');
    }
    return super.A_Expr({ ...node, lexpr: operand(node.lexpr, 'left'), rexpr }, context);
  }

  override NullTest(node: Tree.NullTest, context: Context): string {
    return super.NullTest({ ...node, arg: this.#operand(node.arg, { NullTest: node }, 'left', context) }, context);
  }

  override BooleanTest(node: Tree.BooleanTest, context: Context): string {
    return super.BooleanTest(
      { ...node, arg: this.#operand(node.arg, { BooleanTest: node }, 'left', context) },
      context,
    );
  }

  override CollateClause(node: Tree.CollateClause, context: Context): string {
    const arg = this.#operand(node.arg, { CollateClause: node }, 'left', context);
    return super.CollateClause({ ...node, arg }, context);
  }

  override SubLink(node: Tree.SubLink, context: Context): string {
    return super.SubLink(
      { ...node, testexpr: this.#operand(node.testexpr, { SubLink: node }, 'left', context) },
      context,
    );
  }

  override TypeCast(node: Tree.TypeCast, context: Context): string {
    const { arg, typeName } = node;
    if (!arg || !typeName) return super.TypeCast(node, context);
    const isInfixCall = 'FuncCall' in arg && isOperation(arg);
    if (!isInfixCall && !isWrittenQualified(typeName)) return super.TypeCast(node, context);
    return `CAST(${this.visit(arg, context)} AS ${this.TypeName(typeName, context)})`;
  }

  override TypeName(node: Tree.TypeName, context: Context): string {
    if (!isWrittenQualified(node)) return super.TypeName(node, context);
    const name = nameParts(node.names).map(quoted).join('.');
    const modifiers = node.typmods
      ? `(${node.typmods.map((modifier) => this.visit(modifier, context)).join(', ')})`
      : '';
    return name + modifiers + '[]'.repeat(node.arrayBounds?.length ?? 0);
  }

  override FuncCall(node: Tree.FuncCall, context: Context): string {
    const name = nameParts(node.funcname).join('.');
    const takesBareOperands = name === 'pg_catalog.position' || isOperation({ FuncCall: node });
    if (!takesBareOperands) return super.FuncCall(node, context);
    const args = node.args?.map((arg) => (isOperation(arg) ? this.#enclose(arg, context) : arg));
    return super.FuncCall({ ...node, args }, context);
  }

  override SelectStmt(node: Tree.SelectStmt, context: Context): string {
    // The deparser prints each key of DISTINCT ON twice, which would double the time with each level of nesting.
    const distinctClause = node.distinctClause?.map((key) =>
      Object.keys(key).length > 0 ? verbatim(this.visit(key, context)) : key,
    );
    const groupClause = node.groupClause?.map((key, index) =>
      node.groupDistinct && index === 0 ? verbatim(`DISTINCT ${this.visit(key, context)}`) : key,
    );
    return super.SelectStmt({ ...node, distinctClause, groupClause }, context);
  }

  override JoinExpr(node: Tree.JoinExpr, context: Context): string {
    const { alias, join_using_alias: usingAlias } = node;
    if (alias) {
      const join = this.JoinExpr({ ...node, alias: undefined }, context);
      return `(${join}) ${this.Alias(alias, context)}`;
    }
    const join = super.JoinExpr({ ...node, join_using_alias: undefined }, context);
    return usingAlias ? `${join} AS ${quoted(usingAlias.aliasname)}` : join;
  }

  override CommonTableExpr(node: Tree.CommonTableExpr, context: Context): string {
    return super.CommonTableExpr({ ...node, ctename: quoted(node.ctename) }, context);
  }

  override WindowDef(node: Tree.WindowDef, context: Context): string {
    return super.WindowDef({ ...node, name: quoted(node.name), refname: quoted(node.refname) }, context);
  }

  override formatOverClause(node: Tree.WindowDef, context: Context): string {
    return super.formatOverClause({ ...node, name: quoted(node.name), refname: quoted(node.refname) }, context);
  }

  override PrepareStmt(node: Tree.PrepareStmt, context: Context): string {
    return super.PrepareStmt({ ...node, name: quoted(node.name) }, context);
  }

  override ExecuteStmt(node: Tree.ExecuteStmt, context: Context): string {
    return super.ExecuteStmt({ ...node, name: quoted(node.name) }, context);
  }

  override DeallocateStmt(node: Tree.DeallocateStmt, context: Context): string {
    return super.DeallocateStmt({ ...node, name: quoted(node.name) }, context);
  }

  override FetchStmt(node: Tree.FetchStmt, context: Context): string {
    return super.FetchStmt({ ...node, howMany: node.howMany ?? 0n }, context);
  }

  #operand(child: Node | undefined, parent: Node, side: 'left' | 'right', context: Context): Node | undefined {
    return child && needsParentheses(child, parent, side) ? this.#enclose(child, context) : child;
  }

  #enclose(node: Node, context: Context): Node {
    return verbatim(`(${this.visit(node, context.spawn('Verbatim', { bool: false }))})`);
  }
}
