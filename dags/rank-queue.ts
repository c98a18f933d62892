/** Gives out numbers lowest first, each once. None may be added that is lower than the last one given. */
export class RankQueue {
  /** A binary heap. */
  private readonly heap: number[] = [];

  add(rank: number): void {
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && heap[(at - 1) >> 1]! > rank; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1]!;
    heap[at] = rank;
  }

  take(): number | undefined {
    const lowest = this.heap[0];
    while (this.heap.length > 0 && this.heap[0] === lowest) this.dropLowest();
    return lowest;
  }

  private dropLowest(): void {
    const { heap } = this;
    const last = heap.pop()!;
    if (heap.length === 0) return;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1]! < heap[child]!) child++;
      if (heap[child]! >= last) break;
      heap[at] = heap[child]!;
      at = child;
    }
    heap[at] = last;
  }
}
