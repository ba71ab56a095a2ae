import type pg from 'pg';
import type { Catalog, CatalogEntry } from '../../catalog/catalog.js';
import type { Config, TableNotes } from '../../config/config.js';
import { didYouMean } from '../../config/nearest.js';
import { GuardError } from '../../guard/guard-error.js';
import { guardSelect } from '../../guard/select.js';
import { knownOutline } from '../../link/annotate.js';
import { define } from '../../link/glossary.js';
import type { Access } from '../../policy/access.js';
import { compileExpression } from '../../policy/expression.js';
import { COLUMN, matchName, NameError, type NameShape, qualifiedName, TABLE } from '../../policy/pattern.js';
import { parseSelect } from '../../sql/parse.js';
import { type Report, typeCheck } from './report.js';

export interface Database {
  readonly client: pg.Client;
  readonly catalog: Catalog;
  /** All that the connected role is granted, with no rule applied. */
  readonly access: Access;
}

/** Checks `tables`, `glossary` and `verified`. ASK silently skips an entry that names something missing. */
export async function checkAskSettings(config: Config, database: Database, report: Report): Promise<void> {
  for (const [name, notes] of Object.entries(config.tables)) {
    await report.check(['tables', name], async () => {
      for (const { table } of match(name, TABLE, database)) await checkNotes(name, notes, table, database, report);
    });
  }
  const outline = await knownOutline(database.access, config);
  for (const [term, definition] of Object.entries(config.glossary)) {
    await report.check(['glossary', term], () => {
      if (define(term, definition, outline)) return;
      definition.match(/\w+\.\w+\.\w+/g)?.forEach((column) => match(column, COLUMN, database));
      throw new NameError('names a table or column that does not exist or is skipped');
    });
  }
  for (const [index, { sql }] of config.verified.entries()) {
    await report.check(['verified', index, 'sql'], () => checkQuery(sql, database));
  }
}

function match(name: string, shapes: readonly NameShape[], { catalog }: Database) {
  return matchName(name, shapes, [...catalog.entries.values()], (entry) => entry.columnNames);
}

async function checkNotes(name: string, notes: TableNotes, table: CatalogEntry, database: Database, report: Report) {
  const { filter, values, joins } = notes;
  if (filter) {
    await report.check(['tables', name, 'filter'], async () => {
      const sql = `SELECT FROM ${qualifiedName(table)} WHERE ${filter}`;
      const isReadable = database.access.schema.relations.some(({ oid }) => oid === table.oid);
      if (isReadable) await checkQuery(sql, database);
      else compileExpression(filter, table, database.catalog);
    });
  }
  for (const column of Object.keys(values)) {
    await report.check(['tables', name, 'values', column], () => match(`${name}.${column}`, COLUMN, database));
  }
  for (const [column, target] of Object.entries(joins)) {
    await report.check(['tables', name, 'joins', column], () => {
      match(`${name}.${column}`, COLUMN, database);
      match(target, COLUMN, database);
    });
  }
}

async function checkQuery(sql: string, { client, access }: Database): Promise<void> {
  try {
    await typeCheck(client, guardSelect(parseSelect(sql), access, { parameters: Infinity }).sql);
  } catch (error) {
    if (!(error instanceof GuardError) || (error.reason !== 'column' && error.reason !== 'relation')) throw error;
    const { relations } = access.schema;
    const named = error.reason === 'column' ? relations.flatMap(({ columns }) => columns) : relations;
    const known = named.map(({ name }) => name);
    const missing = /([^."]+)"? does not exist$/.exec(error.message)?.[1];
    throw new NameError(error.message, missing && didYouMean(missing, known));
  }
}
