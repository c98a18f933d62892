import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Obligations } from '../../../dags/obligations.js';
import { readCtrf } from './ctrf.js';
import { lackedNetwork, reportOf } from './grade.js';
import { meetsAll, readReward, RewardError } from './reward.js';

const SEEDED = { seed: 1, numRuns: 300 };
const ctrf = (tests) => JSON.stringify({ results: { tests: tests.map(([name, status]) => ({ name, status })) } });

test.for([
  [null, '\ufeff1.0\r\n', 1],
  ['{"reward": 0.5, "speed": 9}', '1', 0.5],
  ['{"accuracy": true}', null, 1],
])('reward.json %j and reward.txt %j give %d', ([json, text, value]) => {
  expect(readReward(json, text).value).toBe(value);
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
  ['{"a": 1, "b": 0}', null],
])('reward.json %j and reward.txt %j are no score', ([json, text]) => {
  expect(() => readReward(json, text)).toThrow(RewardError);
});

test('a reward reads back from either file', () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 1, noNaN: true }), (reward) => {
      const read = [readReward(null, `${reward}\n`), readReward(JSON.stringify({ reward }), null)];
      expect(read.map(({ value }) => value)).toEqual([reward, reward]);
    }),
    SEEDED,
  );
});

test('a minimum is not met by a reward that is missing', () => {
  const reward = readReward(null, '0.5');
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
      const report = reportOf({ reward, tests, log: '' }, lock ?? []);
      expect(new Obligations('unit', lock).tally(report).passes).toBe(reward === 1);
    }),
    SEEDED,
  );
});

test('a failed download is blamed only if no test ran', () => {
  const grade = { reward: 0, tests: [], log: 'curl: (6) Could not resolve host: tools.invalid' };
  const others = [{ reward: 1 }, { tests: [['a', 'failed']] }, { log: '1 failed' }];
  expect([{}, ...others].map((other) => lackedNetwork({ ...grade, ...other }))).toEqual([true, false, false, false]);
});
