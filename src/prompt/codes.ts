import type { Column, Relation } from '../catalog/relation.js';
import { wordsOf } from './words.js';

const INTEGER_CODE = /(?:^|[,;:(]\s*)(-?\d+)\s*[=: ]\s*(\p{L}[^,;()]*)/gu;
const TEXT_CODE = /([^\s,;:(']+)'?\s*=\s*([^,;()]+)/g;
const CODE_WORDS = new Set(['status', 'state', 'type', 'kind', 'role', 'priority', 'category', 'stage', 'mode']);

/** The codes that a comment such as `0 pending, 1 paid` or `A = active; C = closed` explains. */
export function codesOf({ family, comment }: Column): { value: string; label: string }[] {
  const codes = [...(comment ?? '').matchAll(family === 'int' ? INTEGER_CODE : TEXT_CODE)];
  return codes.map(([, value, label]) => ({ value: value!, label: label!.trim() }));
}

/** An integer whose values stand for words, as frameworks store a status. */
export function holdsCodes({ name, family }: Column): boolean {
  return family === 'int' && CODE_WORDS.has(wordsOf(name).at(-1) ?? '');
}

export function needsLabels(column: Column): boolean {
  return holdsCodes(column) && codesOf(column).length === 0;
}

export function labelCodesHint({ schema, name }: Relation, column: Column): string {
  const setting = `tables: ${schema}.${name}: values`;
  return `For "${column.name}", give its number, or ask the DBA to label its codes in askgate.yaml, under ${setting}.`;
}
