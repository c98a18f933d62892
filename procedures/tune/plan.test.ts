import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { tuneResult } from './result.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { tune } from './index.js';
import { checkTarget, writeTarget } from './target.js';
import { tuneLines } from '../../cli/tune/text.js';

test('without a model the static guidance is the result, and it says so', async () => {
  const folder = scratch({ 'main.py': 'print(1)', 'test_main.py': '' });
  execFileSync('git', ['init', '-q', folder]);
  const result = tuneResult(
    await (await startProcedure(tune, { repository: folder, out: scratch() }, () => {})).procedure(),
  );
  expect(result).toMatchObject({ stop: 'no-model', version: 0, guidance: expect.stringContaining('python -m pytest') });
  expect(tuneLines(result).join('\n')).toContain('This is static guidance');
});

test('flags that would lose a file, or do nothing, are refused before a run is made', async () => {
  const folder = scratch({ 'AGENTS.md': 'Mine.' });
  symlinkSync('nowhere', join(folder, 'link'));
  const out = join(folder, 'out');
  for (const [flags, message] of [
    [{ write: join(folder, 'AGENTS.md') }, /AGENTS\.md exists.*--force/],
    [{ write: join(folder, 'link'), force: true }, /it is a link/],
    [{ write: join(folder, 'no/such.md') }, /cannot be written/],
    [{ out: folder }, /is not empty/],
    [{ force: true }, /Add --write/],
    [{ probes: 3 }, /--probes: .*Add --model/],
  ])
    await expect(startProcedure(tune, { repository: folder, out, ...flags }, () => {})).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

test('--force covers only what the file held at the start', () => {
  const path = join(scratch({ 'AGENTS.md': 'Mine.' }), 'AGENTS.md');
  const target = checkTarget(path, true);
  writeTarget(target, 'Tuned.', 'copy.md');
  writeTarget(target, 'Tuned.', 'copy.md');
  expect(readFileSync(path, 'utf8')).toBe('Tuned.');
  writeFileSync(path, 'Edited.');
  expect(() => writeTarget(target, 'Tuned.', 'copy.md')).toThrow(/has changed.*Copy copy\.md/);
  expect(readFileSync(path, 'utf8')).toBe('Edited.');
});
