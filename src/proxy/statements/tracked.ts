/** Postgres tells statement and portal names apart by their first 63 bytes. */
function keyOf(name: string): string {
  return Buffer.from(name).toString('latin1', 0, 63);
}

interface Change<Value> {
  /** Undefined for every name. */
  readonly key: string | undefined;
  readonly value: Value | undefined;
}

/**
 * Mirrors some of the server's prepared statements or portals. A change is visible at once, for the rest of its
 * batch, and is taken back if the server fails or skips the message that made it.
 */
export class Tracked<Value> {
  private readonly confirmed = new Map<string, Value>();
  private readonly pending = new Set<Change<Value>>();

  constructor(private readonly onRemove: (value: Value) => void = () => {}) {}

  get isEmpty(): boolean {
    return this.confirmed.size === 0 && this.pending.size === 0;
  }

  /** Changes that the server has not answered yet. */
  get backlog(): number {
    return this.pending.size;
  }

  /** Whether the name may be tracked, however the pending changes turn out. */
  mayHave(name: string): boolean {
    const key = keyOf(name);
    return this.confirmed.has(key) || [...this.pending].some((change) => change.key === key && change.value);
  }

  get(name: string): Value | undefined {
    const key = keyOf(name);
    const change = [...this.pending].findLast((pending) => (pending.key ?? key) === key);
    return change ? change.value : this.confirmed.get(key);
  }

  /** Sets a name, removes it, or with no name removes all. Call the result when the server has answered. */
  stage(name: string | undefined, value?: Value): (succeeded: boolean) => void {
    const change = { key: name === undefined ? undefined : keyOf(name), value };
    this.pending.add(change);
    return (succeeded) => {
      this.pending.delete(change);
      if (succeeded) this.apply(change);
    };
  }

  removeWhere(isGone: (value: Value) => boolean): void {
    for (const [key, value] of this.confirmed) if (isGone(value)) this.apply({ key, value: undefined });
  }

  private apply({ key, value }: Change<Value>): void {
    if (key === undefined) return this.removeWhere(() => true);
    const old = this.confirmed.get(key);
    if (value) this.confirmed.set(key, value);
    else this.confirmed.delete(key);
    if (old) this.onRemove(old);
  }
}
