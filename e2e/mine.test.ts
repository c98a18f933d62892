import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { repository } from './history.js';
import { chat } from './model/chat.js';
import { modelServer, REAL_KEY } from './model/server.js';
import { LOCAL, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

/** As with an import, a test file that loads a missing module ends the whole run. */
const RUNNER = `n=0
check() { n=$((n + 1)); if [ "$2" = "$3" ]; then echo "ok $n - $1"; else echo "not ok $n - $1"; fi; }
for file in test/*.t; do . "./$file"; done
echo "1..$n"
`;
const ADD = '. src/add.sh; check "adds 1*" $(add 1 2) 3\n';
const TEST = ['--test', 'sh test/run.sh', ...LOCAL];

function calculator() {
  const project = repository();
  project.commit('Start', {
    'test/run.sh': RUNNER,
    'test/base.t': 'check "has a name" "$(cat name)" calc\n',
    name: 'calc',
  });
  return project;
}

test('a history becomes a sound task that oracle resolves, with requirements from a model where it gives them', async () => {
  const { path, git, commit } = calculator();
  const news = (count) => ({ 'CHANGELOG.md': 'More.\r\n'.repeat(count) });
  commit('Print with `say`', { 'src/say.sh': 'say() { echo $1; }\n' });
  commit('Bump the action', { 'ci.yml': 'uses: action@v2\n' });
  const add = '. src/say.sh\nadd() { say $(($1 + $2)); }\n';
  commit('Add two numbers (#1)\n\n* Add two numbers', { 'src/add.sh': add, 'test/add.t': ADD, ...news(1) });
  git('checkout', '-qb', 'topic');
  commit('Draw a logo', { 'logo.png': Buffer.from([0, 255, 1]), ...news(2) });
  commit('Test the logo', { 'test/logo.t': 'check "has a logo" "$(ls logo.png)" logo.png\n' });
  git('checkout', '-q', 'main');
  git('merge', '-q', '--no-ff', '--no-edit', 'topic');
  commit('Double a number', {
    'src/double.sh': '. src/add.sh\ndouble() { add $1 $1; }\n',
    'test/add.t': `. src/double.sh; ${ADD}check doubles $(double 2) 4\n`,
    ...news(3),
  });
  const state = () => [git('status', '--porcelain', '--ignored'), git('for-each-ref'), git('count-objects')];
  const before = state();

  const written = { title: 'Twice', requirement: '`double N` prints twice N.' };
  const leaking = { title: 'Add', requirement: 'Write `add() { echo $(($1 + $2)); }`.' };
  const server = await modelServer([chat], ({ prompt }) => ({
    say: prompt.includes('Double a')
      ? JSON.stringify(written)
      : prompt.includes('Add two')
        ? JSON.stringify(leaking)
        : 'No.',
  }));
  const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: REAL_KEY };
  const out = join(scratch(), 'calc');
  const config = join(scratch({ 'mine.yaml': 'model: scripted' }), 'mine.yaml');
  const mined = await pawl(['mine', path, ...TEST, '--out', out, '--config', config, '--json'], { env });
  expect(mined.exitCode, mined.stderr).toBe(0);
  expect(mined.stderr.match(/keeps its commit message/g)).toHaveLength(2);
  expect(mined.stderr).toContain('gave away the implementation');
  expect(mined.stderr).toContain('Settling the edges of unit 3 of 3');
  expect(state()).toEqual(before);
  expect(JSON.parse(mined.stdout)).toMatchObject({
    format: 1,
    task: out,
    units: [
      { id: 'add-two-numbers', tests: ['adds 1*'], guards: 1, requirementFrom: 'message' },
      { id: 'draw-a-logo', tests: ['has a logo'] },
      { id: 'twice', tests: ['doubles'], requirementFrom: 'model' },
    ],
    edges: [{ from: 'add-two-numbers', to: 'twice', evidence: [{ kind: 'symbol', symbol: 'add' }] }],
  });
  expect(load(readFileSync(join(out, 'pawl.yaml'), 'utf8'))).toMatchObject({
    tags: ['mined', 'model-written'],
    units: {
      'add-two-numbers': { requirement: 'Add two numbers\n\nPrint with `say`' },
      twice: { requirement: written.requirement },
    },
  });
  expect(readdirSync(join(out, 'base/test')).sort()).toEqual(['base.t', 'run.sh']);
  expect(readFileSync(join(out, 'gold/twice.diff'), 'utf8')).not.toContain('test/');

  const checked = await pawl(['check', out, '--json', ...LOCAL]);
  expect(JSON.parse(checked.stdout)).toMatchObject({ faults: [], errors: [] });
  expect((await run(out, ['--agent', 'oracle', ...LOCAL])).trial).toMatchObject({
    outcome: 'resolved',
    regressions: [],
  });
});

test('a history with no unit leaves no task, and a folder in use is refused', async () => {
  const { path, commit } = calculator();
  commit('Write notes', { notes: 'Later.\n' });
  const out = join(scratch(), 'task');
  const idle = await pawl(['mine', path, ...TEST, '--out', out]);
  expect([idle.exitCode, idle.stderr]).toEqual([2, expect.stringContaining('no commit turns a test')]);
  expect(existsSync(out)).toBe(false);

  const taken = await pawl(['mine', path, ...TEST, '--out', path]);
  expect([taken.exitCode, taken.stderr]).toEqual([2, expect.stringContaining('already holds something')]);
});
