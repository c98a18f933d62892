import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { useS3 } from '../e2e/s3.js';
import { scratch } from '../e2e/scratch.js';
import { Directory } from './directory.js';
import { openStorage } from './open.js';
import { Store } from './store.js';

const s3Location = useS3();
const folderLocation = () => join(scratch(), 'store');

describe.for([
  ['a folder', folderLocation],
  ['S3', s3Location],
])('storage in %s', ([, newLocation]) => {
  const newStorage = async (context) => openStorage(await newLocation(context));

  test('gives back what was last written, and knows what was not', async (context) => {
    const storage = await newStorage(context);
    const key = 'trials/naïve task+1 100%/?#/log';
    expect([await storage.has(key), await storage.readIfThere(key)]).toEqual([false, null]);
    await expect(storage.read(key)).rejects.toThrow(key);
    for (const bytes of [randomBytes(100), Buffer.alloc(0)]) {
      await storage.write(key, bytes);
      expect([await storage.has(key), await storage.read(key), await storage.readIfThere(key)]).toEqual([
        true,
        bytes,
        bytes,
      ]);
    }
    expect(await storage.list('')).toEqual([key]);
  });

  test('lets exactly one of many rivals create a key', async (context) => {
    const location = await newLocation(context);
    const rivals = await Promise.all(Array.from({ length: 4 }, () => openStorage(location)));
    for (let race = 0; race < 4; race++) {
      const won = await Promise.all(rivals.map((storage, index) => storage.create(`races/${race}`, `${index}`)));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await rivals[0].create(`races/${race}`, 'late')).toBe(false);
      expect(String(await rivals[0].read(`races/${race}`))).toBe(`${won.indexOf(true)}`);
    }
  });

  test('lists the keys with a prefix, and none of a neighbouring location', async (context) => {
    const location = await newLocation(context);
    await (await openStorage(`${location}2`)).write('a/1/other', '');
    const storage = await openStorage(`${location}/`);
    for (const key of ['b', 'a/10/x', 'a/1/y/z', 'a/1/x', 'a/2']) await storage.write(key, key);
    expect(await storage.list('a/1/')).toEqual(['a/1/x', 'a/1/y/z']);
    expect(await storage.list('a/1')).toEqual(['a/1/x', 'a/1/y/z', 'a/10/x']);
    expect(await storage.list('')).toHaveLength(5);
    expect(await storage.list('c/')).toEqual([]);
  });

  test('lists more keys than one page holds', async (context) => {
    const storage = await newStorage(context);
    const keys = Array.from({ length: 1010 }, (_, index) => `many/${index}`);
    await Promise.all(keys.map((key) => storage.write(key, '')));
    expect(await storage.list('many/')).toEqual(keys.sort());
  });

  test.for([0, 12 << 20])('carries a file of %i bytes there and back', async (size, context) => {
    const storage = await newStorage(context);
    const bytes = randomBytes(size);
    const folder = scratch({ original: bytes });
    await storage.upload('file', Buffer.from(join(folder, 'original')));
    await storage.download('file', Buffer.from(join(folder, 'copy')));
    expect(readFileSync(join(folder, 'copy')).equals(bytes)).toBe(true);
  });

  test('never downloads through a link, and leaves nothing after a failure', async (context) => {
    const storage = await newStorage(context);
    const folder = scratch();
    await storage.write('file', 'text');
    symlinkSync(join(folder, 'target'), join(folder, 'link'));
    await expect(storage.download('file', join(folder, 'link'))).rejects.toThrow('EEXIST');
    await expect(storage.download('absent', join(folder, 'target'))).rejects.toThrow('absent');
    await expect(storage.upload('new', join(folder, 'target'))).rejects.toThrow('ENOENT');
    expect([existsSync(join(folder, 'target')), await storage.list('')]).toEqual([false, ['file']]);
  });

  test('carries a snapshot to another machine', async (context) => {
    const location = await newLocation(context);
    const [here, there] = [new Store(await openStorage(location)), new Store(await openStorage(location))];
    const files = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`${n % 7}/${n % 3}/${n}`, `${n % 90}`]));
    const id = await here.trees.save(await new Directory(scratch(files), here.blobs).scan());
    const copy = scratch();
    await new Directory(copy, there.blobs).restore(await there.trees.load(id));
    expect(await there.trees.save(await new Directory(copy, there.blobs).scan())).toBe(id);
  });
});

test('a draft that a crash left in a folder is no key', async () => {
  const storage = await openStorage(scratch({ [`log.${randomUUID()}.tmp`]: 'half of' }));
  expect([await storage.list(''), await storage.readIfThere('log')]).toEqual([[], null]);
  expect(await storage.create('log', 'whole')).toBe(true);
});

test.each(['', 's3://', 's3:/bucket', 's3://bucket//prefix', 'gs://bucket', import.meta.filename])(
  'the location %j is refused',
  async (location) => {
    await expect(openStorage(location)).rejects.toThrow('Name a shared folder, or s3://bucket/prefix');
  },
);

test('a missing bucket, a wrong key and a server that hangs up each say what to do', async (context) => {
  const location = await s3Location(context);
  await expect(openStorage('s3://absent/run')).rejects.toThrow(/^s3:\/\/absent\/run: .* Create the bucket first/);
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'wrong');
  await expect(openStorage(location)).rejects.toThrow('Check AWS_ACCESS_KEY_ID');
  const rude = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void rude.close());
  await once(rude, 'listening');
  vi.stubEnv('AWS_ENDPOINT_URL', `http://127.0.0.1:${rude.address().port}`);
  await expect(openStorage(location)).rejects.toThrow('Check AWS_ENDPOINT_URL');
});
