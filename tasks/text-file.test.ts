import { execFileSync } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../dags/input-error.js';
import { scratch } from '../e2e/scratch.js';
import { readText } from './text-file.js';

const fileOf = (content: string | Buffer) => join(scratch({ file: content }), 'file');

test('reads the same lines in any encoding, with any line ends', async () => {
  const path = fileOf('');
  const encodings = fc.constantFrom(
    (text: string) => Buffer.from(text),
    (text: string) => Buffer.from(`\uFEFF${text}`),
    (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  );
  const lines = fc.array(fc.string({ unit: 'grapheme' }));
  const property = fc.asyncProperty(
    lines,
    encodings,
    fc.constantFrom('\n', '\r\n', '\r'),
    async (lines, encode, end) => {
      writeFileSync(path, encode(lines.join(end)));
      expect(await readText(path)).toBe(lines.join('\n'));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test.each([
  ['Latin-1', Buffer.from('café au lait', 'latin1')],
  ['UTF-16 with no mark', Buffer.from('text', 'utf16le')],
  ['UTF-16 cut in mid-character', Buffer.from('\uFEFFtext', 'utf16le').subarray(0, -1)],
])('refuses %s', async (_, bytes) => {
  await expect(readText(fileOf(bytes))).rejects.toThrow(/file: not text in UTF-8.* Save it as UTF-8/);
});

test('reads a replacement character that the file really holds', async () => {
  expect(await readText(fileOf('a \ufffd b'))).toBe('a \ufffd b');
});

test('refuses a file over the size limit', async () => {
  const path = fileOf('');
  truncateSync(path, 20 * 2 ** 20 + 1);
  await expect(readText(path)).rejects.toThrow('larger than the limit of 20 MB');
});

test('refuses a folder, and a named pipe without waiting for a writer', async () => {
  const folder = scratch();
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  await expect(readText(folder)).rejects.toThrow('not a regular file');
  await expect(readText(join(folder, 'pipe'))).rejects.toThrow('not a regular file');
});

test('takes a missing file for bad input', async () => {
  await expect(readText(join(scratch(), 'absent'))).rejects.toThrow(InputError);
});
