import { tokenize } from '../../sql/lexer.js';
import { DECLINE } from './conversation.js';

/** The one query of an answer, or else why it has none. */
export type Reading =
  { readonly sql: string } | { readonly sql?: undefined; readonly fault: string; readonly isDeclined?: boolean };

// As DeepSeek and Qwen, Mistral, and gpt-oss mark it. A chat template may have written the opening mark itself.
const REASONING_START = /^\s*(<think(ing)?>|\[THINK\]|<\|channel\|>analysis)/;
const REASONING_END = /<\/think(?:ing)?>|\[\/THINK\]|<\|channel\|>final<\|message\|>/;

const FENCED = /```(?:[\w-]*[ \t]*\r?\n|(?:postgre)?sql )?(.*?)(?:```|$)/gis;
/** At the start, or after an introduction. */
const UNFENCED_START =
  /(?<=^|:[ \n]|\n\n)`?(?=\(*select\s|with\s+(?:recursive\s+)?\w+\s*(?:\(|as\s*(?:\(|materialized)))/i;

/** What a reply says after its reasoning. Undefined if the reasoning never ends. */
export function answerIn(reply: string): string | undefined {
  const answer = reply.split(REASONING_END).at(-1)!;
  return REASONING_START.test(answer) ? undefined : answer.replaceAll('\r\n', '\n').trim();
}

function isQuery(sql: string): boolean {
  const first = tokenize(sql).find(({ text }) => text !== '(');
  return first?.text === 'select' || first?.text === 'with';
}

/** Prose may follow the query, but a second query must not be lost as if it were prose. */
function unfenced(answer: string): string[] {
  const start = UNFENCED_START.exec(answer);
  if (!start) return [];
  const rest = answer.slice(start.index + start[0].length);
  const end = tokenize(rest).find(({ text }) => text === ';' || text === '`');
  return end ? [rest.slice(0, end.start), ...unfenced(rest.slice(end.end).trim())] : [rest];
}

function withoutEnding(sql: string): string {
  return sql.slice(0, tokenize(sql).findLast(({ text }) => text !== ';')?.end).trim();
}

/** Of several queries none is taken, since nothing says which is the answer and which an aside. */
export function readAnswer(answer: string): Reading {
  const fenced = [...answer.matchAll(FENCED)].map(([, code]) => code!);
  const found = fenced.length > 0 ? fenced.filter(isQuery) : unfenced(answer);
  const [sql, other] = new Set(found.map(withoutEnding));
  if (sql !== undefined && other === undefined && !answer.startsWith(DECLINE)) return { sql };
  if (answer.includes(DECLINE)) return { fault: 'it found no way to answer from these tables', isDeclined: true };
  return { fault: other === undefined ? 'its reply has no SELECT' : 'its reply has more than one query' };
}
