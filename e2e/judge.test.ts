import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { PROTOCOLS } from './model/scripted.js';
import { modelServer } from './model/server.js';
import { needsBubblewrap } from './needs.js';
import { inRepository, pawl, traceOf, until } from './pawl.js';
import { scratch } from './scratch.js';

const PLAN = 'evaluation/detailed_test_plan.json';
const scoresOf = ({ criteria }) => criteria.map(({ score }) => score);
const listing = (folder) => execFileSync('ls', ['-lAR', folder], { encoding: 'utf8' });

beforeEach(needsBubblewrap);

test('the example loses the points of its defects, and an interrupted judging resumes', async () => {
  const project = join(scratch(), 'tally');
  cpSync(inRepository('examples/prd/tally'), project, { recursive: true });
  const [before, out] = [listing(project), join(scratch(), 'out')];
  let stalls = true;
  const { env, requests } = await modelServer(PROTOCOLS, ({ prompt }) => {
    if (stalls) return new Promise(() => {});
    const screen = prompt.split('What happened')[1];
    const score = /Total: 15.50\n[^]*Bye|Unknown choice/.test(screen) ? 2 : 1;
    return { calls: [{ name: 'verdict', input: { score, explanation: 'As the screen shows.' } }] };
  });
  const flags = ['--criteria', PLAN, '--labels', 'labels.jsonl', '--model', 'local-model', '--repeat', '2'];
  const first = pawl(['judge', '.', ...flags, '--out', out], { cwd: project, env });
  await until(() => requests.length > 0);
  first.kill('SIGINT');
  expect(await first).toMatchObject({ exitCode: 130, stderr: expect.stringContaining('pawl resume') });

  stalls = false;
  const { stdout, stderr, exitCode } = await pawl(['resume', out, '--json'], { env });
  expect(exitCode, stderr).toBe(0);
  const result = JSON.parse(stdout);
  expect(scoresOf(result)).toEqual([2, 0, 2, 0, 2, 1]);
  expect(result).toMatchObject({ score: 7 / 12, agreement: { rate: 1 }, alignment: { rate: 1 }, modelCalls: 4 });
  expect(traceOf(out, 'tally').filter(({ type }) => type === 'judge-scored')).toHaveLength(12);
  expect(readFileSync(join(out, result.criteria[1].evidence), 'utf8')).toContain('[333, 333, 333]');
  expect((await pawl(['score', out, '--json'])).stdout).toBe(stdout);
  expect(listing(project)).toBe(before);
});

test('without a model, each criterion gets a fresh copy with its fixtures and what setup left', async () => {
  const fresh = { type: 'unit_test', test_command: 'sh evaluation/fresh.sh' };
  const plan = [fresh, fresh, { type: 'shell_interaction', test_command: 'true' }];
  const cwd = scratch({
    'project/app': '',
    'project/evaluation/fresh.sh': 'exit 1',
    'task/evaluation/fresh.sh': 'test -e installed && rm app && mkdir ~/once /tmp/once',
    [`task/${PLAN}`]: JSON.stringify(plan.map((criterion, n) => ({ metric: `c${n}`, ...criterion }))),
  });
  const flags = ['--criteria', `task/${PLAN}`, '--setup', 'touch installed', '--concurrency', '1'];
  const { stdout, stderr } = await pawl(['judge', 'project', ...flags], { cwd });
  expect(stdout, stderr).toMatch(/Score +66.7%: 4 of 6 points\nUnjudged +1 of 3 criteria/);
  expect(stderr.match(/3\/3/g)).toHaveLength(1);
});
