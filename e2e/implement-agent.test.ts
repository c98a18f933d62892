import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, RUNNER, says } from './history.js';
import { anthropic } from './model/anthropic.js';
import { modelServer } from './model/server.js';
import { needsBubblewrap } from './needs.js';
import { pawl, until } from './pawl.js';
import { scratch } from './scratch.js';

const NEEDS = { store: [], search: ['store'], sort: ['store'], page: ['search', 'sort'] };

test('the real Claude Code carries a diamond to a branch, through a refusal and a kill', async (context) => {
  needsBubblewrap(context);
  const { path, commit, git } = repository();
  commit('Start', { 'run.sh': RUNNER, 'src/a': 'good\n', 'tests/a.sh': says('a', 'a', 'good') });
  git('config', 'user.name', 'Ada');
  git('config', 'user.email', 'ada@example.com');
  const tasks = Object.entries(NEEDS).map(([id, dependencies]) => ({ id, title: `Build ${id}`, dependencies }));
  const plan = join(scratch({ 'tasks.json': JSON.stringify({ tasks }) }), 'tasks.json');

  let hasReachedPage = false;
  let mayFinish = false;
  const { env } = await modelServer([anthropic], ({ prompt, results, hasTools }) => {
    const [, id] = /requirement_patches\/(\w+)\.diff/.exec(prompt) ?? [];
    if (!hasTools || results.length > 0) return { say: 'Done.' };
    hasReachedPage ||= id === 'page';
    if (id === 'page' && !mayFinish) return { stall: true };
    const a = id === 'sort' && !prompt.includes('passed before this work') ? 'bad' : 'good';
    const needed = NEEDS[id].map((need) => `test -e src/${need} && `).join('');
    const work = `echo ${a} >src/a && echo good >src/${id} && echo "${says(id, id, 'good')}" >tests/${id}.sh`;
    return { shell: `${needed}${work} && echo done >requirement_patches/${id}.diff` };
  });
  const out = join(scratch(), 'run');
  const agent = ['--agent', 'claude-code', '--model', 'claude-sonnet-4-5'];
  const tests = ['--test', 'sh run.sh', '--recheck', '0'];

  const killed = pawl(['implement', plan, '--repo', path, '--branch', 'work', '--out', out, ...agent, ...tests], {
    env,
  });
  await until(() => hasReachedPage);
  killed.kill('SIGKILL');
  await killed;
  const soFar = git('rev-list', 'main..work').split('\n');
  expect(soFar).toHaveLength(3);
  mayFinish = true;

  const { exitCode, stdout, stderr } = await pawl(['resume', out, '--json'], { env });
  const { items } = JSON.parse(stdout).trials[0].implementation;
  expect([exitCode, items.map(({ verifiedBy, refusals }) => `${verifiedBy} ${refusals.length}`)], stderr).toEqual([
    0,
    ['tests 0', 'tests 0', 'tests 1', 'tests 0'],
  ]);
  expect(git('rev-list', 'main..work~').split('\n')).toEqual(soFar);
  expect((await pawl(['audit', path, '--range', 'main..work', ...tests])).exitCode).toBe(0);
});
