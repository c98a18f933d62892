import {
  closeSync,
  createReadStream,
  fdatasync,
  ftruncateSync,
  mkdirSync,
  openSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';

/** The lines of one trace, wherever they are kept. */
export interface Journal {
  /** For messages. */
  readonly name: string;
  /** The lines that this journal has not given yet. A torn last line is not one. */
  unread(): AsyncIterable<Buffer>;
  /** Adds lines after the last that was read. Gives false, and adds none, if another writer got there first. */
  append(lines: readonly string[]): Promise<boolean>;
}

const NEWLINE = 0x0a;

/** A journal in one file, which has one writer at a time. */
export class FileJournal implements Journal {
  /** The bytes given so far. */
  private offset = 0;
  private lineOpen = false;
  private appended: { offset: number; bytes: Buffer } | undefined;

  constructor(readonly name: string) {}

  async *unread(): AsyncGenerator<Buffer> {
    const unreadBytes = (statSync(this.name, { throwIfNoEntry: false })?.size ?? 0) - this.offset;
    if (unreadBytes <= 0) return;
    // What this journal has just appended need not come from the disk.
    const own =
      this.appended?.offset === this.offset && this.appended.bytes.length === unreadBytes
        ? [this.appended.bytes]
        : null;
    this.appended = undefined;
    let pieces: Buffer[] = [];
    for await (let chunk of own ?? (createReadStream(this.name, { start: this.offset }) as AsyncIterable<Buffer>)) {
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
        const line = Buffer.concat([...pieces, chunk.subarray(0, end)]);
        [pieces, chunk] = [[], chunk.subarray(end + 1)];
        // The end of a line that was given while it was still open is no new line.
        if (!this.lineOpen || line.toString().trim() !== '') yield line;
        this.offset += line.length + 1;
        this.lineOpen = false;
      }
      pieces.push(chunk);
    }
    // An editor may drop the last line ending. A line that a crash cut short is not whole JSON.
    const last = Buffer.concat(pieces);
    if (!isJson(last.toString().trim())) return;
    yield last;
    this.offset += last.length;
    this.lineOpen = true;
  }

  async append(lines: readonly string[]): Promise<boolean> {
    mkdirSync(dirname(this.name), { recursive: true });
    const file = openSync(this.name, 'a');
    try {
      ftruncateSync(file, this.offset);
      const bytes = Buffer.from(`${this.lineOpen ? '\n' : ''}${lines.join('\n')}\n`);
      writeFileSync(file, bytes);
      await promisify(fdatasync)(file);
      this.appended = { offset: this.offset, bytes };
    } finally {
      closeSync(file);
    }
    return true;
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
