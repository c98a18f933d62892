import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, RUNNER, says, SHELL } from './history.js';
import { pawl } from './pawl.js';
import { scratch, writeFiles } from './scratch.js';

const env = {
  GIT_AUTHOR_NAME: 'Ada',
  GIT_AUTHOR_EMAIL: 'ada@example.com',
  GIT_COMMITTER_NAME: 'Ada',
  GIT_COMMITTER_EMAIL: 'ada@example.com',
};
const line = (id, title, needs, more = '') => `- [ ] ${id} ${title}\n  - Depends on: ${needs}\n${more}`;
const MOVES = `build() { echo good > src/$PAWL_UNIT; echo out > built.log; }
cover() { echo "check '$PAWL_UNIT' grep -qx good src/$PAWL_UNIT" > tests/$PAWL_UNIT.sh; }
claim() { echo done > requirement_patches/$PAWL_UNIT.diff; }
`;

function project(plan: string) {
  const made = repository();
  made.commit('Start', {
    '.gitignore': '*.log\n',
    'run.sh': RUNNER,
    'src/a': 'good\n',
    'tests/a.sh': says('a', 'a', 'good'),
    'plan.md': plan,
  });
  const implement = async (script: string, ...flags: string[]) => {
    const args = [
      'implement',
      'plan.md',
      '--branch',
      'work',
      '--json',
      '--agent-cmd',
      MOVES + script,
      ...SHELL,
      '--recheck',
      '0',
    ];
    const server = process.env.PAWL_TEST_TEMPORAL ? ['--temporal', process.env.PAWL_TEST_TEMPORAL] : [];
    const { exitCode, stdout, stderr } = await pawl([...args, ...server, '--out', join(scratch(), 'run'), ...flags], {
      cwd: made.path,
      env,
    });
    const result = JSON.parse(stdout);
    const items = result.trials?.[0]?.implementation.items ?? [];
    return {
      exitCode,
      stderr,
      result,
      items,
      states: items.map(({ id, state, verifiedBy }) => `${id} ${state} ${verifiedBy}`),
    };
  };
  return { ...made, implement };
}

test('a plan becomes a branch: losses go back, a unit that is given up blocks its descendants, and an edited plan carries on', async () => {
  const plan = [
    '- [x] T000 Done already\n',
    line('T001', 'Store', 'none'),
    line('T002', 'Search', 'T001', '  - Verify: `test -e src/T002`\n'),
    line('T003', 'Logo', 'none'),
    line('T004', 'Rewrite', 'none'),
    line('T005', 'Export', 'T004'),
  ].join('');
  const { path, git, implement } = project(plan);
  writeFiles(path, { notes: 'not committed' });
  const untouched = () => [
    git('status', '--porcelain', '--ignored'),
    git('rev-parse', 'HEAD'),
    readFileSync(join(path, '.git/index'), 'hex'),
  ];
  const before = untouched();
  const markdown = join(scratch(), 'pr.md');
  const script = `case $PAWL_UNIT in
    T001) build; cover; if grep -q '"a" passed before this work' "$PAWL_PROMPT"; then echo good > src/a; else echo bad > src/a; fi ;;
    T004) echo new > src/a; sed -i s/good/new/ tests/a.sh; echo '- a' > .pawl-accept.yaml ;;
    *) build ;;
  esac; claim`;

  const first = await implement(script, '--rounds', '2', '--markdown', markdown);
  expect(first.states, first.stderr).toEqual([
    'T000 ticked null',
    'T001 merged tests',
    'T002 merged command',
    'T003 merged null',
    'T004 given-up null',
    'T005 blocked null',
  ]);
  expect([first.exitCode, first.stderr]).toEqual([1, expect.stringContaining('uncommitted changes in 1 file')]);
  expect(first.items[4].refusals).toEqual(Array(2).fill(expect.stringContaining('only because it was edited')));
  expect(git('log', '--format=%an %s', 'main..work').split('\n').sort()).toEqual([
    'Ada Logo',
    'Ada Search',
    'Ada Store',
  ]);
  expect(git('diff', '--name-only', 'main', 'work').split('\n')).toEqual([
    'src/T001',
    'src/T002',
    'src/T003',
    'tests/T001.sh',
  ]);
  expect(readFileSync(markdown, 'utf8')).toMatch(/Unverified[^]*T003 Logo[^]*Not done[^]*T005 Export: blocked by T004/);
  expect(untouched()).toEqual(before);

  writeFiles(path, {
    'plan.md': plan + line('T006', 'Untested', 'T002'),
    '.pawl-accept.yaml': '- { test: a, kind: rewritten }\n',
  });
  const second = await implement(
    script.replace('*) build', 'T005) build; cover ;; *) build'),
    '--require-tests',
    '--rounds',
    '1',
  );
  expect(second.states.slice(1), second.stderr).toEqual([
    'T001 merged-earlier tests',
    'T002 merged-earlier command',
    'T003 merged-earlier null',
    'T004 merged tests',
    'T005 merged tests',
    'T006 given-up null',
  ]);
  expect(git('rev-list', '--count', 'main..work')).toBe('5');
});

test('a test that one unit adds and the next loosens still binds the third', async () => {
  const { implement } = project(
    line('T001', 'Add', 'none') + line('T002', 'Loosen', 'T001') + line('T003', 'Break', 'T002'),
  );
  const script = `case $PAWL_UNIT in
    T001) build; cover ;; T002) echo "check 'T001' true" > tests/T001.sh ;; T003) echo bad > src/T001 ;;
  esac; claim`;
  expect((await implement(script, '--rounds', '1')).states).toEqual([
    'T001 merged tests',
    'T002 merged null',
    'T003 given-up null',
  ]);
});

test('an item that changes no file still tells of its failed verify command', async () => {
  const { implement } = project(line('T001', 'Idle', 'none', '  - Verify: `test -e src/T001`\n'));
  expect((await implement('claim', '--rounds', '1', '--require-tests')).items[0].refusals).toEqual([
    expect.stringContaining('Its verify command fails, and it changes no file.'),
  ]);
});

test('bad input exits 2, and a dry run 0, before any agent starts or any branch is made', async () => {
  const { path, git, implement } = project(line('T001', 'Store', 'none'));
  const mark = join(scratch(), 'started');
  const tried = (...flags) => implement(`touch ${mark}`, ...flags);
  expect((await tried('--dry-run', '--max-run-cost', '5')).result).toMatchObject({
    units: [{ unit: 'T001', needs: [] }],
    suites: [{ command: 'sh run.sh' }],
    most: { cost: 5 },
  });
  expect(await tried('--test', 'true')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('reported no test'),
  });
  writeFiles(path, { 'plan.md': line('T001', 'Store', 'T002') + line('T002', 'Search', 'T001') });
  expect(await tried()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/T00\d → T00\d → T00\d/) });
  expect([existsSync(mark), git('branch', '--list', 'work')]).toEqual([false, '']);
});
