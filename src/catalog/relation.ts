/** The family of a column's type, looking through domains. */
export type TypeFamily =
  | 'int'
  | 'numeric'
  | 'text'
  | 'enum'
  | 'bool'
  | 'date'
  | 'timestamp'
  | 'time'
  | 'interval'
  | 'uuid'
  | 'json'
  | 'array'
  | 'other';

export interface Column {
  readonly name: string;
  /** As format_type prints it. */
  readonly type: string;
  readonly family: TypeFamily;
  readonly notNull: boolean;
  /** Leads a whole-table btree index, so an equality look-up is cheap on a table of any size. */
  readonly indexed: boolean;
  readonly comment: string | null;
  /** An enum's labels. */
  readonly labels: readonly string[] | null;
}

export interface ForeignKey {
  readonly columns: readonly string[];
  /** The oid of the referenced relation. */
  readonly to: number;
  readonly toColumns: readonly string[];
}

export interface Relation {
  readonly oid: number;
  readonly schema: string;
  readonly name: string;
  readonly kind: 'table' | 'partitioned table' | 'view' | 'materialized view' | 'foreign table';
  /** The planner's estimate; negative when the table was never analysed. */
  readonly estimatedRows: number;
  /** Row-level security applies to this role. */
  readonly rowSecurity: boolean;
  readonly comment: string | null;
  readonly columns: readonly Column[];
  /** Empty when there is none, or when part of it is not visible. */
  readonly primaryKey: readonly string[];
  readonly uniqueKeys: readonly (readonly string[])[];
  readonly foreignKeys: readonly ForeignKey[];
}
