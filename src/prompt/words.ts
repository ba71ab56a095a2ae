import { LRUCache } from 'lru-cache';
import pluralize from 'pluralize';

/** Words that say how to ask, and nothing about what is asked for. */
const FUNCTION_WORDS = new Set(
  `a about above across after against all along also am among an and any are as at average avg be been before being
  below between biggest both bottom but by can could count date day did different display distinct do does done down
  during each earliest either ever every everything fewer fewest find first for from get give go got greater greatest
  group had has have he her here high higher highest him his how i if in include including into is it its just largest
  last latest least less let list long low lower lowest many max maximum me mean min minimum month more most much my
  name need never newest next no none not now number of off oldest on once one only or other our out over past per
  percent percentage please quarter recent respectively result return s same see she should show since smallest so some
  sort sorted such sum t tell than that the their them then there these they this those to today together top total
  under unique up us want was we week were what when where whether which while who whom whose why will with within
  without would year yes yesterday yet you your`.split(/\s+/),
);

const singulars = new LRUCache<string, string>({ max: 20_000, memoMethod: (word) => pluralize.singular(word) || word });

/** Lower-case words without accents. A name splits at underscores and where its case changes. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1$3 $2$4');
  const plain = spaced.normalize('NFD').replace(/\p{M}/gu, '');
  return plain.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function singular(word: string): string {
  return word.length > 3 && /(s|men|people|children)$/.test(word) ? singulars.memo(word) : word;
}

export function stemsOf(text: string): string[] {
  return wordsOf(text).map(singular);
}

export function isFunctionWord(word: string): boolean {
  return FUNCTION_WORDS.has(word) || FUNCTION_WORDS.has(singular(word));
}

/** Whether the words of `phrase` stand in `text`, in order and side by side, whatever their case and number. */
export function mentions(text: string, phrase: string): boolean {
  const wanted = stemsOf(phrase).join(' ');
  return wanted !== '' && ` ${stemsOf(text).join(' ')} `.includes(` ${wanted} `);
}
