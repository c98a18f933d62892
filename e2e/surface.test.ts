import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inRepository } from './pawl.js';
import { builtSurface, recordedSurface, without } from './surface.js';

test('all that was promised is still there, and all that is there is promised', async () => {
  const [recorded, built] = [recordedSurface(), await builtSurface()];
  const why = "A release promised these, and users' scripts and programs depend on them. Put them back";
  expect(without(recorded, built), why).toEqual([]);
  const how = 'These are new. If each can be kept for good, record them with `node scripts/record-surface.js`';
  expect(without(built, recorded), how).toEqual([]);
});

test('the record keeps all that each release promised', () => {
  for (const version of readdirSync(inRepository('e2e/releases'))) {
    const promised = readFileSync(inRepository(`e2e/releases/${version}/surface.txt`), 'utf8')
      .trimEnd()
      .split('\n');
    expect(without(promised, recordedSurface()), version).toEqual([]);
  }
});

test('a lost value or line is a removal, and a gained one is not', () => {
  expect(without(['stop: "a" | "b"', 'export run'], ['stop: "a" | "c"'])).toEqual(['stop: "b"', 'export run']);
  expect(without(['stop: "a"'], ['stop: "a" | "c"', 'export run'])).toEqual([]);
});
