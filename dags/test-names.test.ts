import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Obligations } from './obligations.js';
import { TestNames } from './test-names.js';

const NOW = Date.UTC(2031, 2, 1, 0, 0, 30);
const SEEDED = { seed: 15, numRuns: 100 };
const passing = (...names: string[]) => new Map(names.map((name) => [name, 'passed']));
const uuid = (n: number) => `${n.toString(16).padStart(8, '0')}-1c2d-4e3f-8a9b-0c1d2e3f4a5b`;
const settled = async (known: string[], first: string[], later = first) => {
  const { tests } = await new TestNames(known).settle(passing(...first), async () => passing(...later), NOW);
  return [...tests.keys()];
};

test.each([
  ['t[2031-02-28]', 't[2031-03-01]'],
  ['t[2030-01-31T23:59:59.999999]', 't[2031-03-01T00:00:30+01:00]'],
  ['at 1930089000123', `at ${NOW}`],
  ['at 1930089000.25', `at ${NOW / 1000}`],
  [
    'on Fri Feb 28 2031 23:59:59 GMT+0000 (Coordinated Universal Time)',
    'on Sat Mar 01 2031 01:00:30 GMT+0100 (Central European Standard Time)',
  ],
  ['on Fri, 28 Feb 2031 23:59:59 GMT', 'on Sat, 01 Mar 2031 00:00:30 GMT'],
  ['on 2/28/2031, 11:59:59 PM', 'on 3/1/2031, 12:00:30 AM'],
  ['TestA/2031-02-28_23:59:59.5_+0000_UTC_m=+0.000012', 'TestA/2031-03-01_00:00:30.123456789_+0000_UTC_m=+0.002'],
  ['TestA/Fri_Feb_28_23:59:59_UTC_2031', 'TestA/Sat_Mar__1_00:00:30_UTC_2031'],
  ['backup-20310228-235959', 'backup-20310301-000030'],
  ['t[<object object at 0x7f3a2c1b0e80>]', 't[<object object at 0x10a2b4f10>]'],
  ['TestA/0xc000012345', 'TestA/0xc0000a6010'],
  ['[1] java.lang.Object@1b6d3586', '[1] java.lang.Object@faceb'],
  ["t[{'a': {1, 2}, 'b': (3, 4)}]", "t[{'b': (3, 4), 'a': {2, 1}}]"],
  ['TestA/{"x",_"y"}', 'TestA/{"y",_"x"}'],
  ['has [red, green]', 'has [green, red]'],
])('%s is %s, even if that comes out the same every time', async (before, after) => {
  expect(await settled([before], [after])).toEqual([before]);
});

const DOUBTFUL = [
  [`t[${uuid(1)}]`, `t[${uuid(2)}]`, `t[${uuid(3)}]`],
  ['t[2020-01-01]', 't[2021-06-30]', 't[2021-07-01]'],
  ['on 127.0.0.1:40123', 'on 127.0.0.1:5999', 'on 127.0.0.1:33001'],
  ['reads tmpab_cd12x.txt', 'reads tmp_q8zzzzz.txt', 'reads tmpkkkwwwee.txt'],
  ['token qwhdkzpa', 'token mmbxuoie', 'token zlkcjwer'],
  ['token 4fzyo82mvyq', 'token kxhwpqnrus', 'token 9z1k2j3h4g5'],
  ['key -aB3_x9Qk-Z', 'key Zk29dmQpx0w', 'key q_-8snWm2Lo'],
  ['t[red-green-blue]', 't[blue-red-green]', 't[green-blue-red]'],
  ['mask 0xDEADBEEF', 'mask 0xCAFEBABE', 'mask 0x8BADF00D'],
  ['t[(1, 2)]', 't[(2, 1)]', 't[(1, 2)]'],
];

test.each(DOUBTFUL)('%s is %s only if another run changes it again', async (before, after, later) => {
  expect(await settled([before], [after], [later])).toEqual([before]);
  expect(await settled([before], [after])).toEqual([after]);
});

test('a changing test with other words does not stand for one that has gone', async () => {
  const [accepts, rejects] = [(n) => `accepts ${uuid(n)}`, (n) => `rejects ${uuid(n)}`];
  expect(await settled([accepts(1)], [rejects(2)], [rejects(3)])).toEqual([rejects(2)]);

  const names = new TestNames([accepts(1)]);
  await names.settle(passing(accepts(2)), async () => passing(accepts(3)), NOW);
  expect([...names.guess(passing(rejects(4))).tests.keys()]).toEqual([rejects(4)]);
  expect(names.doubts(names.guess(passing(accepts(4))), NOW)).toBe(false);
  expect(names.constantPartsOf(accepts(1))).toEqual(['accepts ', '']);
});

test('whatever the names, each test is kept with its verdict, and a known name is never changed', () => {
  const names = fc.uniqueArray(fc.oneof(fc.string(), fc.stringMatching(/^[ab1{}[\](), :#-]{0,8}$/)));
  fc.assert(
    fc.property(names, names, (known, reported) => {
      const tests = new Map(reported.map((name, index) => [name, index % 2 ? 'passed' : 'failed']));
      const guess = new TestNames(known).guess(tests);
      expect([...guess.tests.values()]).toEqual([...tests.values()]);
      for (const name of reported) if (known.includes(name)) expect(guess.tests.get(name)).toBe(tests.get(name));
    }),
    SEEDED,
  );
});

test('a fixed row regresses by its name, and changing tests of one shape by their count', async () => {
  const outcome = fc.constantFrom('passed', 'passed', 'failed', null);
  const three = fc.array(outcome, { minLength: 3, maxLength: 3 });
  const spelling = fc.constantFrom(
    uuid,
    (n) => new Date(NOW + n).toISOString(),
    (n) => `port ${40000 + n}`,
  );
  await fc.assert(
    fc.asyncProperty(spelling, fc.array(fc.tuple(three, three), { maxLength: 6 }), async (spell, steps) => {
      const [names, obligations] = [new TestNames(), new Obligations('unit', null)];
      const fixed = [0, 1, 2].map((n) => `t[${spell(n)}]`);
      const allPass = ['passed', 'passed', 'passed'];
      const count = (verdicts) => verdicts.filter((verdict) => verdict === 'passed').length;
      let serial = 10;
      let before = [allPass, allPass];
      for (const [at, [rows, changing]] of [before, before, ...steps].entries()) {
        const run = async () => {
          const tests = [
            ...changing.map((verdict) => [`t[${spell(serial++)}]`, verdict]),
            ...rows.map((verdict, row) => [fixed[row], verdict]),
          ];
          return new Map(tests.filter(([, verdict]) => verdict));
        };
        const { tests } = await names.settle(await run(), run, NOW);
        const broke = obligations.record(at, { tests, fault: null }, undefined).map(({ test }) => test);
        const brokenRows = fixed.filter((_, row) => before[0][row] === 'passed' && rows[row] !== 'passed');
        expect(broke.filter((name) => fixed.includes(name)).sort()).toEqual(brokenRows);
        expect(broke.length - brokenRows.length).toBe(Math.max(0, count(before[1]) - count(changing)));
        expect(obligations.size).toBe(6);
        before = [rows, changing];
      }
    }),
    SEEDED,
  );
});

test('100,000 changing tests of one shape stay as many', () => {
  const run = (from: number) => Array.from({ length: 100_000 }, (_, n) => `t[${uuid(from + n)}]`);
  const known = run(0);
  const { tests } = new TestNames(known).guess(new Map(run(100_000).map((name) => [name, 'passed'])));
  expect([...tests.keys()].join()).toBe(known.join());
});
