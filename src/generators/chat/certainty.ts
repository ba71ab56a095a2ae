import { tokenize } from '../../sql/lexer.js';
import type { ReplyToken } from './chat-model.js';

/** A confidence of exactly 0 is kept for rules that no setting lifts. */
const LEAST_CERTAINTY = 1e-6;

/** Servers spell blanks and pieces of other characters in many ways, so texts are matched by the rest. */
const isPlain = (character: string) => character > ' ' && character <= '~';
const plainCharacters = (text: string) => text.split('').filter(isPlain);

/** For each plain character, whether it bears on the result. Comments and the names given with AS do not. */
function charactersThatMatter(sql: string): boolean[] {
  const matters = new Array<boolean>(sql.length).fill(false);
  tokenize(sql).forEach(({ kind, text, start, end }, at, all) => {
    const isNaming = text === 'as' || (all[at - 1]?.text === 'as' && kind !== 'symbol');
    if (!isNaming) matters.fill(true, start, end);
  });
  return matters.filter((_, at) => isPlain(sql[at]!));
}

/**
 * The probability of the query's least likely token. A product of them all would doubt every long query.
 * Undefined if the tokens do not spell the query, or carry no information.
 */
export function certaintyOf(sql: string, tokens: readonly ReplyToken[] = []): number | undefined {
  // Probabilities that were taken after a temperature of 0 are all 1.
  if (tokens.every(({ probability }) => probability === 1)) return undefined;
  const written = tokens.flatMap(({ text, probability }) =>
    plainCharacters(text).map((character) => ({ character, probability })),
  );
  // The last place, as the reasoning may hold the query too.
  const start = written
    .map(({ character }) => character)
    .join('')
    .lastIndexOf(plainCharacters(sql).join(''));
  if (start < 0) return undefined;
  const least = charactersThatMatter(sql).reduce(
    (lowest, matters, at) => (matters ? Math.min(lowest, written[start + at]!.probability) : lowest),
    1,
  );
  return Math.max(least, LEAST_CERTAINTY);
}
