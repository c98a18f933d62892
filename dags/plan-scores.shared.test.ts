import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scoreEdges } from './plan-scores.js';

test('edge scores agree with the reference scores of 80 LoopsBench graphs', () => {
  const tasks = JSON.parse(readFileSync(new URL('../../shared/data/loopsbench-graphs.json', import.meta.url), 'utf8'));
  expect(Object.keys(tasks)).toHaveLength(80);
  for (const [name, { plan, planScores, ...truth }] of Object.entries(tasks)) {
    const scores = scoreEdges(plan, truth);
    for (const field of ['edgePrecision', 'edgeRecall', 'edgeF1']) {
      expect(scores[field], `${field} of ${name}`).toBeCloseTo(planScores[field], 12);
    }
  }
});
