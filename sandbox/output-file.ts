import { closeSync, fstatSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Collects a command's output on disk, up to a limit. */
export class OutputFile {
  size: number;
  private readonly file: number;
  private readonly overflow = new AbortController();
  private failure: Error | undefined;

  constructor(
    readonly path: string,
    private readonly limit: number,
    flag: 'w' | 'a' = 'w',
  ) {
    mkdirSync(dirname(path), { recursive: true });
    this.file = openSync(path, flag);
    this.size = fstatSync(this.file).size;
  }

  /** Aborts when output had to be dropped. */
  get full(): AbortSignal {
    return this.overflow.signal;
  }

  readonly write = (chunk: Buffer): void => {
    if (this.full.aborted) return;
    const kept = chunk.subarray(0, Math.max(0, this.limit - this.size));
    try {
      writeFileSync(this.file, kept);
      this.size += kept.length;
    } catch (error) {
      this.failure = error as Error;
    }
    if (this.failure || kept.length < chunk.length) this.overflow.abort();
  };

  /** Throws if a write failed: a full disk is Pawl's fault, and must not read as a failed test. */
  close(): void {
    closeSync(this.file);
    if (this.failure) throw this.failure;
  }
}
