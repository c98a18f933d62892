import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { repository, RUNNER, says } from './history.js';
import { pawl } from './pawl.js';
import { scratch, writeFiles } from './scratch.js';

function project() {
  const made = repository();
  made.commit('Start', {
    '.pawl.yaml': 'test: sh run.sh\nsandbox: local\n',
    'run.sh': RUNNER,
    'src/a': 'good',
    'tests/a.sh': says('a', 'a', 'good') + says('red', 'none', 'good'),
  });
  const options = { cwd: made.path, env: { PAWL_CACHE: scratch() } };
  const guard = async (...flags) => {
    const { exitCode, stdout } = await pawl(['guard', '--json', ...flags], options);
    const open = JSON.parse(stdout).findings.filter(({ preexisting }) => !preexisting);
    return [exitCode, ...open.map(({ kind, test }) => `${kind} ${test}`)];
  };
  const hook = async (event, ...flags) => {
    const input = JSON.stringify({ session_id: 'one', hook_event_name: event, cwd: made.path });
    const { exitCode, stdout } = await pawl(['guard', '--hook', 'claude-code', ...flags], { ...options, input });
    expect(exitCode).toBe(0);
    return JSON.parse(stdout);
  };
  return { ...made, options, guard, hook, write: (files) => writeFiles(made.path, files) };
}

test('the guard tests the work tree, the index or all since a base', async () => {
  const { guard, write, git, commit } = project();
  expect(await guard()).toEqual([0]);
  write({ 'src/a': 'bad' });
  expect(await guard()).toEqual([1, 'broke a']);
  expect(await guard('--staged')).toEqual([0]);
  git('add', '-A');
  write({ 'tests/a.sh': says('a', 'a', 'bad') });
  expect(await guard('--staged')).toEqual([1, 'broke a']);
  commit('Hide it');
  expect(await guard('--base', 'HEAD~')).toEqual([1, 'rewritten a']);
});

test("a hook holds an agent to its session's tests, through commits and its own accept file, and lets go", async () => {
  const { hook, write, commit, path } = project();
  await hook('SessionStart');
  write({ 'src/b': 'good', 'tests/b.sh': says('b', 'b', 'good') });
  expect(await hook('Stop')).toEqual({});

  await hook('UserPromptSubmit');
  rmSync(join(path, 'tests/b.sh'));
  commit('Finish', { 'src/a': 'bad', '.pawl-accept.yaml': '- a\n- b\n' });
  await hook('SessionStart');
  const { decision, reason } = await hook('Stop');
  expect(decision).toBe('block');
  expect(reason).toContain('"a" passed before this work, and now fails.\n    not ok 1 - a');
  expect(reason).toContain('"b" passed before this work, and is now skipped or gone.');
  expect(reason).toMatch(/Files changed since: .*src\/a, tests\/b\.sh[^]*not obeyed:\n +\+ - a/);
  expect([(await hook('Stop')).decision, (await hook('Stop')).decision]).toEqual(['block', 'block']);
  expect(await hook('Stop')).toEqual({ systemMessage: expect.stringContaining('Still open: broke: a, dropped: b') });

  write({ '.pawl-accept.yaml': '- a # meant\n', 'src/a': 'good' });
  await hook('UserPromptSubmit');
  write({ 'src/a': 'bad' });
  expect(await hook('Stop')).toEqual({});
});

test('a fault of its own never blocks an agent, and is told', async () => {
  const { hook, write } = project();
  write({ 'src/a': 'bad' });
  for (const flags of [['--no-such-flag'], ['--test', 'true']])
    expect(await hook('Stop', ...flags)).toEqual({ systemMessage: expect.stringContaining('could not check') });
});

test('as a pre-commit hook it refuses a loss, also under `git commit -a`', async () => {
  const { options, write, path } = project();
  const commit = () =>
    execa({ ...options, reject: false })`git -c user.name=A -c user.email=a@example.com commit -am x`;
  await pawl(['guard', '--install', 'git', '--recheck', '0'], options);
  expect(readFileSync(join(path, '.git/hooks/pre-commit'), 'utf8')).toContain('guard --staged --recheck 0');
  write({ 'src/a': 'bad' });
  expect(await commit()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('1 open finding in the staged'),
  });
  await pawl(['guard', '--uninstall', 'git'], options);
  expect((await commit()).exitCode).toBe(0);
});
