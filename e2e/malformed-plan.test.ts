import { expect, test } from 'vitest';
import { agent, LOCAL, makeTask, pawl, run } from './pawl.js';

const HALF = `echo '{"nodes": [' > agent_plans/plan.json`;
const WHOLE = `echo '{"nodes": ["a"]}' > agent_plans/plan.json`;

test('a malformed plan is shown as that, with the reason', async () => {
  const { trial, out } = await run(makeTask({ a: [] }), [...agent(HALF), ...LOCAL, '--rounds', '1']);
  expect(trial.metrics).toMatchObject({ plan: null, planFault: expect.stringMatching(/plan\.json: .*not valid JSON/) });
  expect((await pawl(['score', out])).stdout).toMatch(/Malformed plan .*not valid JSON/);
});

test('a plan that is mended is no fault', async () => {
  const { trial } = await run(makeTask({ a: [] }), [...agent(HALF, WHOLE), ...LOCAL, '--rounds', '2']);
  expect(trial.metrics.plan).not.toBeNull();
  expect(trial.metrics).not.toHaveProperty('planFault');
});
