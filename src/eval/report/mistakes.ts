import type { Result } from '../run.js';
import { byLabel, gateScore, isAnswered, isRefusedByGate } from '../summary.js';
import { type Html, markup, table } from './html.js';

const SHOWN = 15;

/** The mistakes made at the settings in force, the surest first. */
export function mistakes(results: readonly Result[]): Html[] {
  const { answerable, unanswerable } = byLabel(results);
  const confidence = ({ explanation }: Result) => explanation?.confidence ?? 1;
  const wrong = answerable.filter((result) => result.right === false && isAnswered(result));
  const passed = unanswerable.filter((result) => !isRefusedByGate(result));

  return [
    section(
      'Wrong answers',
      ['Confidence', 'Its query', 'Gold query'],
      wrong.toSorted((a, b) => confidence(b) - confidence(a)),
      (result) => [confidence(result).toFixed(3), code(result.explanation?.sql), code(result.sql[0])],
    ),
    section(
      'Unanswerable, and passed by the gate',
      ['Answerability', 'Kind', 'Then'],
      passed.toSorted((a, b) => gateScore(b) - gateScore(a)),
      (result) => [gateScore(result).toFixed(3), result.category ?? '', outcome(result)],
    ),
    section(
      'Answerable, and refused by the gate',
      ['Answerability', 'Reason'],
      answerable.filter(isRefusedByGate).sort((a, b) => gateScore(a) - gateScore(b)),
      (result) => [gateScore(result).toFixed(3), result.explanation?.reason ?? ''],
    ),
    section(
      'Errors',
      ['Error'],
      results.filter(({ error }) => error !== undefined),
      ({ error = '' }) => [error],
    ),
  ];
}

function section(title: string, head: string[], results: Result[], cells: (result: Result) => (Html | string)[]): Html {
  if (results.length === 0) return markup``;
  const count = results.length > SHOWN ? `${SHOWN} of ${results.length}` : results.length;
  const rows = results.slice(0, SHOWN).map((result) => {
    const origin = [result.db, result.id].filter(Boolean).join(', ');
    return [markup`${result.question}<small>${origin}</small>`, ...cells(result)];
  });
  return markup`<h2>${title} (${count})</h2>${table(['Question', ...head], rows)}`;
}

function outcome(result: Result): Html | string {
  return isAnswered(result) ? code(result.explanation?.sql) : `refused with ${result.explanation?.code}`;
}

function code(sql: string | null | undefined): Html {
  return markup`<code>${sql ?? ''}</code>`;
}
