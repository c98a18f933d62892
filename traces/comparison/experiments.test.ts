import { expect, test } from 'vitest';
import { curveLines } from '../../cli/compare/csv.js';
import { FORMATS } from '../../cli/compare/formats.js';
import { scratch } from '../../e2e/scratch.js';
import { RunFolder } from '../run-folder.js';
import { compareRuns, type Comparison } from './comparison.js';

// The expected statistics are those of SciPy 1.17.1 and statsmodels 0.15.0.

const HASH = '0'.repeat(64);
const LIMITS = { rounds: 3, agentTimeMs: 1, roundTimeMs: null, pollMs: 0, recheck: 1 };
const SETTINGS = { agent: 'a', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [], ...LIMITS };
const CALL = { type: 'model-call', provider: 'p', model: 'm', id: null, compaction: false };
const USAGE = { inputTokens: 90, outputTokens: 10, cachedTokens: 0, cacheWriteTokens: 0, cost: 1 };

interface Trial {
  id: string;
  /** One string for each checkpoint, and one letter for each unit: R if it passes. A model call follows each. */
  states: string[];
  header?: object;
  /** Whether each unit needs the one before it. A unit that is still sealed has the letter S. */
  chain?: boolean;
}

async function runOf(trials: Trial[], settings: object = {}): Promise<RunFolder> {
  const run = new RunFolder(scratch());
  for (const [at, { id, states, header, chain }] of trials.entries()) {
    const units = [...states[0]].map((_, index) => ({
      id: `u${index}`,
      needs: chain && index > 0 ? [`u${index - 1}`] : [],
      tested: true,
    }));
    const task = { id, stored: HASH, digest: HASH, category: null, tags: [], units };
    const changes = (state: string): object[] =>
      units
        .map(({ id }, index) => ({ unit: id, [state[index] === 'R' ? 'passed' : 'failed']: ['x'], fault: null }))
        .filter((_, index) => state[index] !== 'S');
    const attempt = 1 + trials.slice(0, at).filter((earlier) => earlier.id === id).length;
    await run.trace(`trials/${id}/${attempt}`).append(0, [
      { type: 'started', format: 1, task, attempt, settings: { ...SETTINGS, ...settings }, unclaimed: 1, ...header },
      ...states.flatMap((state, checkpoint) => [
        { type: 'snapshot', trigger: checkpoint ? 'round-end' : 'start', tree: HASH, content: HASH },
        // The agent works on while the snapshot is tested.
        { ...CALL, ...USAGE },
        {
          ...{ type: 'checkpoint', checkpoint, parent: checkpoint ? checkpoint - 1 : null },
          ...{ snapshot: 1 + 3 * checkpoint, units: changes(state), protectedChanges: [] },
        },
      ]),
      { type: 'ended', stop: 'rounds' },
    ]);
  }
  return run;
}

const tasksOf = (states: string[]): Trial[] => states.map((state, index) => ({ id: `t${index}`, states: [state] }));
const unitsOf = (states: string[]): Trial[] =>
  states.flatMap((state, task) =>
    [...state].map((letter, unit) => ({
      id: `t${task}@u${unit}`,
      states: [letter],
      header: { isolated: { task: `t${task}`, unit: `u${unit}`, layer: Math.min(unit, 1) } },
    })),
  );
const compare = async (...runs: Promise<RunFolder>[]): Promise<Comparison> =>
  compareRuns((await Promise.all(runs)).map((run, index) => [`run${index}`, run]));
const within = (margin: number, ends: number[]): unknown[] =>
  ends.map((end) => expect.toSatisfy((value: number) => Math.abs(value - end) <= margin));

test('main effects are the coefficients of ols("y ~ agent + loop + C(task)"), and need a full matrix', async () => {
  const cells = [
    runOf(tasksOf([...'NNNNRNNNRNNN']), { loop: 'single' }),
    runOf(tasksOf([...'RNNRRNNNRNRN'])),
    runOf(tasksOf([...'RRNNRRNRNNRN']), { agent: 'b', model: 'own', loop: 'single' }),
    runOf(tasksOf([...'RRRRRRNRRNRR']), { agent: 'b', model: 'own' }),
  ];
  const comparison = await compare(...cells);
  expect(comparison.effects.filter(({ metric }) => metric === 'resolveRate')).toMatchObject([
    {
      factor: 'agent',
      a: 'a',
      b: 'b',
      runs: 2,
      difference: expect.closeTo(0.375, 12),
      interval: within(0.001, [0.125, 0.625]),
    },
    // The p is that of permutation_test().
    {
      factor: 'loop',
      b: 'ralph',
      difference: expect.closeTo(0.2916666666666673, 12),
      interval: within(0.001, [0.125, 0.4583]),
      p: 0.03125,
    },
  ]);
  expect(FORMATS.markdown(comparison).join('\n')).toContain('| loop | ralph | single | resolve rate | 12 | +29.2 |');
  expect(FORMATS.csv(comparison).join('\n')).toMatch(/^,,effect.resolveRate,0.375,.*,12,tasks,agent,b,a,/m);
  expect((await compare(...cells.slice(1))).effects).toEqual([]);
});

test('regressions have a paired test', async () => {
  const ending = (last: string): Trial[] => [...'1234567890'].map((id) => ({ id, states: ['RR', last] }));
  const comparison = await compare(runOf(ending('RR')), runOf(ending('RN')));
  expect(comparison.differences[2]).toMatchObject({
    metric: 'settledRegressionRate',
    difference: 0.5,
    pHolm: expect.closeTo(3 / 512, 12),
  });
  expect(FORMATS.text(comparison).join('\n')).toMatch(/regression rate +10 +\+50\.0 +too little data .* worse/);
  expect(FORMATS.csv(comparison).join('\n')).toContain('run1,run0,settledRegressionRate,0.5,,,');
});

