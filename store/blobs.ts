import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import pLimit from 'p-limit';
import { chunksOf } from './chunks.js';
import type { Storage } from './storage.js';
import { Transfers } from './transfers.js';

/** A larger blob is stored in chunks, and a larger file is streamed rather than held in memory. */
const SMALL_BLOB_BYTES = 1 << 20;
const REQUESTS_AT_ONCE = 64;

/** The parts of a large blob, in order. Each is a blob itself, or `null` for zeros. */
type ChunkList = [hash: string | null, size: number][];

export function sha256(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/**
 * Bytes named by their hash, so that equal bytes are stored once. A large blob has the same name, and is stored as a
 * list of chunks that its other versions share. Earlier releases stored it whole, so a blob of any size may be.
 */
export class Blobs {
  private readonly limit = pLimit(REQUESTS_AT_ONCE);
  /** Spares distant storage a request for each unchanged chunk of a file. */
  private readonly storedChunks = new Set<string>();

  constructor(private readonly storage: Storage) {}

  async put(bytes: Buffer | string): Promise<string> {
    if (Buffer.byteLength(bytes) > SMALL_BLOB_BYTES)
      return this.putChunks([typeof bytes === 'string' ? Buffer.from(bytes) : bytes]);
    const hash = sha256(bytes);
    await this.write(keyOf(hash), bytes);
    return hash;
  }

  /** The file must be a regular one that nothing is writing to. Its blob is stored once the transfers have ended. */
  async putFile(file: string | Buffer, size: number, transfers: Transfers): Promise<string> {
    if (size > SMALL_BLOB_BYTES) return this.putChunks(createReadStream(file, { highWaterMark: SMALL_BLOB_BYTES }));
    const bytes = readFileSync(file);
    const hash = sha256(bytes);
    await transfers.begin(() => this.write(keyOf(hash), bytes));
    return hash;
  }

  get(hash: string): Promise<Buffer> {
    return this.read(keyOf(hash)).catch(async (error: unknown) => {
      const chunks = await this.chunkList(hash, error);
      const bytes = Buffer.alloc(sizeOf(chunks));
      await this.readChunks(chunks, (chunk, position) => Promise.resolve(bytes.set(chunk, position)));
      return bytes;
    });
  }

  /** Writes a new file. The holes of a large blob take no room in it. */
  copyTo(hash: string, file: string | Buffer): Promise<void> {
    return this.storage.download(keyOf(hash), file).catch(async (error: unknown) => {
      await this.writeChunksTo(file, await this.chunkList(hash, error));
    });
  }

  putJson(value: unknown): Promise<string> {
    return this.put(JSON.stringify(value));
  }

  async getJson<Value>(hash: string): Promise<Value> {
    return JSON.parse((await this.get(hash)).toString()) as Value;
  }

  private read(key: string): Promise<Buffer> {
    return this.limit(() => this.storage.read(key));
  }

  private write(key: string, bytes: Buffer | string): Promise<void> {
    return this.limit(async () => {
      if (!(await this.storage.has(key))) await this.storage.write(key, bytes);
    });
  }

  private async putChunks(blocks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<string> {
    const whole = createHash('sha256');
    const chunks: ChunkList = [];
    await Transfers.during(async (transfers) => {
      for await (const { bytes, isHole } of chunksOf(blocks)) {
        whole.update(bytes);
        const last = chunks.at(-1);
        if (!isHole) chunks.push([await this.putChunk(bytes, transfers), bytes.length]);
        else if (last?.[0] === null) last[1] += bytes.length;
        else chunks.push([null, bytes.length]);
      }
    });
    const hash = whole.digest('hex');
    // The list comes last, so that whoever finds it finds its chunks too.
    await this.write(chunkListKey(hash), JSON.stringify(chunks));
    return hash;
  }

  private async putChunk(bytes: Buffer, transfers: Transfers): Promise<string> {
    const hash = sha256(bytes);
    if (!this.storedChunks.has(hash))
      await transfers.begin(() => this.write(keyOf(hash), bytes).then(() => void this.storedChunks.add(hash)));
    return hash;
  }

  /** Most blobs are whole, so this is asked only after reading one has failed. Without a list, that error stands. */
  private async chunkList(hash: string, error: unknown): Promise<ChunkList> {
    const list = await this.limit(() => this.storage.readIfThere(chunkListKey(hash)));
    if (!list) throw error;
    return JSON.parse(list.toString()) as ChunkList;
  }

  private readChunks(chunks: ChunkList, use: (chunk: Buffer, position: number) => Promise<void>): Promise<void> {
    return Transfers.during(async (transfers) => {
      let end = 0;
      for (const [hash, size] of chunks) {
        const position = end;
        end += size;
        if (hash) await transfers.begin(async () => use(await this.read(keyOf(hash)), position));
      }
    });
  }

  private async writeChunksTo(file: string | Buffer, chunks: ChunkList): Promise<void> {
    const handle = await open(file, 'wx');
    try {
      await handle.truncate(sizeOf(chunks));
      await this.readChunks(chunks, async (chunk, position) => {
        // A disk that is filling up takes a part of a write, and fails only the next one.
        for (let done = 0; done < chunk.length;)
          done += (await handle.write(chunk, done, chunk.length - done, position + done)).bytesWritten;
      });
    } catch (error) {
      await rm(file, { force: true });
      throw error;
    } finally {
      await handle.close();
    }
  }
}

function sizeOf(chunks: ChunkList): number {
  return chunks.reduce((sum, [, size]) => sum + size, 0);
}

export function chunkListKey(hash: string): string {
  return `${keyOf(hash)}.chunks`;
}

function keyOf(hash: string): string {
  if (!/^[0-9a-f]{64}$/.test(hash)) throw new Error(`${JSON.stringify(hash)} is not the hash of a blob`);
  return `blobs/${hash.slice(0, 2)}/${hash.slice(2)}`;
}
