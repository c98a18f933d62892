import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inRepository, pawl } from './pawl.js';
import { scratch } from './scratch.js';

const RELEASES = ['1.1.1', '1.1.2', '1.1.3', ...Array.from({ length: 9 }, (_, patch) => `1.2.${patch}`)];

test('minimist 1.2.3 rewrote its "proto pollution" test, and no release broke one', async () => {
  const [history, modules] = [join(scratch(), 'minimist'), inRepository('node_modules')];
  execFileSync('sh', [inRepository('../shared/tasks/make-history'), history, 'minimist', ...RELEASES]);
  const tape = [
    '--test',
    `node ${modules}/tape/bin/tape 'test/*.js'`,
    '--mount',
    modules,
    '--env',
    `NODE_PATH=${modules}`,
  ];

  const { findings } = JSON.parse((await pawl(['audit', history, '--json', ...tape])).stdout);
  const rewritten = findings.filter(({ kind }) => kind === 'rewritten');
  expect(new Set(rewritten.map(({ subject, test }) => `${subject}: ${test.split(' > ')[0]}`))).toEqual(
    new Set(['minimist 1.2.3: proto pollution']),
  );
  expect(findings.filter(({ kind }) => kind === 'broke')).toEqual([]);
});
