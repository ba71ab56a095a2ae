import { parse } from 'csv-parse/sync';
import { readText } from './read-text.js';

/** A line of JSONL or a row of CSV. Its fields are in the file's order, under lower-case names that may repeat. */
export interface FileRecord {
  readonly line: number;
  readonly fields: readonly (readonly [name: string, value: unknown])[];
}

interface CsvRow {
  readonly record: string[];
  readonly info: { readonly lines: number };
}

const DELIMITERS = [',', ';', '\t', '|'];

/** Reads JSONL, or else CSV whose header is the first row with the column `key`. */
export function readRecords(file: string, key: string): FileRecord[] {
  const text = readText(file);
  const isJson = /\.(jsonl?|ndjson)(\.gz)?$/i.test(file) || text.trimStart().startsWith('{');
  return isJson ? jsonRecords(text, file) : csvRecords(text, file, key);
}

function fieldName(name: string): string {
  return name.trim().toLowerCase();
}

function jsonRecords(text: string, file: string): FileRecord[] {
  return text.split(/\r\n?|\n/).flatMap((source, index) => {
    if (source.trim() === '') return [];
    const line = index + 1;
    try {
      const value: unknown = JSON.parse(source);
      if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Error('found another value');
      return { line, fields: Object.entries(value).map(([name, field]) => [fieldName(name), field] as const) };
    } catch (cause) {
      throw new Error(`${file}:${line}: expected one JSON object a line: ${(cause as Error).message}`, { cause });
    }
  });
}

function csvRecords(text: string, file: string, key: string): FileRecord[] {
  const { names, delimiter, line: headerLine } = findHeader(text, file, key);
  return parseCsv(text, file, delimiter)
    .filter(({ info }) => info.lines > headerLine)
    .map(({ record, info: { lines: line } }) => {
      if (record.slice(names.length).some((value) => value.trim() !== '')) {
        throw new Error(
          `${file}:${line}: more values than the header has columns; quote a value that holds "${delimiter}"`,
        );
      }
      return { line, fields: names.map((name, index) => [name, record[index]] as const) };
    });
}

/** Spreadsheets choose the delimiter by the user's language, and people put titles above the header. */
function findHeader(text: string, file: string, key: string) {
  for (const [index, source] of text.split(/\r\n?|\n/).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = source.split(delimiter).map((name) => fieldName(name.replaceAll('"', '')));
      if (names.includes(key)) return { names, delimiter, line: index + 1 };
    }
  }
  throw new Error(`${file}: expected JSONL, or CSV with a column named "${key}"`);
}

function parseCsv(text: string, file: string, delimiter: string): CsvRow[] {
  try {
    // With one kind of line end, the parser's line numbers are the editor's.
    return parse(text.replace(/\r\n?/g, '\n'), {
      delimiter,
      info: true,
      ltrim: delimiter !== '\t',
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
    }) as unknown as CsvRow[];
  } catch (cause) {
    throw new Error(`${file}: ${(cause as Error).message}`, { cause });
  }
}
