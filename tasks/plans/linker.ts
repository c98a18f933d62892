import { quote } from '../wording.js';
import { PlanBuilder } from './builder.js';
import type { EdgeBasis, ParsedPlan } from './draft.js';
import { References } from './references.js';
import type { PlanItem } from './work-plan.js';

export type Direction = 'needs' | 'blocks';

/** Gathers the edges between a plan's items, and remembers which of them the file stated. */
export class Linker {
  readonly references: References;
  /** The items that say what they need, even if that is nothing. */
  readonly declared = new Set<string>();
  private readonly builder = new PlanBuilder();
  private hasStated = false;
  private hasAssumed = false;

  constructor(
    readonly items: PlanItem[],
    readonly warnings: string[],
    numbers?: ReadonlyMap<string, string>,
  ) {
    this.references = new References(items, numbers);
    for (const { id, title } of items) this.builder.node(id, title);
  }

  get statesAny(): boolean {
    return this.hasStated || this.declared.size > 0;
  }

  get edges(): readonly [string, string][] {
    return this.builder.edges;
  }

  state(from: readonly string[], to: readonly string[]): void {
    this.hasStated ||= from.length > 0 && to.length > 0;
    this.builder.link(from, to);
  }

  assume(from: readonly string[], to: readonly string[]): void {
    const before = this.edges.length;
    this.builder.link(from, to);
    this.hasAssumed ||= this.edges.length > before;
  }

  /** What is named on both sides, as when a subtask names its own group, does not wait for itself. */
  relate(owners: readonly string[], direction: Direction, named: readonly string[]): void {
    const own = new Set(owners.length + named.length > 2 ? owners : []);
    const others = named.filter((id) => !own.has(id));
    if (direction === 'needs') this.state(others, owners);
    else this.state(owners, others);
  }

  /** The value of a label, a column or a key. Each part that names no item gets a warning. */
  declare(owners: readonly string[], direction: Direction, value: string, place: string): void {
    const { ids, unknown } = this.references.resolve(value);
    this.relate(owners, direction, ids);
    if (direction === 'needs' && (ids.length > 0 || unknown.length === 0))
      for (const id of owners) this.declared.add(id);
    for (const name of unknown)
      this.warnings.push(`${place}: the dependency ${quote(name)} names no one item, and was left out.`);
  }

  notUnderstood(place: string, text: string): void {
    this.warnings.push(`${place}: ${quote(text)} looks like a dependency, but was not understood.`);
  }

  chain(items: readonly PlanItem[] = this.items): void {
    for (let at = 1; at < items.length; at++) this.assume([items[at - 1]!.id], [items[at]!.id]);
  }

  finish(format: string, context: string): ParsedPlan {
    const stated: EdgeBasis = this.hasAssumed ? 'mixed' : 'stated';
    const basis = this.statesAny ? stated : this.hasAssumed ? 'assumed' : 'none';
    return { ...this.builder.build(), format, basis, items: this.items, context, warnings: this.warnings };
  }
}
