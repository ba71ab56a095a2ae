import type { Node } from '@pgsql/types';

type KeysOfUnion<Union> = Union extends unknown ? keyof Union : never;

export type NodeKind = KeysOfUnion<Node>;
export type NodeOf<Kind extends NodeKind> = Extract<Node, Record<Kind, unknown>>;

export function isNode<Kind extends NodeKind>(node: Node | undefined, kind: Kind): node is NodeOf<Kind> {
  return node !== undefined && kind in node;
}

/** Every node of a kind at or under `root`, parents first. Nodes of the kinds in `stopAt` are not entered. */
export function findNodes<Kind extends NodeKind>(
  root: unknown,
  kind: Kind,
  stopAt: readonly NodeKind[] = [],
): NodeOf<Kind>[] {
  const found: NodeOf<Kind>[] = [];
  const visit = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    if (kind in value) found.push(value as NodeOf<Kind>);
    if (!stopAt.some((stop) => stop in value)) Object.values(value).forEach(visit);
  };
  visit(root);
  return found;
}

/** Turns a node into another in place, so that its parent need not be known. */
export function replaceNode(node: Node, replacement: Node): void {
  const fields = { ...replacement };
  for (const kind of Object.keys(node)) Reflect.deleteProperty(node, kind);
  Object.assign(node, fields);
}

export function stringNodes(...texts: string[]): Node[] {
  return texts.map((sval) => ({ String: { sval } }));
}

/** The parts of a dotted name. A star reads as `*`. */
export function nameParts(nodes: readonly Node[] = []): string[] {
  return nodes.map((node) => (isNode(node, 'String') ? (node.String.sval ?? '') : '*'));
}

export function columnRef(...parts: string[]): NodeOf<'ColumnRef'> {
  return { ColumnRef: { fields: stringNodes(...parts) } };
}
