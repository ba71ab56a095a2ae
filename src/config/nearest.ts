import { closest, distance } from 'fastest-levenshtein';

/** The known name that a mistyped one most likely stands for, if any is close. */
function nearestName(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const folded = known.map((candidate) => candidate.toLowerCase());
  const best = closest(name.toLowerCase(), folded);
  const isClose = distance(name.toLowerCase(), best) <= Math.max(2, name.length / 3);
  return isClose ? known[folded.indexOf(best)] : undefined;
}

/** The end of a message about a mistyped name: a suggestion, or nothing. */
export function didYouMean(name: string, known: readonly string[]): string {
  const nearest = nearestName(name, known);
  return nearest === undefined ? '' : `; did you mean "${nearest}"?`;
}
