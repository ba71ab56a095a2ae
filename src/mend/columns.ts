import { fieldOf, type Outline, type Table } from '../prompt/outline.js';
import { stemsOf } from '../prompt/words.js';
import type { NodeOf } from '../sql/tree.js';
import { Unmendable, type Doubt } from './doubt.js';
import type { FromBuilder } from './from-clause.js';
import {
  bindingOf,
  meansOutputColumn,
  ownNodes,
  ownReferences,
  qualifiedName,
  rename,
  sourceNamed,
  type Scope,
  type Source,
} from './scopes.js';

type Reference = NodeOf<'ColumnRef'>;

const spelling = (name: string) => stemsOf(name).join('');

/** The table of that name, or the only one whose name differs just in plurals and underscores. */
export function tableCalled(outline: Outline, name: string): Table | undefined {
  const exact = outline.find((table) => table.name === name);
  if (exact) return exact;
  const [near, rival] = outline.filter((table) => spelling(table.name) === spelling(name));
  return rival ? undefined : near;
}

/** The table's own name for a column that the model misspelt, or wrote with or without the table's name in front. */
function respelling(table: Table | undefined, name: string): string | undefined {
  if (!table) return undefined;
  const wanted = spelling(name);
  const prefix = spelling(table.name);
  return table.fields.find((field) => {
    const own = spelling(field.name);
    return own === wanted || prefix + own === wanted || own === prefix + wanted;
  })?.name;
}

function hasOpaqueSource(scope: Scope | undefined): boolean {
  return scope !== undefined && (scope.sources.some(({ table }) => !table) || hasOpaqueSource(scope.outer));
}

/** Gives each column of one SELECT to a table that has it, and joins that table in if it is missing. */
export class ColumnMender {
  readonly doubts: Doubt[] = [];

  /** `from` is absent where the FROM clause has to stay as it was written. */
  constructor(
    private readonly scope: Scope,
    private readonly outline: Outline,
    private readonly from?: FromBuilder,
  ) {}

  mend(): void {
    // A qualified name may bring in the table that a bare one belongs to.
    const isBare = (ref: Reference) => Number(!qualifiedName(ref).qualifier);
    for (const ref of ownReferences(this.scope).sort((a, b) => isBare(a) - isBare(b))) this.mendReference(ref);
  }

  private mendReference(ref: Reference): void {
    const { qualifier, name } = qualifiedName(ref);
    if (meansOutputColumn(this.scope, ref) || (name === '*' && !qualifier)) return;
    const binding = bindingOf(this.scope, ref);
    if (binding) return rename(ref, binding.source.alias, name);

    const written = qualifier ? sourceNamed(this.scope, qualifier) : undefined;
    if (written && (!written.table || name === '*')) return;
    if (!qualifier && (hasOpaqueSource(this.scope) || this.isOutputName(name))) return;

    const meant = written?.table ?? (qualifier ? tableCalled(this.outline, qualifier) : undefined);
    const respelt = name === '*' ? name : (fieldOf(meant, name)?.name ?? respelling(meant, name));
    if (meant && respelt)
      return rename(ref, (written ?? this.sourceFor((t) => t === meant, meant.name)).alias, respelt);
    this.findOwner(ref, name);
  }

  private findOwner(ref: Reference, name: string): void {
    const owns = (table: Table | undefined) => fieldOf(table, name) !== undefined;
    const near = this.scope.sources.find(({ table }) => respelling(table, name));
    if (near) return rename(ref, near.alias, fieldOf(near.table, name)?.name ?? respelling(near.table, name)!);
    if (!this.outline.some(owns)) throw new Unmendable(`there is no column "${name}"`);
    const owner = this.sourceFor(owns, name);
    this.doubts.push({ factor: 0.9, reason: `The model looked for "${name}" in the wrong table.` });
    rename(ref, owner.alias, name);
  }

  private sourceFor(isGoal: (table: Table) => boolean, what: string): Source {
    const source = this.scope.sources.find(({ table }) => table && isGoal(table)) ?? this.from?.reach(isGoal, what);
    if (!source) throw new Unmendable(`"${what}" is not among the tables that the query reads`);
    return source;
  }

  private isOutputName(name: string): boolean {
    return ownNodes(this.scope.select.targetList, 'ResTarget').some(({ ResTarget: target }) => target.name === name);
  }
}
