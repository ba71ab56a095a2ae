import { LRUCache } from 'lru-cache';
import type { Column } from '../catalog/relation.js';
import { CATALOG_SETTINGS } from '../catalog/catalog-sql.js';
import { mapInSlices } from '../catalog/slices.js';
import { PgError, SessionAborted } from '../db/pg-error.js';
import type { Row, Session } from '../db/session.js';
import { guardSelect } from '../guard/select.js';
import type { Access, VisibleRelation } from '../policy/access.js';
import type { Outline, Table } from '../prompt/outline.js';
import { parseSelect } from '../sql/parse.js';
import { quoteName } from '../sql/print.js';
import { declaredValues, matchKey, phrasesOf, spellingsOf, ValueIndex, type StoredValue } from './value-index.js';

/** What is known of one relation's text values. */
export interface Sample {
  readonly index: ValueIndex;
  /** How many rows were read, if that was all of them. */
  readonly wholeRows?: number;
  readonly dataVersion: string | null;
  readonly takenAt: number;
}

const SHARED_SAMPLE_ROWS = 5000;
/** A sample that depends on the session is taken for every question. */
const PRIVATE_SAMPLE_ROWS = 1000;
const MAX_VALUE_LENGTH = 60;
const LOOK_UP_TIMEOUT_MS = 500;
/** A sample only suggests values, and `spelling` checks the others, so on a busy database an old one does no harm. */
const SAMPLE_LIFE_MS = 60_000;
const MAX_SHARED_VALUES = 250_000;

const STATISTICS_LIFE_MS = 600_000;
const MAX_LISTED_VALUES = 30_000;
const MAX_HOLDERS = 4;

// Ordered so that the limit cuts each column's rarest values, and no column altogether.
const LISTED_VALUES = `
  SELECT wanted.at, attname, listed.value
  FROM jsonb_to_recordset($1::jsonb)
    AS wanted (at int4, schemaname name, tablename name, attname name)
  JOIN pg_catalog.pg_stats USING (schemaname, tablename, attname),
  unnest(array_cat(
    most_common_vals::text::text[], histogram_bounds::text::text[]
  )) WITH ORDINALITY AS listed (value, rank)
  WHERE length(listed.value) <= ${MAX_VALUE_LENGTH}
  ORDER BY listed.rank, 1, 2 LIMIT ${MAX_LISTED_VALUES}`;

const holdersByOutline = new WeakMap<Outline, { byKey: Map<string, Table[]>; takenAt: number }>();

/** By the relation's object, which belongs to one trimmed schema. */
const sharedSamples = new LRUCache<VisibleRelation, Sample>({
  maxSize: MAX_SHARED_VALUES,
  sizeCalculation: ({ index }) => index.values.length + 100,
});

const textColumns = ({ columns }: VisibleRelation) => columns.filter(({ family }) => family === 'text');
const nameOf = ({ schema, name }: VisibleRelation) => quoteName(schema, name);
const arrayLiteral = (texts: string[]) => `{${texts.map((text) => `"${text.replace(/["\\]/g, '\\$&')}"`).join()}}`;

/** Reads stored values as the role, through the guard, with bounded work however large the table. */
export class StoredValues {
  private readonly samples = new Map<VisibleRelation, Sample>();

  constructor(
    private readonly session: Session,
    private readonly access: Access,
  ) {}

  async sample(relation: VisibleRelation): Promise<Sample> {
    const { dataVersion } = this.access;
    const isShared = relation.sameForEverySession && dataVersion !== null;
    const shared = isShared ? sharedSamples.get(relation) : undefined;
    if (shared && (shared.dataVersion === dataVersion || Date.now() - shared.takenAt < SAMPLE_LIFE_MS)) return shared;

    const sample =
      this.samples.get(relation) ??
      (await this.takeSample(relation, isShared ? SHARED_SAMPLE_ROWS : PRIVATE_SAMPLE_ROWS));
    this.samples.set(relation, sample);
    if (isShared) sharedSamples.set(relation, sample);
    return sample;
  }

  /** The sample, and for a table larger than that, what its indexes hold of the question's words. */
  async indexesFor(relation: VisibleRelation, question: string): Promise<ValueIndex[]> {
    const { index, wholeRows } = await this.sample(relation);
    const indexed = textColumns(relation).filter(({ indexed, name }) => indexed && !relation.maskedColumns.has(name));
    if (wholeRows !== undefined || indexed.length === 0) return [index];
    const selects = indexed.map(({ name }, at) => {
      const match = `SELECT FROM ${nameOf(relation)} t WHERE t.${quoteName(name)} = asked.spelling LIMIT 1`;
      return `SELECT ${at}, asked.spelling FROM unnest($1::text[]) asked (spelling), LATERAL (${match}) found`;
    });
    const rows = await this.guardedQuery(selects.join(' UNION ALL '), [arrayLiteral(spellingsOf(question))]);
    const found = (rows ?? []).map(([at, value]) => ({ column: indexed[Number(at)]!.name, value: value! }));
    return [index, new ValueIndex(found)];
  }

