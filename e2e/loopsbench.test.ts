import { expect, test } from 'vitest';
import { needsDocker } from './docker.js';
import { foldersTask, makeDataSet } from './loopsbench-tasks.js';
import { agent, pawl, roundFile, run, stateOf } from './pawl.js';
import { startHelloServer } from './web-server.js';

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

test('a verifier that lacks the network is an error before any round, and passes with its host allowed', async (context) => {
  needsDocker(context);
  const { host, throughProxy } = await startHelloServer();
  const install = `${throughProxy} 2>/dev/null || { echo 'Temporary failure in name resolution'; exit 1; }\n`;
  const tasks = makeDataSet({ task: foldersTask({ 'run-tests.sh': install + foldersTask()['run-tests.sh'] }) });
  const offline = await run(tasks, agent('claim lexer parser'));
  const allowed = await run(tasks, ['--agent', 'oracle', '--tester-allow-host', host]);

  expect(offline.trial).toMatchObject({ outcome: 'error', metrics: { rounds: 0 } });
  expect(offline.trial.error).toMatch(/--tester-network open.*--tester-allow-host/);
  expect(allowed.trial).toMatchObject({ outcome: 'resolved', testerAllowHosts: [host] });
  expect((await pawl(['compare', offline.out, allowed.out])).stdout).toContain("differ in the tester's network access");
});
