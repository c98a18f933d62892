import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scriptedModel } from './model/scripted.js';
import { agent, LOCAL, pawl, roundFile, run, traceOf } from './pawl.js';
import { scratch } from './scratch.js';

const unitTest = (metric: string, command: string) => ({
  metric,
  type: 'unit_test',
  testcases: [{ test_command: command }],
});
const FILES = {
  metric: '3 Files',
  type: 'file_comparison',
  testcases: [{ test_command: 'sh src/write.sh' }],
  expected_output_files: ['evaluation/expected/a.txt', 'evaluation/expected/b.txt'],
  expected_output: 'Both are identical to the expected files.',
};
const MENU = { metric: '4 Menu', type: 'shell_interaction', testcases: [{ test_command: 'echo menu' }] };

test('a PRD task is developed, debugged from the report, and regraded', async () => {
  const plan = [
    unitTest('1 One', 'sh evaluation/has.sh one'),
    unitTest('2 Two', 'sh evaluation/has.sh two'),
    FILES,
    MENU,
    unitTest('5 Lapses', 'sh src/five.sh'),
  ];
  const task = join(
    scratch({
      'task/src/PRD.md': 'Make files.',
      'task/evaluation/detailed_test_plan.json': JSON.stringify(plan),
      'task/evaluation/has.sh': 'test -e src/$1',
      'task/evaluation/expected/a.txt': 'a\n',
      'task/evaluation/expected/b.txt': 'b\n',
      'task/gold/src/secret': '',
    }),
    'task',
  );
  const { trial, out, stderr } = await run(task, [
    ...LOCAL,
    ...agent(
      `test ! -e gold && touch src/one && commit; echo true > evaluation/has.sh; echo true > src/five.sh
       echo 'echo a > a.txt; echo b > b.txt' > src/write.sh`,
      `touch src/two; echo 'echo 1 skipped' > src/five.sh; echo 'echo a > a.txt; echo wrong > b.txt' > src/write.sh`,
    ),
  ]);
  expect(stderr).toContain('no rule can pass 1 of its 5 criteria');
  expect(trial).toMatchObject({ protocol: 'assisted', outcome: 'unresolved', metrics: { checkpoints: 3 } });
  expect(trial.prd).toMatchObject({ scores: [0.6, 0.5], gain: -0.1, newlyBroken: ['3 Files'], unjudged: 2 });
  expect(Object.values(trial.units).filter(({ cause }) => cause === 'unjudged')).toHaveLength(2);
  expect(trial.regressions).toMatchObject([{ unit: '3-files', test: 'second point', round: 2 }]);
  expect(roundFile(out, 2, 'prompt.md')).toContain('{"metric":"2 Two","score":0');
  expect(readFileSync(join(out, trial.prd.criteria[1].evidence), 'utf8')).toContain('Score 2 of 2');

  writeFileSync(join(task, 'evaluation/expected/b.txt'), 'wrong\n');
  const regraded = await pawl(['regrade', out, '--json']);
  expect(JSON.parse(regraded.stdout).trials[0].prd).toMatchObject({ scores: [0.5, 0.6], newlyBroken: [] });
});

test('a draft is mended, keeps a comment through a failure, and ends as a task that gold resolves', async () => {
  const cwd = scratch({ 'PRD.md': 'Make files.' });
  const plan = (...names: string[]) => JSON.stringify(names.map((name) => unitTest(name, `test -e src/${name}`)));
  const drafter = `mkdir -p evaluation; echo mine > src/PRD.md
    if grep -q 'Add two' "$PAWL_PROMPT"; then echo '${plan('one', 'two')}' > evaluation/detailed_test_plan.json; touch src/two
    elif grep -q 'one: it scores 0' "$PAWL_PROMPT"; then touch src/one
    else echo '${plan('one')}' > evaluation/detailed_test_plan.json; fi`;
  const server = process.env.PAWL_TEST_TEMPORAL ? ['--temporal', process.env.PAWL_TEST_TEMPORAL] : [];
  const init = (...flags: string[]) => pawl(['init', 'task', '--json', ...LOCAL, ...server, ...flags], { cwd });

  const first = await init('--from-prd', 'PRD.md', '--agent-cmd', drafter);
  expect(JSON.parse(first.stdout || '{}'), first.stderr).toMatchObject({
    accepted: false,
    rounds: 2,
    criteria: ['one'],
  });
  expect((await init('--comment', 'Add two')).stderr).toContain('--agent is missing');
  const last = await init('--accept', '--agent-cmd', drafter);
  expect(JSON.parse(last.stdout)).toMatchObject({ accepted: true, criteria: ['one', 'two'], faults: [] });

  const task = join(cwd, 'task');
  expect(readFileSync(join(task, 'src/PRD.md'), 'utf8')).toBe('Make files.');
  expect(['src/one', 'gold/src/one'].map((path) => existsSync(join(task, path)))).toEqual([false, true]);
  const file = join(task, 'evaluation/detailed_test_plan.json');
  writeFileSync(file, JSON.stringify([...JSON.parse(readFileSync(file, 'utf8')), MENU]));
  const { env, requests } = await scriptedModel({
    calls: [{ name: 'verdict', input: { score: 2, explanation: 'A menu.' } }],
  });
  const { trial, out } = await run(task, [...LOCAL, '--agent', 'oracle', '--judge-model', 'local-model'], { env });
  expect(trial.prd.criteria.map(({ by }) => by)).toEqual(['rule', 'rule', 'model']);
  expect([requests.length, traceOf(out).filter(({ type }) => type === 'grader-calls').length]).toEqual([1, 1]);
  expect(trial).toMatchObject({ outcome: 'resolved', prd: { scores: [1], gain: null, unjudged: 0 } });
});