  /** The tables whose statistics list a value that the question mentions, for a schema too large to sample. */
  async likelyHolders(outline: Outline<VisibleRelation>, question: string): Promise<Table[]> {
    let holders = holdersByOutline.get(outline);
    if (!holders || Date.now() - holders.takenAt > STATISTICS_LIFE_MS) {
      const tables = outline.filter(({ relation }) => relation.statisticsAreVisible);
      const rows = await this.listedValues(tables.map(({ relation }) => relation));
      const byKey = new Map<string, Table[]>();
      await mapInSlices(rows, ({ at, value }) => {
        const key = matchKey(value);
        if (!byKey.get(key)?.push(tables[at]!)) byKey.set(key, [tables[at]!]);
      });
      holders = { byKey, takenAt: Date.now() };
      if (this.access.dataVersion !== null) holdersByOutline.set(outline, holders);
    }
    const { byKey } = holders;
    return phrasesOf(question).flatMap(({ key }) => byKey.get(key)?.slice(0, MAX_HOLDERS) ?? []);
  }

  /** How a column spells a value, whatever its case. Null if it is not stored, undefined if that took too long to tell. */
  async spelling(relation: VisibleRelation, { name }: Column, value: string): Promise<string | null | undefined> {
    const column = quoteName(name);
    for (const test of [`${column} = $1`, `lower(${column}::text) = lower($1)`]) {
      const rows = await this.guardedQuery(`SELECT ${column}::text FROM ${nameOf(relation)} WHERE ${test} LIMIT 1`, [
        value,
      ]);
      if (rows?.length !== 0) return rows?.[0]?.[0];
    }
    return null;
  }

  private async takeSample(relation: VisibleRelation, maxRows: number): Promise<Sample> {
    const columns = textColumns(relation);
    const starts = columns.map(({ name }, at) => `left(${quoteName(name)}::text, ${MAX_VALUE_LENGTH + 1}) AS c${at}`);
    const lists = columns.map(
      (_, at) => `jsonb_agg(DISTINCT c${at}) FILTER (WHERE length(c${at}) <= ${MAX_VALUE_LENGTH})`,
    );
    const sql = `SELECT count(*), ${lists.join()} FROM (SELECT ${starts.join()} FROM ${nameOf(relation)} LIMIT ${maxRows}) head`;
    // Reading a foreign table calls another server, which a question that does not use it should never do.
    const isReadable = columns.length > 0 && relation.kind !== 'foreign table';
    const [count, ...found] = (isReadable && (await this.guardedQuery(sql))?.[0]) || [];
    const sampled = found.flatMap((list, at) =>
      (JSON.parse(list ?? '[]') as string[]).map((value) => ({ column: columns[at]!.name, value })),
    );
    const wholeRows = Number(count) < maxRows ? Number(count) : undefined;
    const common = wholeRows === undefined && isReadable ? await this.listedValues([relation]) : [];
    const index = new ValueIndex([...relation.columns.flatMap(declaredValues), ...sampled, ...common]);
    return { index, wholeRows, dataVersion: this.access.dataVersion, takenAt: Date.now() };
  }

  /** What the planner's statistics list of the text columns. `at` is the relation's position. */
  private async listedValues(relations: readonly VisibleRelation[]): Promise<(StoredValue & { at: number })[]> {
    const wanted = relations.flatMap((relation, at) =>
      textColumns(relation)
        .filter(({ name }) => relation.statisticsAreVisible && !relation.maskedColumns.has(name))
        .map(({ name }) => ({ at, schemaname: relation.schema, tablename: relation.name, attname: name })),
    );
    const rows =
      wanted.length > 0
        ? await this.attempt(LISTED_VALUES, [JSON.stringify(wanted)], { search_path: CATALOG_SETTINGS.search_path })
        : [];
    return (rows ?? []).map(([at, column, value]) => ({ at: Number(at), column: column!, value: value! }));
  }

  private guardedQuery(sql: string, parameters: string[] = []): Promise<Row[] | undefined> {
    return this.attempt(guardSelect(parseSelect(sql), this.access, { parameters: parameters.length }).sql, parameters);
  }

  /** A slow or broken view must not stop questions about the rest of the schema. */
  private async attempt(sql: string, parameters: string[], settings = {}): Promise<Row[] | undefined> {
    try {
      return await this.session.query(sql, {
        parameters,
        timeoutMs: LOOK_UP_TIMEOUT_MS,
        settings: { jit: 'off', ...settings },
      });
    } catch (error) {
      if (error instanceof PgError && !(error instanceof SessionAborted)) return undefined;
      throw error;
    }
  }
}
