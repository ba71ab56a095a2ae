import type { Row } from '../db/session.js';

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
const TIMESTAMP = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d(?:\.\d+)?)(?:[+-]\d\d(?::\d\d){0,2})?$/;
const SIGNIFICANT_DIGITS = 6;

type Column = readonly string[];

/** Whether two results hold the same rows, duplicates included, in any order of rows and of columns. */
export function sameRows(left: readonly Row[], right: readonly Row[]): boolean {
  if (left.length !== right.length || left[0]?.length !== right[0]?.length) return false;
  const noColumns = left.map(() => '');
  return canPair(columnsOf(left), columnsOf(right), noColumns, noColumns);
}

/** Tries each column of the right as the partner of the left's next, while the rows paired so far agree. */
function canPair(left: Column[], right: Column[], leftRows: Column, rightRows: Column): boolean {
  const [next, ...rest] = left;
  if (!next) return true;
  const wanted = appendColumn(leftRows, next);
  const wantedBag = asBag(wanted);
  // Of identical columns one is enough to try, which keeps a row of NULLs from costing a factorial.
  const distinct = new Map(right.map((column) => [column.join(), column]));
  return [...distinct.values()].some((partner) => {
    const found = appendColumn(rightRows, partner);
    const others = right.filter((column) => column !== partner);
    return asBag(found) === wantedBag && canPair(rest, others, wanted, found);
  });
}

function appendColumn(rows: Column, column: Column): Column {
  return rows.map((row, index) => `${row},${column[index]}`);
}

function asBag(rows: Column): string {
  return rows.toSorted().join('\n');
}

function columnsOf(rows: readonly Row[]): Column[] {
  return (rows[0] ?? []).map((_, index) => rows.map((row) => JSON.stringify(comparable(row[index] ?? null))));
}

/** One spelling for values that differ only by type: 2 and 2.00, or a date and its midnight. */
function comparable(value: string | null): string | null {
  if (value === null) return null;
  if (NUMBER.test(value)) return roundedNumber(value);
  const [, date, time] = TIMESTAMP.exec(value) ?? [];
  if (date === undefined) return value;
  return time === '00:00:00' ? date : `${date} ${time}`;
}

/** Floating-point sums differ in their last digits, but whole units always count: ids are numbers too. */
function roundedNumber(text: string): string {
  const number = Number(text);
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) return text.replace(/\.0+$/, '');
  const isLarge = Math.abs(number) >= 10 ** SIGNIFICANT_DIGITS;
  return String(isLarge ? Math.round(number) : Number(number.toPrecision(SIGNIFICANT_DIGITS)));
}
