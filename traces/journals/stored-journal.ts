import type { Storage } from '../../store/storage.js';
import type { Journal } from './journal.js';

const SEQ_DIGITS = 9;
const READ_AHEAD = 32;

/**
 * A journal that many machines share. Each appended batch is one object, named for its first sequence number and never
 * replaced. Competing writers all try to create the same name, so one succeeds and the others write nothing.
 */
export class StoredJournal implements Journal {
  /** The sequence number at which the next batch begins. */
  private next = 0;
  /** The lines of the last batch that have not been given. */
  private pending: Buffer[] = [];
  /** The keys that were there at the first read. They only say what is worth fetching early. */
  private backlog: string[] | undefined;
  private fetched = new Map<string, Buffer | null>();

  /** `skip` leaves out the first lines, for a reader that has them already. */
  constructor(
    readonly name: string,
    private readonly storage: Storage,
    private readonly folder: string,
    private readonly skip = 0,
  ) {}

  async *unread(): AsyncGenerator<Buffer> {
    this.backlog ??= await this.seek();
    do {
      for (; this.pending[0]; this.pending.shift()) yield this.pending[0];
    } while (await this.readBatch(this.backlog));
  }

  async append(lines: readonly string[]): Promise<boolean> {
    const batch = Buffer.from(`${lines.join('\n')}\n`);
    const created = await this.storage.create(this.keyOf(this.next), batch);
    if (created) this.take(batch);
    return created;
  }

  /** Moves to the last batch that begins within the skipped lines, and gives the keys from there on. */
  private async seek(): Promise<string[]> {
    const keys = (await this.storage.list(`${this.folder}/`)).filter((key) => key === this.keyOf(this.seqOf(key)));
    const start = keys.findLast((key) => this.seqOf(key) <= this.skip);
    if (start) this.next = this.seqOf(start);
    return keys.filter((key) => this.seqOf(key) >= this.next);
  }

  private async readBatch(backlog: string[]): Promise<boolean> {
    const key = this.keyOf(this.next);
    if (backlog[0] === key) {
      const keys = backlog.splice(0, READ_AHEAD);
      const batches = await Promise.all(keys.map((key) => this.storage.readIfThere(key)));
      this.fetched = new Map(batches.map((batch, index) => [keys[index]!, batch]));
    }
    const batch = this.fetched.get(key) ?? (await this.storage.readIfThere(key));
    this.fetched.delete(key);
    if (batch) this.take(batch);
    else if (this.next < this.skip || backlog.length > 0 || this.fetched.size > 0)
      throw new Error(`${this.name}: event ${this.next} is missing. Restore the store from a copy.`);
    return batch !== null;
  }

  private take(batch: Buffer): void {
    // Latin-1 keeps every byte as it is, so that the trace can check the encoding.
    const lines = batch.toString('latin1').split('\n');
    if (lines.pop() !== '' || lines.length === 0)
      throw new Error(`${this.name}: the batch at event ${this.next} is cut short. Restore the store from a copy.`);
    this.pending = lines.slice(Math.max(0, this.skip - this.next)).map((line) => Buffer.from(line, 'latin1'));
    this.next += lines.length;
  }

  private keyOf(seq: number): string {
    return `${this.folder}/${String(seq).padStart(SEQ_DIGITS, '0')}.jsonl`;
  }

  private seqOf(key: string): number {
    return Number.parseInt(key.slice(this.folder.length + 1), 10);
  }
}