test('the gap of one task is tested over its units, in either order', async () => {
  const [alone, long] = [runOf(unitsOf(['RRRRRRRRN'])), runOf(tasksOf(['RNNNNNNNN']))];
  for (const comparison of [await compare(alone, long), await compare(long, alone)]) {
    expect(comparison).toMatchObject({
      differences: [],
      isolationGaps: [{ units: 9, alone: 8 / 9, inLongRun: 1 / 9 }],
    });
    const [gap] = comparison.isolationGaps;
    expect(gap).toMatchObject({ over: 'units', test: 'mcnemar', difference: 7 / 9, p: expect.closeTo(0.015625, 12) });
    expect(gap.byLayer).toMatchObject([
      { layer: 0, difference: 0 },
      { layer: 1, difference: 7 / 8, pHolm: expect.closeTo(1 / 32, 12) },
    ]);
    expect(gap.lostUnits.map(({ unit, cause }) => `${unit} ${cause}`)).toEqual([...'1234567'].map((n) => `u${n} loop`));
    expect(comparison.warnings.join()).not.toContain('differ in');
    expect(FORMATS.csv(comparison).join('\n')).toMatch(/,isolation.lostUnit,1,.*,1,t0,u7,loop$/m);
  }
});

test('the gap of many tasks is tested over tasks, as bootstrap(paired=True) does a ratio of sums', async () => {
  const sizes = Array.from({ length: 12 }, (_, task) => 3 + (task % 4));
  const states = sizes.map((size, task) => 'N'.repeat(((task * 5) % 3) + Number(size === 6)).padStart(size, 'R'));
  const { isolationGaps } = await compare(
    runOf(unitsOf(sizes.map((size) => 'R'.repeat(size)))),
    runOf(tasksOf(states)),
  );
  expect(isolationGaps).toMatchObject([
    { over: 'tasks', tasks: 12, difference: 0.2777777777777778, interval: within(0.005, [0.1695, 0.386]) },
  ]);
});

test('another agent, another start and a graph that was shown are pointed out', async () => {
  const origin = { run: 'first', attempt: 1, checkpoint: 2, startsAt: 0, rounds: 1 };
  const fork = { ...origin, atRoundEnd: true, claims: [], lateClaims: [], failedUnits: [], brokenTests: [] };
  const comparison = await compare(
    runOf(tasksOf(['N'])),
    runOf([{ id: 't0', states: ['N'], header: { fork } }], { showGraph: true }),
    runOf(unitsOf(['N']), { agent: 'b' }),
  );
  expect(comparison.warnings).toContain('run0 and run1 differ in the points at which they began.');
  expect(comparison.warnings.join()).toContain('run0 and run2 differ in their agent or model');
  expect(FORMATS.text(comparison).join('\n')).toMatch(/checkpoint 2 of first[^]*run1 .*shown to the agent/);
});

test('a curve follows what was spent before each snapshot, through a regression, to the final rates', async () => {
  const trials = [
    { id: 'one', states: ['NN', 'RN', 'RR'] },
    { id: 'two', states: ['NN', 'RR', 'RR', 'RN'] },
  ];
  const lines = curveLines(await compare(runOf(trials)));
  expect(lines.filter((line) => line.includes('tokens'))).toEqual(
    ['0,0,0', '100,0.75,0.5', '200,1,1', '300,0.75,0.5', '400,0.75,0.5'].map((point) => `run0,tokens,${point}`),
  );
  expect(lines.at(-1)).toBe('run0,cost,4,0.75,0.5');
});

test('a setting that changes with the agent does not pass for its effect', async () => {
  const cell = (agent: string, loop: string, guidance?: string): Promise<RunFolder> =>
    runOf(tasksOf(['R']), { agent, loop, guidance });
  const cells = [cell('a', 'single'), cell('a', 'single', 'x'), cell('b', 'ralph'), cell('b', 'ralph', 'x')];
  expect((await compare(...cells)).effects).toEqual([]);
});

test('a gap that is only blocking says so', async () => {
  const comparison = await compare(runOf(unitsOf(['RNRR'])), runOf([{ id: 't0', states: ['RNSS'], chain: true }]));
  expect(comparison.isolationGaps).toMatchObject([{ difference: 0.5, blocked: 0.5 }]);
  expect(FORMATS.csv(comparison).join('\n')).toContain('run0,run1,isolation.blocked,0.5,');
  expect(FORMATS.text(comparison).join('\n')).toMatch(/all the layers.*\n.*too sure/);
});

test('a unit is a mean over its attempts, on each side', async () => {
  const alone = runOf([...unitsOf(['RR']), ...unitsOf(['RN'])]);
  const long = runOf(['RR', 'RN', 'NS', 'NS'].map((state) => ({ id: 't0', states: [state], chain: true })));
  expect((await compare(long, alone)).isolationGaps).toMatchObject([
    { alone: 0.75, inLongRun: 0.375, difference: 0.375, blocked: 0.125, test: 'bootstrap', intervalSupported: false },
  ]);
});

test('all else that differs between an isolated and a continuous run is pointed out', async () => {
  const alone = runOf(unitsOf(['R']), { agent: 'b', guidance: 'x', loop: 'single' });
  const warnings = (await compare(alone, runOf(tasksOf(['N', 'N'])))).warnings.join();
  for (const what of ['tasks (they share 1, of 1 and 2;', 'their agent or model', 'their loop', 'guidance'])
    expect(warnings).toContain(`differ in ${what}`);
});
