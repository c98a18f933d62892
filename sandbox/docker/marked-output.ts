import type { Sink } from './streams.js';

/** A command's output, with lines of the form `MARK NUMBER` put in it: one before the command, and one after. */
export class MarkedOutput {
  /** The numbers so far. */
  readonly numbers: number[] = [];
  private readonly mark: Buffer;
  private held: Buffer = Buffer.alloc(0);

  constructor(
    mark: string,
    private readonly sink: Sink,
    private readonly onMark: () => void,
  ) {
    this.mark = Buffer.from(`${mark} `);
  }

  get hasEnded(): boolean {
    return this.numbers.length === 2;
  }

  /** What comes after the end is from processes that the command left, and is dropped. */
  readonly write = (chunk: Buffer): void => {
    let rest = Buffer.concat([this.held, chunk]);
    while (!this.hasEnded) {
      const found = rest.indexOf(this.mark);
      const start = found < 0 ? this.possibleMarkIn(rest) : found;
      if (start > 0) this.sink(rest.subarray(0, start));
      const end = found < 0 ? -1 : rest.indexOf('\n', start);
      this.held = end < 0 ? rest.subarray(start) : Buffer.alloc(0);
      if (end < 0) return;
      this.numbers.push(Number(rest.toString('latin1', start + this.mark.length, end)));
      this.onMark();
      rest = rest.subarray(end + 1);
    }
  };

  /** Where these bytes end with the beginning of the mark. */
  private possibleMarkIn(bytes: Buffer): number {
    let start = Math.max(0, bytes.length - this.mark.length);
    while (!bytes.subarray(start).equals(this.mark.subarray(0, bytes.length - start))) start++;
    return start;
  }
}
