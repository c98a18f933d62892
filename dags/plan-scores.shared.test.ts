import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { comparePlan } from './plan-comparison.js';

test('plan scores agree with the reference scores of 80 LoopsBench graphs', () => {
  const tasks = JSON.parse(readFileSync(new URL('../../shared/data/loopsbench-graphs.json', import.meta.url), 'utf8'));
  expect(Object.keys(tasks)).toHaveLength(80);
  for (const [name, { plan, planScores, ...truth }] of Object.entries(tasks)) {
    const scores = comparePlan(plan, truth);
    for (const [field, value] of Object.entries(planScores)) {
      expect(scores[field], `${field} of ${name}`).toEqual(value === null ? null : expect.closeTo(value, 12));
    }
  }
});
