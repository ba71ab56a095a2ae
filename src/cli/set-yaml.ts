import { isCollection, isMap, isNode, isPair, isScalar, isSeq, type Node, parseDocument, stringify } from 'yaml';
import type { ConfigPath } from '../config/problems.js';

/**
 * Sets one value in a YAML text, and leaves every other character as it is. Printing the parsed document again would
 * shift commented-out settings to the wrong depth. A list position past the end appends.
 */
export function setYaml(text: string, path: ConfigPath, value: unknown): string {
  const document = parseDocument(text);
  const missingFrom = path.findIndex((_, index) => !document.hasIn(path.slice(0, index + 1)));
  const depth = missingFrom < 0 ? path.length : missingFrom;
  const node = document.getIn(path.slice(0, depth), true) as Node | null;
  const addition = path
    .slice(depth)
    .reduceRight((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);

  if (isCollection(node) && node.flow) {
    const entry = JSON.stringify(addition).slice(1, -1);
    const last = node.items.at(-1);
    return last ? insert(text, endOf(last), `, ${entry}`) : insert(text, startOf(node) + 1, entry);
  }
  if (depth === 0) return insertBlock(text, text.length, 0, addition);
  if (isCollection(node)) return insertBlock(text, endOf(node), columnOf(text, startOf(node)), addition);
  if (!isScalar(node)) throw new Error(`cannot set ${path.join('.')}, which comes from a YAML alias`);

  const [start, end] = [startOf(node), startOf(node) + text.slice(startOf(node), endOf(node)).trimEnd().length];
  // A key with everything under it commented out.
  if (start === end && depth < path.length) return insertBlock(text, end, 2 * depth, addition);
  const gap = text[start - 1] === ':' ? ' ' : '';
  return `${text.slice(0, start)}${gap}${JSON.stringify(addition)}${text[end] === '#' ? ' ' : ''}${text.slice(end)}`;
}

function startOf(node: Node): number {
  return node.range?.[0] ?? 0;
}

/** Where the last value ends. A block's own range takes in the comments after it. */
function endOf(node: unknown): number {
  if (isPair(node)) return endOf(node.value ?? node.key);
  if ((isMap(node) || isSeq(node)) && !node.flow) return endOf(node.items.at(-1));
  return isNode(node) ? (node.range?.[1] ?? 0) : 0;
}

function columnOf(text: string, offset: number): number {
  return offset - text.lastIndexOf('\n', offset - 1) - 1;
}

function insert(text: string, offset: number, addition: string): string {
  return text.slice(0, offset) + addition + text.slice(offset);
}

/** On lines of its own, after the line that holds the character before `offset`. */
function insertBlock(text: string, offset: number, column: number, value: unknown): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const ended = text === '' || text.endsWith('\n') ? text : text + lineEnd;
  const lines = stringify(value, { lineWidth: 0 }).split('\n').slice(0, -1);
  const block = lines.map((line) => ' '.repeat(column) + line + lineEnd).join('');
  return insert(ended, ended.indexOf('\n', offset - 1) + 1, block);
}
