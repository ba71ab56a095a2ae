const MAX_LOOP_PERIOD = 40;
const MIN_LOOP_TURNS = 3;
/** Honest SQL repeats short runs, such as the zeros of a number. */
const MIN_LOOP_TOKENS = 24;

/** The query in `text`, once a semicolon or one of `stops` has come outside quotes and comments. */
export function finishedQuery(text: string, stops: readonly string[]): string | undefined {
  let closer: string | undefined;
  for (let i = 0; i < text.length; i++) {
    const character = text[i];
    if (closer) {
      if (character === closer) closer = undefined;
    } else if (character === "'" || character === '"') {
      closer = character;
    } else if (text.startsWith('--', i)) {
      closer = '\n';
    } else if (character === ';' || stops.some((stop) => text.startsWith(stop, i))) {
      return text.slice(0, i).trim();
    }
  }
  return undefined;
}

/** Whether the last tokens are one run, over and over. A small model seldom leaves such a loop. */
export function isLooping(ids: readonly number[]): boolean {
  for (let period = 1; period <= MAX_LOOP_PERIOD; period++) {
    const span = Math.max(period * MIN_LOOP_TURNS, MIN_LOOP_TOKENS);
    if (span > ids.length) return false;
    if (ids.slice(-span).every((id, i, recent) => i < period || id === recent[i - period])) return true;
  }
  return false;
}

/** A character may span tokens, and decodes to a replacement character until the last of them. */
export function withoutPartialCharacter(text: string): string {
  return text.replace(/\uFFFD+$/, '');
}
