import type { Graph, Group } from './graph.js';

/** A whole closure of 53,000 units takes 350 MB, so it is worked out for a few thousand ancestors at a time. */
const WORDS = 64;
const BLOCK = 32 * WORDS;

/** The row of a unit that has no ancestor in the block. */
const EMPTY = 0;

/**
 * Which units of one block are ancestors of each unit of a graph, as a row of bits. Far from the block most units have
 * the same ancestors in it as a prerequisite does, and then they share its row.
 */
export class Reach {
  private readonly bits: Int32Array;
  private readonly rowOf: Int32Array;
  /** By row: how many of its bits are set. */
  private readonly sizes: Int32Array;
  private rows = 0;
  private first = 0;

  constructor(private readonly graph: Graph) {
    const { length } = graph.needs;
    this.bits = new Int32Array((length + 1) * WORDS);
    this.rowOf = new Int32Array(length);
    this.sizes = new Int32Array(length + 1);
  }

  /** Moves graphs over the same units from block to block, and yields at each. */
  static *blocks(...reaches: [Reach, ...Reach[]]): Generator<void> {
    for (let first = 0; first < reaches[0].graph.needs.length; first += BLOCK) {
      for (const reach of reaches) reach.moveTo(first);
      yield;
    }
  }

  covers(unit: number): boolean {
    return unit >= this.first && unit < this.first + BLOCK;
  }

  /** `from` must be in the block. */
  hasPath(from: number, to: number): boolean {
    const bit = from - this.first;
    return (this.bits[this.rowOf[to]! * WORDS + (bit >>> 5)]! & (1 << (bit & 31))) !== 0;
  }

  /** Whether a longer path stands for this edge, in a graph without cycles. */
  hasDetour(from: number, to: number): boolean {
    return this.graph.needs[to]!.some((need) => this.hasPath(from, need));
  }

  /** The pairs of different units with a path between them, here and in the other graph too. */
  pairsSharedWith(other: Reach): number {
    let pairs = 0;
    let [ownRow, otherRow, shared] = [EMPTY, EMPTY, 0];
    for (let unit = 0; unit < this.rowOf.length; unit++) {
      if (this.rowOf[unit] !== ownRow || other.rowOf[unit] !== otherRow) {
        ownRow = this.rowOf[unit]!;
        otherRow = other.rowOf[unit]!;
        shared = other === this ? this.sizes[ownRow]! : commonBits(this.bits, ownRow, other.bits, otherRow);
      }
      pairs += shared;
    }
    for (let unit = this.first; this.covers(unit) && unit < this.graph.needs.length; unit++) {
      if (this.hasPath(unit, unit) && other.hasPath(unit, unit)) pairs--;
    }
    return pairs;
  }

  private moveTo(first: number): void {
    [this.first, this.rows] = [first, 1];
    for (const group of this.graph.groups) {
      const row = this.inheritedRow(group) ?? this.mergedRow(group);
      for (const unit of group.units) this.rowOf[unit] = row;
    }
  }

  /** The one row that its prerequisites have, if there is no other and it adds nothing to that. */
  private inheritedRow({ units, needs }: Group): number | null {
    let row = EMPTY;
    for (const need of needs) {
      const own = this.rowOf[need]!;
      if (this.covers(need) || (own !== row && own !== EMPTY && row !== EMPTY)) return null;
      if (own !== EMPTY) row = own;
    }
    return units.length > 1 ? null : row;
  }

  private mergedRow({ units, needs }: Group): number {
    const { bits, rowOf, sizes, first } = this;
    const start = this.rows * WORDS;
    bits.fill(0, start, start + WORDS);
    for (const need of needs) {
      const from = rowOf[need]! * WORDS;
      for (let word = 0; word < WORDS; word++) bits[start + word]! |= bits[from + word]!;
    }
    for (const ancestor of units.length > 1 ? [...needs, ...units] : needs) {
      if (this.covers(ancestor)) bits[start + ((ancestor - first) >>> 5)]! |= 1 << ((ancestor - first) & 31);
    }
    const size = (sizes[this.rows] = commonBits(bits, this.rows, bits, this.rows));
    // It holds each prerequisite's row, so one of the same size is equal. All take the oldest, so that they converge.
    let row = this.rows;
    for (const need of needs) if (sizes[rowOf[need]!] === size) row = Math.min(row, rowOf[need]!);
    if (row === this.rows) this.rows++;
    return row;
  }
}

function commonBits(a: Int32Array, aRow: number, b: Int32Array, bRow: number): number {
  let count = 0;
  for (let word = 0; word < WORDS; word++) count += bitCount(a[aRow * WORDS + word]! & b[bRow * WORDS + word]!);
  return count;
}

function bitCount(word: number): number {
  word -= (word >>> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
