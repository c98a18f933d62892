import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Obligations } from '../../../dags/obligations.js';
import { readCtrf } from './ctrf.js';
import { gradeOf, lackedNetwork, reportOf } from './grade.js';
import { meetsAll, readRewards, RewardError, shortfallOf } from './reward.js';

const SEEDED = { seed: 1, numRuns: 300 };
const ctrf = (tests) => JSON.stringify({ results: { tests: tests.map(([name, status]) => ({ name, status })) } });

test.for([
  [null, '\ufeff1.0\r\n', undefined, null],
  ['{"reward": 0.5, "speed": 9}', '1', undefined, 'its reward is 0.5'],
  ['{"reward": 1, "speed": 9}', null, undefined, null],
  ['{"accuracy": true}', null, undefined, null],
  ['{"a": 1, "b": 1}', null, undefined, null],
  ['{"a": 1, "b": 0.9}', null, undefined, 'its reward "b" is 0.9'],
  ['{"a": 0, "b": 0.9}', null, { b: 0.9 }, null],
  [null, '57', { reward: 60 }, 'its reward is 57, below 60'],
])('reward.json %j and reward.txt %j, with the minimums %j, fall short by %j', ([json, text, minimums, shortfall]) => {
  expect(shortfallOf(readRewards(json, text), minimums)).toBe(shortfall);
});

test('a minimum for a reward that was not written is no score', () => {
  expect(() => shortfallOf(readRewards('{"a": 1}', null), { b: 0 })).toThrow(
    /no reward "b" for --pass-reward, but only: a/,
  );
});

test.for([
  [null, null],
  [null, ''],
  [null, '0x1'],
  [null, '1\n1'],
  [null, '57'],
  ['', '1'],
  ['1', null],
  ['{"reward": "1"}', null],
  ['{}', null],
])('reward.json %j and reward.txt %j are no score', ([json, text]) => {
  expect(() => shortfallOf(readRewards(json, text), undefined)).toThrow(RewardError);
});

test('a reward reads back from either file', () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 1, noNaN: true }), (reward) => {
      const read = [readRewards(null, `${reward}\n`), readRewards(JSON.stringify({ reward }), null)];
      expect(read.map((rewards) => rewards.get('reward'))).toEqual([reward, reward]);
    }),
    SEEDED,
  );
});

test('a minimum is not met by a reward that is missing', () => {
  const reward = readRewards(null, '0.5');
  expect([meetsAll(reward, { reward: 0.5 }), meetsAll(reward, { style: 0 })]).toEqual([true, false]);
});

test('a name in a CTRF report has its worst verdict, and anything else has no tests', () => {
  const statuses = ['failed', 'passed', 'pending'];
  fc.assert(
    fc.property(fc.shuffledSubarray(statuses, { minLength: 1 }), fc.oneof(fc.json(), fc.string()), (some, other) => {
      const worst = statuses.find((status) => some.includes(status)).replace('pending', 'skipped');
      expect([...readCtrf(ctrf(some.map((status) => ['a', status])))]).toEqual([['a', worst]]);
      expect(readCtrf(other).size).toBe(0);
    }),
    SEEDED,
  );
});

test('whatever the tests and the lock say, a unit passes exactly when its reward is 1', () => {
  const name = fc.constantFrom('a', 'b', 'reward');
  const tests = fc.array(fc.tuple(name, fc.constantFrom('passed', 'failed', 'skipped')));
  const lock = fc.option(fc.uniqueArray(name, { minLength: 1 }));
  fc.assert(
    fc.property(fc.constantFrom(0, 0.9, 1), tests, lock, (reward, tests, lock) => {
      const report = reportOf(gradeOf({ reward, tests, log: '' }), lock ?? []);
      expect(new Obligations('unit', lock).tally(report).passes).toBe(reward === 1);
    }),
    SEEDED,
  );
});

test('a failed download is blamed only if no test ran', () => {
  const grade = { reward: 0, tests: [], log: 'curl: (6) Could not resolve host: tools.invalid' };
  const others = [{ reward: 1 }, { tests: [['a', 'failed']] }, { log: '1 failed' }];
  expect([{}, ...others].map((other) => lackedNetwork(gradeOf({ ...grade, ...other })))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});
