import { createCipheriv } from 'node:crypto';
import { closeSync, existsSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { symlinkSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { useS3 } from '../e2e/s3.js';
import { scratch } from '../e2e/scratch.js';
import { Blobs, sha256 } from './blobs.js';
import { chunksOf } from './chunks.js';
import { openStorage } from './open.js';
import { FolderStorage } from './storage.js';
import { Transfers } from './transfers.js';

const MIB = 2 ** 20;
const SEEDED = { seed: 1, numRuns: 15 };
const s3Location = useS3();

const noise = (size, seed = 0) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(size));
const keyOf = (hash) => `blobs/${hash.slice(0, 2)}/${hash.slice(2)}`;
const putFile = (blobs, file) => Transfers.during((transfers) => blobs.putFile(file, statSync(file).size, transfers));

/** Runs of noise, zeros and one repeated letter, with sizes around those at which the rules change. */
const contents = fc
  .array(fc.tuple(fc.nat(2), fc.constantFrom(1, 4096, 16_384, 65_536, MIB / 2, MIB), fc.integer({ min: -1, max: 1 })), {
    maxLength: 12,
    size: 'max',
  })
  .map((runs) => runs.map(([kind, size, off], n) => (kind > 1 ? noise(size + off, n) : Buffer.alloc(size + off, kind))))
  .map((runs) => Buffer.concat(runs));

function fileWith(bytes) {
  const file = join(scratch(), 'file');
  writeFileSync(file, bytes);
  return file;
}

async function copyOf(blobs, hash) {
  const file = join(scratch(), 'copy');
  await blobs.copyTo(hash, file);
  return file;
}

/** Gives a function that says how many bytes were written since it was last called. */
function meter(storage) {
  const writes = vi.spyOn(storage, 'write');
  return () => writes.mock.calls.splice(0).reduce((sum, [, bytes]) => sum + bytes.length, 0);
}

test('any bytes keep their hash and come back whole, from memory or from a file', async () => {
  const property = fc.asyncProperty(contents, fc.boolean(), async (bytes, isFile) => {
    const blobs = new Blobs(new FolderStorage(scratch()));
    const hash = await (isFile ? putFile(blobs, fileWith(bytes)) : blobs.put(bytes));
    const copies = [bytes, await blobs.get(hash), readFileSync(await copyOf(blobs, hash))];
    expect(copies.map(sha256)).toEqual([hash, hash, hash]);
  });
  await fc.assert(property, SEEDED);
});

test('where bytes are cut does not depend on how they arrive', async () => {
  const cuts = async (blocks) => {
    const found = [];
    for await (const { bytes, isHole } of chunksOf(blocks)) found.push([bytes.length, isHole]);
    return found;
  };
  const property = fc.asyncProperty(contents, fc.integer({ min: 10_000, max: MIB }), async (bytes, size) => {
    const blocks = Array.from({ length: bytes.length / size + 1 }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
    expect(await cuts(blocks)).toEqual(await cuts([bytes]));
  });
  await fc.assert(property, SEEDED);
});

test('an insertion, a deletion or an edit anywhere in a log costs only the chunks around it', async () => {
  const log = Buffer.from(Array.from({ length: 200_000 }, (_, n) => `GET /items/${n} 200 in ${n % 97} ms\n`).join(''));
  const storage = new FolderStorage(scratch());
  const [blobs, written] = [new Blobs(storage), meter(storage)];
  await blobs.put(log);
  expect(written()).toBeGreaterThan(5 * MIB);
  const property = fc.asyncProperty(fc.nat(log.length), fc.nat(9000), fc.nat(9000), async (at, removed, added) => {
    await blobs.put(Buffer.concat([log.subarray(0, at), noise(added), log.subarray(at + removed)]));
    expect(written()).toBeLessThan(MIB);
  });
  await fc.assert(property, SEEDED);
});

describe.for([
  ['a folder', () => scratch()],
  ['S3', s3Location],
])('a large blob in %s', ([, newLocation]) => {
  const newStorage = async (context) => openStorage(await newLocation(context));

  test('shares its chunks with a version that another worker stored', async (context) => {
    const storage = await newStorage(context);
    const written = meter(storage);
    await new Blobs(storage).put(noise(3 * MIB));
    written();
    const grown = noise(3 * MIB + 100);
    const hash = await putFile(new Blobs(storage), fileWith(grown));
    expect(written()).toBeLessThan(0.6 * MIB);
    expect(sha256(await new Blobs(storage).get(hash))).toBe(sha256(grown));
  });

  test('is stored and restored without its holes', async (context) => {
    const storage = await newStorage(context);
    const [blobs, written, file] = [new Blobs(storage), meter(storage), fileWith('')];
    truncateSync(file, 32 * MIB);
    const descriptor = openSync(file, 'r+');
    for (let n = 1; n < 10; n++) writeSync(descriptor, noise(1000, n), 0, 1000, n * 3_000_001);
    closeSync(descriptor);
    const copy = await copyOf(blobs, await putFile(blobs, file));
    expect(written()).toBeLessThan(20_000);
    expect(statSync(copy).blocks * 512).toBeLessThanOrEqual(statSync(file).blocks * 512 + MIB);
    expect(readFileSync(copy).equals(readFileSync(file))).toBe(true);
  });

  test('is read if an earlier release stored it whole', async (context) => {
    const storage = await newStorage(context);
    const [blobs, hash] = [new Blobs(storage), sha256(noise(2 * MIB))];
    await storage.write(keyOf(hash), noise(2 * MIB));
    expect([await blobs.get(hash), readFileSync(await copyOf(blobs, hash))].map(sha256)).toEqual([hash, hash]);
  });
});

test('a large blob is never written through a link, or left half written', async () => {
  const storage = new FolderStorage(scratch());
  const blobs = new Blobs(storage);
  const hash = await blobs.put(noise(2 * MIB));
  const [target, link, copy] = [fileWith('kept'), join(scratch(), 'link'), join(scratch(), 'copy')];
  symlinkSync(target, link);
  await expect(blobs.copyTo(hash, link)).rejects.toThrow('EEXIST');
  expect(readFileSync(target, 'utf8')).toBe('kept');

  const chunk = (await storage.list('blobs/')).find((key) => !key.endsWith('.chunks'));
  rmSync(join(storage.folder, chunk));
  await expect(blobs.copyTo(hash, copy)).rejects.toThrow(chunk);
  await expect(blobs.get(hash)).rejects.toThrow(chunk);
  expect(existsSync(copy)).toBe(false);
});
