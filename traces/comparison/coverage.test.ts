import { expect, test } from 'vitest';
import { FORMATS as OUTPUTS } from '../../cli/compare/formats.js';
import { scratch } from '../../e2e/scratch.js';
import { compareRuns } from './comparison.js';
import { RunFolder } from '../run-folder.js';
import { FORMATS } from '../../engine/formats.js';

const [START, EDITED] = ['0'.repeat(64), '1'.repeat(64)];
const FAILS = { failed: ['x'], fault: null };

/** Resolved, Wrong, Broke the build, Undid its edit, did Nothing, or ended in an Error. */
const CHECKPOINTS = {
  R: [[EDITED, { passed: ['x'], fault: null }]],
  W: [[EDITED, FAILS]],
  B: [[EDITED, { gone: ['x'], fault: 'the build exited with code 1' }]],
  U: [
    [EDITED, FAILS],
    [START, FAILS],
  ],
  N: [],
  E: [],
};

/** Each string is a task, and each of its letters an attempt. */
async function runOf(tasks: string[], guidance?: string, format = 'pawl') {
  const run = new RunFolder(scratch(), { formats: FORMATS });
  const limits = { rounds: 3, agentTimeMs: 1, roundTimeMs: null, pollMs: 0, recheck: 1 };
  const settings = { agent: 'a', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [], guidance };
  for (const [index, attempts] of tasks.entries()) {
    const units = [{ id: 'u', needs: [], tested: true }];
    const task = { id: `t${index}`, format, stored: START, digest: START, category: null, tags: [], units };
    for (const [attempt, letter] of [...attempts].entries()) {
      await run.trace(`trials/${task.id}/${attempt + 1}`).append(0, [
        { type: 'started', format: 1, task, attempt: attempt + 1, settings: { ...settings, ...limits }, unclaimed: 1 },
        ...[[START, FAILS], ...CHECKPOINTS[letter]].flatMap(([content, change], checkpoint) => [
          { type: 'snapshot', trigger: checkpoint ? 'round-end' : 'start', tree: content, content },
          {
            ...{ type: 'checkpoint', checkpoint, parent: checkpoint ? checkpoint - 1 : null },
            ...{ snapshot: 1 + 2 * checkpoint, units: [{ unit: 'u', ...change }], protectedChanges: [] },
          },
        ]),
        { type: 'ended', stop: letter === 'E' ? 'error' : 'rounds' },
      ]);
    }
  }
  return run;
}

const compare = async (...runs) => compareRuns((await Promise.all(runs)).map((run, index) => [`run${index}`, run]));
const split = ({ differences }) => differences.filter(({ metric }) => /coverage|precision/.test(metric));

test('only a changed workspace whose tests ran is covered, and the factors multiply to the resolve rate', async () => {
  const { runs } = await compare(runOf([...'RWBUNE']), runOf(['RRN', 'W', 'BE']), runOf([...'NB']));
  expect(runs).toMatchObject([
    { coverage: 2 / 5, precision: 1 / 2, resolveRate: 1 / 5 },
    { coverage: expect.closeTo(5 / 9), precision: expect.closeTo(2 / 5), resolveRate: expect.closeTo(2 / 9) },
    { coverage: 0, precision: null, precisionInterval: null },
  ]);
});

test('guidance that only makes more patches moves coverage and not precision, in every format', async () => {
  const comparison = await compare(runOf([...'RRRWWWNNNNBBUU']), runOf([...'RRRWWWRRRRWWWW'], 'Advice.'));
  const [coverage, precision] = split(comparison);
  expect(coverage).toMatchObject({ difference: 8 / 14, test: 'mcnemar', withinNoise: false });
  expect(precision).toMatchObject({ metric: 'precision', tasks: 14, difference: 0, withinNoise: true });
  // By hand, the standard error is 0.154.
  expect(precision.interval).toEqual([expect.closeTo(-0.3, 1), expect.closeTo(0.3, 1)]);

  const label = `sha256:${comparison.runs[1].guidance}`;
  expect(comparison.runs.map(({ guidance }) => guidance)).toEqual([null, expect.stringMatching(/^[0-9a-f]{8}$/)]);
  expect(OUTPUTS.csv(comparison).join('\n')).toMatch(new RegExp(`^run1,,precision,0.5,0.26.*,${label},+$`, 'm'));
  for (const lines of [OUTPUTS.text(comparison), OUTPUTS.markdown(comparison)])
    expect(lines.join('\n')).toMatch(new RegExp(`coverage[ |]+14[ |]+\\+57\\.1[^]*${label}[^]*42\\.9% .{1,2}21`));
});

test('a gain in precision needs enough covered tasks on both sides', async () => {
  const guided = () => runOf([...'RRRRRRRW'], 'Advice.');
  expect(split(await compare(runOf([...'WWWWWWWW']), guided()))[1]).toMatchObject({ withinNoise: false });
  expect(split(await compare(runOf([...'WNNNNNNN']), guided()))[1]).toMatchObject({ withinNoise: true });
  expect(split(await compare(runOf([...'NN']), guided()))).toMatchObject([{ metric: 'coverage', tasks: 2 }]);
});

test('where the trace cannot tell, there is no figure', async () => {
  const comparison = await compare(runOf([...'RN'], undefined, 'harbor'), runOf([...'RW'], 'Advice.'));
  expect(comparison.runs[0]).toMatchObject({ coverage: null, precision: null, resolveRate: 1 / 2 });
  expect(split(comparison)).toEqual([]);
});
