import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { readLock, writeLock } from './lock.js';

const lockOf = (...units) => JSON.stringify({ format: 1, digest: 'd', units });

test('a lock that was written can be read, though it is larger than a typed file may be', async () => {
  const path = join(scratch(), 'lock.json');
  const names = Array.from({ length: 45_000 }, (_, index) => `${index}`.padStart(480, '0'));
  await writeLock(path, { digest: 'd', tests: new Map([['a', names]]) });
  expect((await readLock(path)).tests.get('a')).toHaveLength(45_000);
});

test.each([
  ['{\n<<<<<<< HEAD\n}', 'lock.json:2: not valid JSON'],
  [lockOf({ id: 'a', tests: [] }), 'lock.json: units[0].tests: '],
  [lockOf({ id: 'a', tests: ['x'] }, { id: 'a', tests: ['y'] }), 'lock.json: the unit "a" is listed twice'],
])('refuses %j', async (text, message) => {
  await expect(readLock(join(scratch({ 'lock.json': text }), 'lock.json'))).rejects.toThrow(message);
});
