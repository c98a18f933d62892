import { expect, test } from 'vitest';
import { needsDocker } from './docker.js';
import { makeDataSet } from './loopsbench-tasks.js';
import { agent, roundFile, run, stateOf } from './pawl.js';

test('oracle resolves each variant of the layout', async (context) => {
  needsDocker(context);
  const { result, stderr } = await run(makeDataSet(), ['--agent', 'oracle']);
  const resolved = { outcome: 'resolved', upstream: { resolved: true } };
  expect(result.trials, stderr).toMatchObject([resolved, resolved, resolved]);
  expect(result.trials.map(stateOf)).toEqual([
    { lexer: 'done', parser: 'done' },
    { 101: 'done', 102: 'untested', 103: 'done' },
    { lexer: 'done', parser: 'done' },
  ]);
});

test('noop resolves none', async (context) => {
  needsDocker(context);
  const { result, stderr } = await run(makeDataSet(), ['--agent', 'noop', '--rounds', '1']);
  const unresolved = { outcome: 'unresolved', upstream: { resolved: false } };
  expect(result.trials, stderr).toMatchObject([unresolved, unresolved, unresolved]);
  expect(result.trials.map(stateOf)).toEqual([
    { lexer: 'ready', parser: 'sealed' },
    { 101: 'ready', 102: 'untested', 103: 'sealed' },
    { lexer: 'ready', parser: 'sealed' },
  ]);
});

test('a planted regression shows in its own unit, and the agent sees no test or patch', async (context) => {
  needsDocker(context);
  const script = `ls requirements; ls -d /tests /task /task-assets gold_patches 2>/dev/null
touch lexer.done parser.done; commit; rm lexer.done; claim lexer parser`;
  const { result, out } = await run(makeDataSet(), [...agent(script), '--recheck', '0']);
  expect(result.trials.map(stateOf)).toEqual([
    { lexer: 'regressed', parser: 'done' },
    { 101: 'regressed', 102: 'untested', 103: 'done' },
    { lexer: 'regressed', parser: 'done' },
  ]);
  expect(result.trials.map(({ regressions }) => regressions)).toMatchObject([
    [{ unit: 'lexer', test: '../tests/lexer/test_outputs.py::test_lexer' }],
    [{ unit: '101', test: 'test_unit_runner.py::test_unit[101]' }],
    [{ unit: 'lexer', test: 'lexer/works' }],
  ]);
  expect(roundFile(out, 1, 'agent.log', 'pulls')).toBe('lexer.yaml\nparser.yaml\n');
});
