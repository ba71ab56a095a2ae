import type { Key, Outline, Table } from './outline.js';

/** A foreign key, walked in one direction. */
export interface Step {
  readonly from: Table;
  readonly to: Table;
  readonly fromColumns: readonly string[];
  readonly toColumns: readonly string[];
  /** From a row to the row it refers to, so the step multiplies nothing. */
  readonly toParent: boolean;
  readonly key: Key;
}

export interface Route {
  readonly steps: readonly Step[];
  /** Another route is just as short, and nothing says which is meant. */
  readonly hasRival: boolean;
}

const MAX_STEPS = 4;
/** Two tables that merely share a parent, such as a tenant, are less related than two with a link table. */
const SHARED_PARENT_COST = 1.5;

/** The outline's keys, as ways from table to table. */
export class JoinGraph {
  private readonly steps = new Map<Table, Step[]>();

  /** `discount`, under 1, favours a key that the question names. */
  constructor(
    outline: Outline,
    private readonly discount: (step: Step) => number = () => 0,
  ) {
    const tables = new Map(outline.map((table) => [table.name, table]));
    for (const table of outline) this.steps.set(table, []);
    for (const child of outline) {
      for (const key of child.keys) {
        const parent = tables.get(key.to);
        if (!parent) continue;
        const { columns, toColumns } = key;
        this.stepsFrom(child).push({ from: child, to: parent, fromColumns: columns, toColumns, toParent: true, key });
        this.stepsFrom(parent).push({
          from: parent,
          to: child,
          fromColumns: toColumns,
          toColumns: columns,
          toParent: false,
          key,
        });
      }
    }
  }

  stepsFrom(table: Table): Step[] {
    return this.steps.get(table) ?? [];
  }

  /** The shortest way from any of `joined` to a table that `isGoal` accepts. */
  route(joined: readonly Table[], isGoal: (table: Table) => boolean): Route | undefined {
    const cheapest = new Map(joined.map((table) => [table, 0]));
    let open = joined.map((end) => ({ end, steps: [] as Step[], cost: 0 }));
    const arrivals: typeof open = [];
    for (let depth = 0; depth < MAX_STEPS; depth++) {
      const next = new Map<Table, typeof open>();
      for (const path of open) {
        for (const step of this.stepsFrom(path.end)) {
          const sharesParent = path.steps.at(-1)?.toParent && !step.toParent;
          const cost = path.cost + 1 + (sharesParent ? SHARED_PARENT_COST : 0) - this.discount(step);
          if (cost > (cheapest.get(step.to) ?? Infinity)) continue;
          cheapest.set(step.to, cost);
          // Two paths to a table are enough to tell that there is a rival.
          const equal = next.get(step.to)?.find((other) => other.cost === cost);
          next.set(step.to, [...(equal ? [equal] : []), { end: step.to, steps: [...path.steps, step], cost }]);
        }
      }
      const reached = [...next.values()].flat();
      arrivals.push(...reached.filter(({ end }) => isGoal(end)));
      open = reached.filter(({ end }) => !isGoal(end));
    }
    const [best, ...others] = arrivals.sort((a, b) => a.cost - b.cost);
    return (
      best && { steps: best.steps, hasRival: others.some(({ end, cost }) => end === best.end && cost === best.cost) }
    );
  }
}
