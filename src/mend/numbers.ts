import { wordsOf } from '../prompt/words.js';

const numbered = (text: string, first: number, step = 1) =>
  text.split(' ').map((word, at): [string, number] => [word, first + at * step]);

const CARDINALS = new Map([
  ...numbered('zero one two three four five six seven eight nine ten eleven twelve thirteen', 0),
  ...numbered('fourteen fifteen sixteen seventeen eighteen nineteen', 14),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
]);
const MULTIPLIERS = new Map(
  Object.entries({ dozen: 12, hundred: 100, k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, billion: 1e9 }),
);
const OTHER_NUMBER_WORDS = new Map([
  ...numbered('first second third fourth fifth sixth seventh eighth ninth tenth', 1),
  ...numbered('jan feb mar apr may jun jul aug sep oct nov dec', 1),
  ...numbered('january february march april may june july august september october november december', 1),
  ...Object.entries({ sept: 9, single: 1, once: 1, twice: 2, both: 2, half: 0.5 }),
]);
/** Units that a stored number may differ by: cents, percent, minutes, hours, grams. */
const UNIT_RATIOS = [1, 100, 0.01, 60, 3600, 1000];

/** Each number written in digits, as the values that it may stand for. */
export function writtenNumbers(text: string): number[][] {
  const numbers = text
    .toLowerCase()
    .matchAll(/(?<![\p{L}\d_])(\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(k|m|thousand|million|billion)\b)?/gu);
  return [...numbers].map(([, digits, suffix]) => {
    const value = Number(digits!.replaceAll(',', ''));
    const values = suffix ? [value, value * MULTIPLIERS.get(suffix)!] : [value];
    return values.flatMap((each) => UNIT_RATIOS.map((ratio) => Number((each * ratio).toPrecision(12))));
  });
}

/** Each number word, and each pair of them, as in "twenty five" and "five hundred". */
function spokenNumbers(text: string): number[] {
  return wordsOf(text).flatMap((word, at, words) => {
    const value = CARDINALS.get(word) ?? MULTIPLIERS.get(word) ?? OTHER_NUMBER_WORDS.get(word);
    const before = CARDINALS.get(words[at - 1] ?? '');
    if (value === undefined) return [];
    return before ? [value, MULTIPLIERS.has(word) ? before * value : before + value] : [value];
  });
}

/** Every number that a text gives or implies, in digits or in words. */
export function numbersIn(text: string): Set<number> {
  const digits = (text.match(/\d+/g) ?? []).map(Number);
  return new Set([...writtenNumbers(text).flat(), ...digits, ...spokenNumbers(text)]);
}

/** How often a text gives a whole number as itself, and not as a month, a rank or in another unit. */
export function timesStated(number: number, text: string): number {
  return wordsOf(text).filter((word) => (CARDINALS.get(word) ?? Number(word)) === number).length;
}
