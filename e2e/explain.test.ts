import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent, inRepository, LOCAL, makeTask, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

const CALC = inRepository('examples/tasks/calc');
const json = async (...args) =>
  JSON.parse((await pawl([...args, '--json'], { env: { PAWL_TEMPORAL_BIN: '/none' } })).stdout);

test('every unfinished unit gets its cause, and the trial its claims, patches, own tests and plans', async () => {
  const adds = (...files) => files.map((file) => `--- /dev/null\n+++ b/${file}\n@@ -0,0 +1 @@\n+x\n`).join('');
  const units = { good: [], broken: [], wrong: [], behind: ['wrong'], omitted: [], idle: [], early: ['good'] };
  const task = makeTask(units, {}, { 'gold/good.diff': adds('good.one', 'good.two') });
  const plan = (edges) =>
    `echo '{"nodes": ["good", "broken", "wrong", "behind", "idle", "early"], "edges": [${edges}]}' > agent_plans/plan.json`;
  const moves = agent(
    `${plan('')}; build good broken; claim broken early; echo 'test -e good.one' > agent_tests/good.sh; echo true > agent_tests/other.sh`,
    `${plan('{"from": "wrong", "to": "behind"}')}; rm broken.two; claim wrong; printf -- '${adds('good.one')}' > requirement_patches/good.diff`,
  );
  const { trial, out } = await run(task, [...moves, ...LOCAL, '--rounds', '2']);

  expect(trial.units).toMatchObject({
    good: { cause: null },
    broken: { cause: 'state', evidence: { checkpoint: 2, round: 2, files: ['broken.two'] } },
    wrong: { cause: 'implementation', evidence: { tests: ['one', 'two'] } },
    behind: { cause: 'blocked', evidence: { blockedBy: ['wrong'] } },
    omitted: { cause: 'plan', evidence: { missingNode: 'omitted' } },
    idle: { cause: 'loop', evidence: { stop: 'rounds' } },
    early: { cause: 'plan', evidence: { missingEdge: { from: 'good', to: 'early' } } },
  });
  expect(trial.regressions).toMatchObject([{ files: ['broken.two'], workingOn: ['good', 'wrong'], repairMs: null }]);
  expect(trial.plans.map(({ round, edgeF1 }) => [round, edgeF1])).toEqual([
    [1, 0],
    [2, 2 / 3],
  ]);
  expect(trial.metrics).toMatchObject({
    falseClaims: 2,
    patch: { lengthRatio: 1 / 2, jaccard: 1 },
    authoredTests: { count: 2, failToPass: 1 / 2, ratio: 2 / 14, placementJsd: expect.closeTo(0.6894, 3) },
    plan: { branchSwitchRate: 2 / 3 },
  });
  const compared = await pawl(['compare', out, `${out}/.`]);
  expect(compared.stdout).toMatch(/within noise[^]*Planning[^]*0\.67/);
});

test("a task's drawings score 1 against it, on either side", async () => {
  for (const format of ['mermaid', 'dot']) {
    const drawing = join(scratch({ drawing: (await pawl(['graph', CALC, '--format', format])).stdout }), 'drawing');
    expect(await json('plan', drawing, '--against', CALC)).toMatchObject({ edgeF1: 1, unmatched: [] });
    expect(await json('plan', CALC, '--against', drawing)).toMatchObject({ edgeF1: 1, unmatched: [] });
  }
  expect(await json('graph', CALC)).toMatchObject({ width: 4, criticalPath: { length: 4 } });
});

test('items that name no unit or several are listed, until a map says which they are', async () => {
  const folder = scratch({
    'plan.md': '- Error type\n- The Lexer\n- parser and printer\n',
    'map.yaml': 'Error type: errors\n',
    'half.json': '{"nodes": [',
  });
  const against = ['plan', join(folder, 'plan.md'), '--against', CALC];

  expect(await json(...against)).toMatchObject({
    edgeF1: 0,
    unmatched: ['Error type'],
    ambiguous: [{ units: ['parser', 'printer'] }],
  });
  expect(await json(...against, '--map', join(folder, 'map.yaml'))).toMatchObject({
    edgePrecision: 1 / 2,
    unmatched: [],
  });
  expect(await pawl(['plan', join(folder, 'half.json'), '--against', CALC])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/half\.json: .*not valid JSON/),
  });
});
