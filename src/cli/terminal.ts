import { styleText } from 'node:util';
import Table from 'cli-table3';
import { Presets, SingleBar } from 'cli-progress';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export interface Progress {
  update(done: number, total: number): void;
  stop(): void;
}

/** Colour only on a terminal that wants it. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text) : text;
}

/** Stored values, questions and names are other people's text, and must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, (character) =>
    character === '\t' ? ' ' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function formatTable(
  head: readonly string[],
  rows: readonly (readonly string[])[],
  alignments: readonly ('left' | 'right')[] = [],
): string {
  const table = new Table({
    head: head.map((name) => paint('bold', printable(name))),
    colAligns: [...alignments],
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows.map((row) => row.map(printable)));
  return table.toString();
}

/** A bar on stderr. Without a terminal it is one line, which says what the wait is for. */
export function showProgress(label: string): Progress {
  if (!process.stderr.isTTY) {
    console.error(`${label}...`);
    return { update() {}, stop() {} };
  }
  const format = `${label} {bar} {percentage}%, {eta_formatted} left`;
  const bar = new SingleBar(
    { format, barsize: 24, clearOnComplete: true, linewrap: true, gracefulExit: false },
    Presets.shades_classic,
  );
  bar.start(1, 0);
  return {
    update(done, total) {
      bar.setTotal(total);
      bar.update(done);
    },
    stop: () => bar.stop(),
  };
}

/** An error as psql lays one out, without a stack trace. */
export function formatError(
  label: string,
  { message, detail, hint }: { message: string; detail?: string; hint?: string },
): string {
  const lines = [`${label} ${printable(message)}`];
  if (detail) lines.push(`DETAIL: ${printable(detail)}`);
  if (hint) lines.push(`HINT: ${printable(hint)}`);
  return lines.join('\n');
}

/** Such as "1 row" and "2 rows". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Shows progress through `total` steps while `run` takes them. */
export async function withProgress<Result>(
  label: string,
  total: number,
  run: (advance: () => void) => Promise<Result>,
): Promise<Result> {
  const progress = showProgress(label);
  let done = 0;
  try {
    return await run(() => progress.update(++done, total));
  } finally {
    progress.stop();
  }
}
