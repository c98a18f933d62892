import type { Edges } from './edges.js';
import { editPatch, wholeFilesPatch } from './git-patch.js';
import { changedPaths, isText, type Code, type CodeFile } from './code.js';
import { fitsTwice, hunksOf, type Hunk, type UnitOrder } from './hunks.js';
import { BASE, LineHistory, type Applied } from './line-history.js';

/** The numbers of context lines to try. */
const CONTEXTS = [3, 12, 48];

/** A file as one unit created, deleted or replaced it, with the line edits that followed. */
interface FileVersion {
  createdBy: number;
  entry: CodeFile | undefined;
  lineHistory: LineHistory | null;
  editors: number[];
}

interface Overlap {
  from: number;
  to: number;
  path: string;
}

/** Splits a series of states of the code into one patch for each unit. The patches can be applied in other orders. */
export class UnitPatches {
  readonly overlaps: Overlap[] = [];
  private readonly versions = new Map<string, FileVersion[]>();
  private readonly paths: string[][];

  /** `states` holds the base, and then the code after each unit. */
  constructor(private readonly states: readonly Code[]) {
    this.paths = states.slice(1).map((after, unit) => changedPaths(states[unit]!, after));
    for (const [unit, paths] of this.paths.entries()) {
      for (const path of paths) {
        const others = new Set([...this.record(unit, path), ...this.pathConflicts(unit, path)]);
        for (const from of others) if (from !== BASE && from !== unit) this.overlaps.push({ from, to: unit, path });
      }
    }
  }

  /** The code with these units' work. Unless they include all that they overlap, it may be a mixture that no one wrote. */
  codeWith(units: ReadonlySet<number>): Code {
    const code = new Map(this.states[0]);
    for (const [path, versions] of this.versions) {
      const { entry, lineHistory } = versions.findLast(({ createdBy }) => createdBy === BASE || units.has(createdBy))!;
      if (!entry) code.delete(path);
      else code.set(path, lineHistory ? { ...entry, content: lineHistory.content((unit) => units.has(unit)) } : entry);
    }
    return code;
  }

  async patchOf(unit: number, edges: Edges): Promise<string> {
    const order = edges.orderAround(unit);
    const replaced: string[] = [];
    let edits = '';
    for (const path of this.paths[unit]!) {
      const version = this.versionEditedBy(unit, path);
      if (!version) replaced.push(path);
      else
        edits += editPatch(
          path,
          unambiguousHunks(version, order, edges) ?? hunksOf(version.lineHistory!, order, CONTEXTS.at(-1)!),
        );
    }
    return edits + (await wholeFilesPatch(replaced, this.states[unit]!, this.states[unit + 1]!));
  }

  /** Pairs of units that do not overlap, but need an order: the file repeats itself, so git could misplace a hunk. */
  ambiguities(unit: number, edges: Edges): Overlap[] {
    const order = edges.orderAround(unit);
    return this.paths[unit]!.flatMap((path) => {
      const version = this.versionEditedBy(unit, path);
      if (!version || unambiguousHunks(version, order, edges)) return [];
      const others = version.editors.filter(order.isUnordered);
      return others.map((other) => ({ from: Math.min(unit, other), to: Math.max(unit, other), path }));
    });
  }

  private versionEditedBy(unit: number, path: string): FileVersion | undefined {
    return this.versions.get(path)!.find(({ editors }) => editors.includes(unit));
  }

  /** Returns the units whose work the change builds on. */
  private record(unit: number, path: string): number[] {
    const [before, after] = [this.states[unit]!.get(path), this.states[unit + 1]!.get(path)];
    const versions = this.versions.get(path) ?? [{ createdBy: BASE, entry: before, lineHistory: null, editors: [] }];
    this.versions.set(path, versions);
    const version = versions.at(-1)!;
    if (isText(before) && isText(after) && before.mode === after.mode) {
      version.editors.push(unit);
      return [
        version.createdBy,
        ...(version.lineHistory ??= new LineHistory(before.content)).edit(unit, after.content),
      ];
    }
    versions.push({ createdBy: unit, entry: after, lineHistory: null, editors: [] });
    return [version.createdBy, ...version.editors];
  }

  /** A new file may take the place of a folder, or the other way round. */
  private pathConflicts(unit: number, path: string): number[] {
    if (this.states[unit]!.has(path)) return [];
    return [...this.versions].flatMap(([other, versions]) =>
      other.startsWith(`${path}/`) || path.startsWith(`${other}/`) ? [versions.at(-1)!.createdBy] : [],
    );
  }
}

/** Hunks with as much context as it takes to fit in one place only; `null` if there is not that much. */
function unambiguousHunks({ lineHistory, editors }: FileVersion, order: UnitOrder, edges: Edges): Hunk[] | null {
  const others = editors.filter(order.isUnordered);
  const contentWith = (applied: Applied): string =>
    lineHistory!.content((unit) => order.isAncestor(unit) || applied(unit));
  const combinations = others.length === 0 ? [] : [[], others, ...others.map((other) => [other])];
  const contents = combinations
    .map((units) => edges.withAncestors(units))
    .map((units) => contentWith((unit) => units.has(unit)));
  for (const context of CONTEXTS) {
    const hunks = hunksOf(lineHistory!, order, context);
    if (!hunks.some((hunk) => contents.some((content) => fitsTwice(hunk, content)))) return hunks;
  }
  return null;
}
