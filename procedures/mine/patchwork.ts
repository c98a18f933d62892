import type { Edges } from './edges.js';
import { editPatch, wholeFilesPatch } from './git-patch.js';
import { changedPaths, isText, type Code, type Entry } from './history.js';
import { fitsTwice, hunksOf, type Hunk, type UnitOrder } from './hunks.js';
import { BASE, Weave, type Applied } from './weave.js';

const CONTEXTS = [3, 12, 48];

/** A file from the time that a unit made, deleted or replaced it whole, with the line edits that followed. */
interface Era {
  founder: number;
  entry: Entry | undefined;
  weave: Weave | null;
  editors: number[];
}

interface Overlap {
  from: number;
  to: number;
  path: string;
}

/** Takes a run of states apart into one patch for each step, which can be combined in other orders. */
export class Patchwork {
  readonly overlaps: Overlap[] = [];
  private readonly eras = new Map<string, Era[]>();
  private readonly paths: string[][];

  /** The base, and then the code after each unit. */
  constructor(private readonly states: readonly Code[]) {
    this.paths = states.slice(1).map((after, unit) => changedPaths(states[unit]!, after));
    for (const [unit, paths] of this.paths.entries()) {
      for (const path of paths) {
        const others = new Set([...this.record(unit, path), ...this.inTheWayOf(unit, path)]);
        for (const from of others) if (from !== BASE && from !== unit) this.overlaps.push({ from, to: unit, path });
      }
    }
  }

  /** The code with these units' work. They must include all that they overlap. */
  codeWith(units: ReadonlySet<number>): Code {
    const code = new Map(this.states[0]);
    for (const [path, eras] of this.eras) {
      const { entry, weave } = eras.findLast(({ founder }) => founder === BASE || units.has(founder))!;
      if (!entry) code.delete(path);
      else code.set(path, weave ? { ...entry, content: weave.content((unit) => units.has(unit)) } : entry);
    }
    return code;
  }

  async patchOf(unit: number, edges: Edges): Promise<string> {
    const order = edges.orderAround(unit);
    const replaced: string[] = [];
    let edits = '';
    for (const path of this.paths[unit]!) {
      const era = this.eraEditedBy(unit, path);
      if (!era) replaced.push(path);
      else edits += editPatch(path, sureHunks(era, order, edges) ?? hunksOf(era.weave!, order, CONTEXTS.at(-1)!));
    }
    return edits + (await wholeFilesPatch(replaced, this.states[unit]!, this.states[unit + 1]!));
  }

  /** Pairs of units that must be ordered although they do not touch: the file repeats itself, and one could misplace the other. */
  confusions(unit: number, edges: Edges): Overlap[] {
    const order = edges.orderAround(unit);
    return this.paths[unit]!.flatMap((path) => {
      const era = this.eraEditedBy(unit, path);
      if (!era || sureHunks(era, order, edges)) return [];
      const others = era.editors.filter(order.isUnordered);
      return others.map((other) => ({ from: Math.min(unit, other), to: Math.max(unit, other), path }));
    });
  }

  private eraEditedBy(unit: number, path: string): Era | undefined {
    return this.eras.get(path)!.find(({ editors }) => editors.includes(unit));
  }

  /** Returns the units whose work the change builds on. */
  private record(unit: number, path: string): number[] {
    const [before, after] = [this.states[unit]!.get(path), this.states[unit + 1]!.get(path)];
    const eras = this.eras.get(path) ?? [{ founder: BASE, entry: before, weave: null, editors: [] }];
    this.eras.set(path, eras);
    const era = eras.at(-1)!;
    if (isText(before) && isText(after) && before.mode === after.mode) {
      era.editors.push(unit);
      return [era.founder, ...(era.weave ??= new Weave(before.content)).edit(unit, after.content)];
    }
    eras.push({ founder: unit, entry: after, weave: null, editors: [] });
    return [era.founder, ...era.editors];
  }

  /** A new file may take the place of a folder, or the other way round. */
  private inTheWayOf(unit: number, path: string): number[] {
    if (this.states[unit]!.has(path)) return [];
    return [...this.eras].flatMap(([other, eras]) =>
      other.startsWith(`${path}/`) || path.startsWith(`${other}/`) ? [eras.at(-1)!.founder] : [],
    );
  }
}

/** Hunks with as much context as it takes to fit in one place only; `null` if there is not that much. */
function sureHunks({ weave, editors }: Era, order: UnitOrder, edges: Edges): Hunk[] | null {
  const others = editors.filter(order.isUnordered);
  const contentWith = (applied: Applied): string => weave!.content((unit) => order.isAncestor(unit) || applied(unit));
  const company = others.length === 0 ? [] : [[], others, ...others.map((other) => [other])];
  const contents = company
    .map((units) => edges.withAncestors(units))
    .map((units) => contentWith((unit) => units.has(unit)));
  for (const context of CONTEXTS) {
    const hunks = hunksOf(weave!, order, context);
    if (!hunks.some((hunk) => contents.some((content) => fitsTwice(hunk, content)))) return hunks;
  }
  return null;
}
