import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { needsChromium, openPage, reportIn, shows } from './browser.js';
import { repository, RUNNER, says, SHELL } from './history.js';
import { pawl } from './pawl.js';
import { scratch } from './scratch.js';
import { writtenTrial } from './written-trace.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const needs = { a: [], b: [] };

async function openReport(files: Record<string, string>) {
  const cwd = scratch(files);
  const runs = new Set(Object.keys(files).map((path) => path.split('/')[0]));
  const { exitCode, stderr } = await pawl(['report', ...runs, '--out', 'report.html'], { cwd });
  expect(exitCode, stderr).toBe(0);
  const page = await openPage(reportIn(cwd));
  return { page, go: (address: string) => page.goto(`${reportIn(cwd)}#${address}`) };
}

beforeEach(needsChromium);

test('a trial’s tokens and cost are charted as running totals', async () => {
  const call = (inputTokens: number, cost: number | null) => ({
    ...{ type: 'model-call', provider: 'anthropic', model: 'model', id: null, compaction: false },
    ...{ inputTokens, outputTokens: 500, cachedTokens: 0, cacheWriteTokens: 0, cost },
  });
  const { page, go } = await openReport({
    ...writtenTrial('priced', { during: [call(1500, 0.25), call(2500, 1)] }),
    ...writtenTrial('unpriced', { during: [call(1500, null)] }),
  });
  const charts = () =>
    page.locator('.trial-charts [role=img]').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  await go('run=priced');
  await expect
    .poll(charts, { timeout: 30_000 })
    .toEqual([
      'Units done: from 0 to 1',
      'Tokens: from 0 to 5K',
      expect.stringMatching(/^Cost: from \$0.* to \$1.25$/),
    ]);
  // The first call is a third of the way along.
  for (const [name, first] of [
    [/^Tokens/, /Tokens\s*2K/],
    [/^Cost/, /Cost\s*\$0.25/],
  ]) {
    const chart = page.getByRole('img', { name });
    const plot = chart.locator('.u-over');
    await plot.hover({ position: { x: (await plot.boundingBox()).width / 3, y: 20 } });
    await shows(chart.locator('.u-legend'), first);
  }
  await go('run=unpriced');
  await expect.poll(charts, { timeout: 30_000 }).toEqual(['Units done: from 0 to 1', 'Tokens: from 0 to 2K']);
});

test('forks, isolated runs, rewards and bisections have their place', async () => {
  const origin = { run: 'original', attempt: 1, checkpoint: 1, startsAt: 1, rounds: 0, atRoundEnd: false, claims: [] };
  const fork = { ...origin, lateClaims: [], failedUnits: ['a'], brokenTests: [{ unit: 'a', test: 'one' }] };
  const alone = (unit: string, layer: number, passed: string[]) =>
    writtenTrial('alone', {
      ...{ task: `task@${unit}`, needs: { [unit]: [] }, passing: [passed] },
      header: { isolated: { task: 'task', unit, layer } },
    });
  const bisected = [
    { checkpoint: 2, tests: [{ unit: 'a', test: 'one' }], snapshot: 7, agentMs: 500, files: ['culprit.js'] },
  ];
  const endState = { type: 'end-state', units: [], patches: [], authoredTests: [], bisected };
  const rewarded = { type: 'rewarded', unit: 'a', rewards: [['reward', 0.75]], replaces: false };
  const { page, go } = await openReport({
    ...writtenTrial('original', { needs, passing: [['a'], ['b']], after: [endState] }),
    ...writtenTrial('fork', { needs, passing: [['a'], ['b']], header: { fork } }),
    ...writtenTrial('fork', { needs, passing: [['a'], ['a', 'b']], header: { fork }, attempt: 2 }),
    ...alone('a', 0, ['a']),
    ...alone('b', 1, []),
    ...alone('c', 1, ['c']),
    ...writtenTrial('harbor', { format: 'harbor', during: [rewarded] }),
    ...writtenTrial('harbor', { format: 'harbor', during: [rewarded], attempt: 2 }),
  });
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  await shows(region('Runs'), /alone\s+isolated\s+fork\s+fork/);

  await go('run=fork');
  await shows(region('The fork’s origin'), 'again in 1 of 2 attempts The original broke a: one');
  await go('run=fork&trial=task/2&checkpoint=1');
  await shows(region('The fork’s origin'), 'not again The original left a undone');
  await shows(page.locator('.trial-moment'), 'Checkpoint 1, the original’s');
  await region('The fork’s origin').getByRole('link').click();
  await shows(page.locator('.trial-moment'), 'Checkpoint 1, round 1');
  await page.getByRole('tab', { name: 'Regressions' }).click();
  await shows(region('The change that broke it'), /first fails at snapshot 7.*culprit\.js/);

  await go('run=alone');
  await shows(region('Units alone'), /0\s+1 of 1\s+✓ a\s+1\s+1 of 2\s+○ b\s+✓ c/);
  await page.getByRole('link', { name: 'task@b/1: unresolved' }).click();
  await shows(page.locator('main'), 'the unit b alone, from layer 1 of task');

  await go('run=harbor');
  await shows(page.locator('.figures'), /Reward\s+0.75/);
  await shows(page.getByRole('table', { name: 'Scored trials' }), /Reward[^]*0.75/);
});

test('a carried-out plan shows its items, commits, verification and refusals, and no benchmark score', async () => {
  const { path, commit } = repository();
  const plan =
    '- [ ] T1 Add `' + MARKUP + '`\n- [ ] T2 Break it\n  - Depends on: T1\n- [ ] T3 Go on\n  - Depends on: T2\n';
  commit('Start', { 'run.sh': RUNNER, 'src/a': 'good\n', 'tests/a.sh': says('a', 'a', 'good'), 'plan.md': plan });
  const moves = `if [ -e src/b ]; then echo bad > src/a
    else echo good > src/b; echo "check b grep -qx good src/b" > tests/b.sh; fi
    echo done > requirement_patches/$PAWL_UNIT.diff`;
  const out = join(scratch(), 'run');
  const server = process.env.PAWL_TEST_TEMPORAL ? ['--temporal', process.env.PAWL_TEST_TEMPORAL] : [];
  const env = {
    ...{ GIT_AUTHOR_NAME: 'Ada', GIT_AUTHOR_EMAIL: 'ada@example.com' },
    ...{ GIT_COMMITTER_NAME: 'Ada', GIT_COMMITTER_EMAIL: 'ada@example.com' },
  };
  const flags = ['--branch', 'work', '--agent-cmd', moves, ...SHELL, '--recheck', '0', '--out', out, ...server];
  const { stderr } = await pawl(['implement', 'plan.md', ...flags], { cwd: path, env });
  expect(stderr).toContain('report.html');

  const page = await openPage(reportIn(out));
  await shows(page.getByRole('heading', { level: 1 }), '1 of 3 items merged into work');
  const items = page.getByRole('list', { name: 'Items' }).getByRole('listitem');
  await shows(items.nth(0), /merged\s+T1[^]*<img[^]*[\da-f]{7}\s+Verified by tests that fail without it:\s+b/);
  await shows(items.nth(1), /given up\s+T2[^]*Refused/);
  await shows(items.nth(2), /blocked[^]*waits for T2/);
  expect(await page.locator('main').innerText()).not.toMatch(/Gain rate|Units done|unresolved/);
});
