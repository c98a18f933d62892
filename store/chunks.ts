import { createHash } from 'node:crypto';

const MIN_CHUNK_BYTES = 64 * 1024;
const MAX_CHUNK_BYTES = 512 * 1024;
/** Past the minimum, a chunk ends where this many leading bits of the rolling hash are zero: about every 64 KiB. */
const BOUNDARY_BITS = 16;
const MIN_HOLE_BYTES = 16 * 1024;
const BLOCK_BYTES = 4096;
const ZEROS = Buffer.alloc(MIN_HOLE_BYTES);

/** A fixed random number for each byte, for the Gear rolling hash. Other numbers would cut files elsewhere. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  createHash('sha256').update(Uint8Array.of(byte)).digest().readInt32BE(),
);

export interface Chunk {
  bytes: Buffer;
  /** A long run of zeros, which need not be stored. */
  isHole: boolean;
}

/** Cuts bytes at places that their content decides, so that an edit changes only the chunks around it. */
export async function* chunksOf(blocks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Chunk> {
  let rest: Buffer = Buffer.alloc(0);
  const take = (): Chunk => {
    const chunk = firstChunk(rest.subarray(0, MAX_CHUNK_BYTES));
    rest = rest.subarray(chunk.bytes.length);
    return chunk;
  };
  for await (const block of blocks) {
    rest = rest.length > 0 ? Buffer.concat([rest, block]) : block;
    while (rest.length >= MAX_CHUNK_BYTES) yield take();
  }
  while (rest.length > 0) yield take();
}

function firstChunk(bytes: Buffer): Chunk {
  const data = bytes.subarray(0, holeStart(bytes));
  const isHole = data.length === 0;
  return { bytes: bytes.subarray(0, isHole ? holeEnd(bytes) : boundary(data)), isHole };
}

function boundary(bytes: Buffer): number {
  let hash = 0;
  for (let at = MIN_CHUNK_BYTES; at < bytes.length; at++) {
    hash = ((hash << 1) + GEAR[bytes[at]!]!) | 0;
    if (hash >>> (32 - BOUNDARY_BITS) === 0) return at + 1;
  }
  return bytes.length;
}

/** Gives the length if there is no hole. */
function holeStart(bytes: Buffer): number {
  let at = 0;
  while (at < bytes.length && !isHoleAt(bytes, at)) at += BLOCK_BYTES;
  if (at >= bytes.length) return bytes.length;
  while (bytes[at - 1] === 0) at--;
  return at;
}

function holeEnd(bytes: Buffer): number {
  let at = 0;
  while (isHoleAt(bytes, at)) at += MIN_HOLE_BYTES;
  while (bytes[at] === 0) at++;
  return at;
}

function isHoleAt(bytes: Buffer, at: number): boolean {
  return bytes[at] === 0 && ZEROS.equals(bytes.subarray(at, at + MIN_HOLE_BYTES));
}
