import { expect, test } from 'vitest';
import { coverageOf } from './coverage.js';

test("a package that reports no test is named, even if another package's name starts with its own", () => {
  const suites = ['core', 'core-utils'].map((name) => ({ package: name, command: 'npm test' }));
  const notes = {
    recognised: [{ setup: null, build: null, suites, leftOut: [] }],
    audited: [{ commit: 0, checkpoint: 0, unreached: [] }],
  };
  const record = { header: { history: { commits: [], job: { kind: 'audit' } } }, notesOf: (type) => notes[type] };

  expect(coverageOf(record, new Map([['core-utils > adds', 'passed']])).leftOut).toEqual([
    'The test command of core reported no test.',
  ]);
});
