import { expect, test } from 'vitest';
import { judgeResult, judgings } from './result.js';

/** Each row is a criterion's label, and then its score in each pass. */
function recordOf(...rows) {
  const criteria = rows.map(([label], index) => ({ metric: `m${index}`, type: 'unit_test', label }));
  const notes = rows.flatMap(([, ...scores], criterion) =>
    scores.map((score, pass) => ({ criterion, pass, score, explanation: `pass ${pass}`, transcript: null })),
  );
  return {
    header: { judging: { criteria, repeat: rows[0].length - 1 }, settings: { model: null } },
    standing: { stop: 'finished' },
    graderCalls: [],
    notesOf: () => notes.toReversed(),
  };
}

test('unjudged criteria stay in the denominator, and agree with nothing', () => {
  const result = judgeResult(recordOf([2, 2, 2], [2, 2, 1], [null, null, 2], [0, null, null]));
  expect(result.criteria.map(({ score }) => score)).toEqual([2, 1, 2, null]);
  expect(result.criteria[1].explanation).toBe('pass 1');
  expect(result).toMatchObject({ score: 5 / 8, unjudged: 1 });
  expect(result).toMatchObject({ agreement: { count: 1, of: 3 }, alignment: { count: 1, of: 3 } });
});

test('there is no figure if nothing was judged', () => {
  const result = judgeResult(recordOf([0, null, null]));
  expect(result).toMatchObject({ score: null, agreement: { rate: null }, alignment: { rate: null } });
});

test('judgings come in the order of the plan, with their labels', () => {
  const rows = judgings(recordOf([2, 0, 1], [null, 2, 2])).map(({ metric, score, label }) => [metric, score, label]);
  expect(rows.join(' ')).toBe('m0,0,2 m0,1,2 m1,2, m1,2,');
});
