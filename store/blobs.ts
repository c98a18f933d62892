import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import pLimit from 'p-limit';
import type { Storage } from './storage.js';
import type { Transfers } from './transfers.js';

/** A larger file is streamed rather than held in memory. */
const SMALL_FILE_BYTES = 1 << 20;
const REQUESTS_AT_ONCE = 64;

export function sha256(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Bytes named by their hash, so that equal bytes are stored once. */
export class Blobs {
  private readonly limit = pLimit(REQUESTS_AT_ONCE);

  constructor(private readonly storage: Storage) {}

  async put(bytes: Buffer | string): Promise<string> {
    const hash = sha256(bytes);
    await this.write(hash, bytes);
    return hash;
  }

  /** The file must be a regular one that nothing is writing to. Its blob is stored once the transfers have ended. */
  async putFile(file: string | Buffer, size: number, transfers: Transfers): Promise<string> {
    if (size > SMALL_FILE_BYTES) return this.putLargeFile(file);
    const bytes = readFileSync(file);
    const hash = sha256(bytes);
    await transfers.begin(() => this.write(hash, bytes));
    return hash;
  }

  get(hash: string): Promise<Buffer> {
    const key = keyOf(hash);
    return this.limit(() => this.storage.read(key));
  }

  copyTo(hash: string, file: string | Buffer): Promise<void> {
    return this.storage.download(keyOf(hash), file);
  }

  putJson(value: unknown): Promise<string> {
    return this.put(JSON.stringify(value));
  }

  async getJson<Value>(hash: string): Promise<Value> {
    return JSON.parse((await this.get(hash)).toString()) as Value;
  }

  private write(hash: string, bytes: Buffer | string): Promise<void> {
    return this.limit(async () => {
      if (!(await this.storage.has(keyOf(hash)))) await this.storage.write(keyOf(hash), bytes);
    });
  }

  private async putLargeFile(file: string | Buffer): Promise<string> {
    const hasher = createHash('sha256');
    await pipeline(createReadStream(file, { highWaterMark: SMALL_FILE_BYTES }), hasher);
    const hash = hasher.digest('hex');
    if (!(await this.storage.has(keyOf(hash)))) await this.storage.upload(keyOf(hash), file);
    return hash;
  }
}

function keyOf(hash: string): string {
  if (!/^[0-9a-f]{64}$/.test(hash)) throw new Error(`${JSON.stringify(hash)} is not the hash of a blob`);
  return `blobs/${hash.slice(0, 2)}/${hash.slice(2)}`;
}
