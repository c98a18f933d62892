import { closeSync, constants, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { FileJournal, type Journal } from './journal.js';

/** A shared journal with a copy in a local file. Only the lines that the copy lacks are fetched, and are added to it. */
export class MirroredJournal implements Journal {
  private readonly copy: FileJournal;
  private source: Journal | undefined;
  private linesCopied = 0;
  private bytesCopied = 0;

  constructor(
    readonly name: string,
    private readonly openSource: (skip: number) => Journal,
  ) {
    this.copy = new FileJournal(name);
  }

  async *unread(): AsyncGenerator<Buffer> {
    if (!this.source) {
      for await (const line of this.copy.unread()) {
        yield line;
        this.count(line);
      }
      this.source = this.openSource(this.linesCopied);
    }
    for await (const line of this.source.unread()) {
      this.mirror(line);
      yield line;
      this.count(line);
    }
  }

  append(lines: readonly string[]): Promise<boolean> {
    if (!this.source) throw new Error(`${this.name} must be read before it is added to`);
    return this.source.append(lines);
  }

  private count(line: Buffer): void {
    if (line.toString().trim() !== '') this.linesCopied++;
    this.bytesCopied += line.length + 1;
  }

  /** Every reader puts the same bytes at the same place, so several may mirror at once, and a torn line is mended. */
  private mirror(line: Buffer): void {
    const newline = Buffer.from('\n');
    const bytes = Buffer.concat(this.bytesCopied > 0 ? [newline, line, newline] : [line, newline]);
    const start = Math.max(0, this.bytesCopied - 1);
    mkdirSync(dirname(this.name), { recursive: true });
    const file = openSync(this.name, constants.O_WRONLY | constants.O_CREAT);
    try {
      for (let done = 0; done < bytes.length;) done += writeSync(file, bytes, done, bytes.length - done, start + done);
    } finally {
      closeSync(file);
    }
  }
}
