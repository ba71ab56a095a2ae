const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

/** The most that statement_timeout and Node's timers take. */
const MAX_MS = 2 ** 31 - 1;

/** Reads `500ms`, `30s`, `2min` or `1h` as milliseconds. A bare number is an error, as its unit would be a guess. */
export function parseDuration(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(ms|s|min|m|h)$/.exec(text.toLowerCase()) ?? [];
  const unitMs = UNIT_MS[unit];
  if (unitMs === undefined) throw new Error('expected a duration with its unit, such as 500ms, 30s or 2min');
  const ms = Math.round(Number(amount) * unitMs);
  if (ms < 1 || ms > MAX_MS) throw new Error('a duration must be between 1ms and 596h');
  return ms;
}
