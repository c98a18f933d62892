/** Whole lines that one unit's gold changes. */
export interface Slot {
  piece: string;
  unit: string;
  base: string;
  gold: string;
}

/** A file as slots, and the lines around them that no unit changes. `fixed` has one more item than `slots`. */
export interface CutFile {
  path: string;
  fixed: string[];
  slots: Slot[];
  /** The base has no such file, and its one slot makes it. */
  isNew?: boolean;
}

/** The file once the gold of some units is in. */
export function render({ fixed, slots }: CutFile, isBuilt: (unit: string) => boolean): string {
  return fixed.map((text, at) => text + (slots[at]?.[isBuilt(slots[at].unit) ? 'gold' : 'base'] ?? '')).join('');
}

/** Collects a file from its start. */
export class CutFileBuilder implements CutFile {
  readonly fixed = [''];
  readonly slots: Slot[] = [];

  constructor(readonly path: string) {}

  keep(text: string): void {
    this.fixed.push((this.fixed.pop() ?? '') + text);
  }

  add(slot: Slot): void {
    this.slots.push(slot);
    this.fixed.push('');
  }
}
