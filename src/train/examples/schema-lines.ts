import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Relation, TypeFamily } from '../../catalog/relation.js';
import { subjectOf, type GoodQuestion, type Subject } from './subject.js';

interface LineTable {
  name: string;
  /** `fk` is `table.column`. */
  columns: { name: string; type: TypeFamily; pk?: boolean; fk?: string; values?: string[] }[];
}

function relationOf({ name, columns }: LineTable, oid: number, tables: LineTable[]): Relation {
  return {
    oid,
    schema: 'public',
    name,
    kind: 'table',
    estimatedRows: 0,
    rowSecurity: false,
    comment: null,
    columns: columns.map(({ name, type }) => ({
      name,
      type,
      family: type,
      notNull: false,
      indexed: false,
      comment: null,
      labels: null,
    })),
    primaryKey: columns.filter(({ pk }) => pk).map((column) => column.name),
    uniqueKeys: [],
    foreignKeys: columns.flatMap((column) => {
      const [table, toColumn] = column.fk?.split('.') ?? [];
      return toColumn
        ? [{ columns: [column.name], to: tables.findIndex((t) => t.name === table), toColumns: [toColumn] }]
        : [];
    }),
  };
}

/** Reads a gzipped file with a schema and its questions on each line. */
export function readSchemaLines(file: string): Subject[] {
  const lines = gunzipSync(readFileSync(file)).toString().trim().split('\n');
  return lines.map((line) => {
    const { tables, questions } = JSON.parse(line) as { tables: LineTable[]; questions: GoodQuestion[] };
    const valuesOf = ({ columns }: LineTable) =>
      columns.flatMap(({ name, values = [] }) => values.map((value) => ({ column: name, value })));
    const stored = new Map(tables.map((table, oid) => [oid, valuesOf(table)]));
    return subjectOf({ relations: tables.map(relationOf), stored, good: questions, bad: [] });
  });
}
