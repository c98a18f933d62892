import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { requireFree, writeWhole } from './out-folder.js';

test('a folder that holds something, a file, and a path through a file are refused', () => {
  const folder = scratch({ kept: '' });
  expect(() => requireFree(folder)).toThrow('already holds something');
  expect(() => requireFree(join(folder, 'kept'))).toThrow('already holds something');
  expect(() => requireFree(join(folder, 'kept/a/b'))).toThrow('is a file');
});

test('a failure leaves nothing, and an empty folder is filled', async () => {
  const out = scratch();
  const write = async (folder) => writeFileSync(join(folder, 'pawl.yaml'), '');
  const failing = (folder) => write(folder).then(() => Promise.reject(new Error('disk full')));
  await expect(writeWhole(join(out, 'task'), failing)).rejects.toThrow('disk full');
  expect(readdirSync(out)).toEqual([]);
  await writeWhole(out, write);
  expect(readdirSync(out)).toEqual(['pawl.yaml']);
});
