import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { Directory } from './directory.js';
import { FolderStorage } from './storage.js';
import { Store } from './store.js';

const FILES = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`${n}/file`, `${n}`]));

/** Makes a method of the storage take a turn of the event loop, and counts the most calls that overlap. */
function watch(storage, method) {
  const calls = { now: 0, most: 0 };
  const real = storage[method].bind(storage);
  storage[method] = async (...args) => {
    calls.most = Math.max(calls.most, ++calls.now);
    await setImmediate();
    return real(...args).finally(() => calls.now--);
  };
  return calls;
}

test('files and manifests travel side by side, but not all at once', async () => {
  const storage = new FolderStorage(scratch());
  const [here, there] = [new Store(storage), new Store(storage)];
  const sideBySide = async (method, work) => {
    const calls = watch(storage, method);
    const result = await work();
    expect(calls.now).toBe(0);
    expect(calls.most).toBeGreaterThan(1);
    expect(calls.most).toBeLessThanOrEqual(64);
    return result;
  };
  const scanned = await sideBySide('write', () => new Directory(scratch(FILES), here.blobs).scan());
  const id = await sideBySide('write', () => here.trees.save(scanned));
  const loaded = await sideBySide('read', () => there.trees.load(id));
  await sideBySide('download', () => new Directory(scratch(), there.blobs).restore(loaded));
});

test('a scan fails if a blob is not stored, and the next scan stores it', async () => {
  const storage = new FolderStorage(scratch());
  const directory = new Directory(scratch(FILES), new Store(storage).blobs);
  // Files that have only just changed would be read again anyway.
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  vi.spyOn(storage, 'write').mockRejectedValueOnce(new Error('the disk is full'));
  await expect(directory.scan()).rejects.toThrow('the disk is full');
  await directory.scan();
  expect(await storage.list('blobs/')).toHaveLength(100);
});
