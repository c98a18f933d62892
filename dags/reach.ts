import type { Graph } from './graph.js';

/** A whole closure of 53,000 units takes 350 MB, so it is worked out for a few thousand ancestors at a time. */
const WORDS = 64;
const BLOCK = 32 * WORDS;

/** Which units of one block are ancestors of each unit of a graph. */
export class Reach {
  private readonly bits: Uint32Array;
  private first = 0;

  constructor(private readonly graph: Graph) {
    this.bits = new Uint32Array(graph.needs.length * WORDS);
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
    return (this.bits[to * WORDS + (bit >>> 5)]! & (1 << (bit & 31))) !== 0;
  }

  /** Whether a longer path stands for this edge, in a graph without cycles. */
  hasDetour(from: number, to: number): boolean {
    return this.graph.needs[to]!.some((need) => this.hasPath(from, need));
  }

  /** The pairs of different units with a path between them, here and in the other graph too. */
  pairsSharedWith(other: Reach): number {
    let pairs = 0;
    for (let word = 0; word < this.bits.length; word++) {
      const shared = this.bits[word]! & other.bits[word]!;
      if (shared !== 0) pairs += bitCount(shared);
    }
    for (let unit = this.first; this.covers(unit) && unit < this.graph.needs.length; unit++) {
      if (this.hasPath(unit, unit) && other.hasPath(unit, unit)) pairs--;
    }
    return pairs;
  }

  private moveTo(first: number): void {
    const { bits } = this;
    this.first = first;
    bits.fill(0);
    for (const { units, needs } of this.graph.layers.flat()) {
      const row = units[0]! * WORDS;
      for (const need of needs)
        for (let word = 0; word < WORDS; word++) bits[row + word]! |= bits[need * WORDS + word]!;
      for (const ancestor of units.length > 1 ? [...needs, ...units] : needs) {
        if (this.covers(ancestor)) bits[row + ((ancestor - first) >>> 5)]! |= 1 << ((ancestor - first) & 31);
      }
      for (const unit of units.slice(1)) bits.copyWithin(unit * WORDS, row, row + WORDS);
    }
  }
}

function bitCount(word: number): number {
  word -= (word >>> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
