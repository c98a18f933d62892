import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needsChromium, openPage, reportIn } from './browser.js';
import { repository } from './history.js';
import { agent, inRepository, LOCAL, pawl, run, taskFiles, traceOf } from './pawl.js';
import { scratch, writeFiles } from './scratch.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const PLAN = inRepository('examples/prd/tally/evaluation/detailed_test_plan.json');

function auditedRepository() {
  const { path, commit } = repository();
  const results = (first: string, second: string) => ({ tap: `1..2\n${first} 1 - adds\n${second} 2 - ${MARKUP}\n` });
  commit('Start', results('ok', 'ok'));
  commit('Break adding', results('not ok', 'ok'));
  commit('Mend <b>adding</b>', results('ok', 'not ok'));
  return path;
}

/** Two runs, a judging, an audit and the start of that audit, in one report. */
async function reportOfEverything() {
  const cwd = scratch({
    ...taskFiles({ a: [] }, {}, {}, 'tasks/easy'),
    ...taskFiles({ a: [], b: [] }, {}, { 'base/hard': '' }, 'tasks/hard'),
  });
  const oneRound = ['--rounds', '1', ...LOCAL];
  const failsIfHard = 'if [ -e hard ]; then echo out of order >&2; exit 1; fi; build a; claim a';
  const [blind, helped, ...procedures] = await Promise.all([
    run('tasks', [...agent('build a; claim a'), ...oneRound], { cwd }),
    run('tasks', [...agent(failsIfHard), '--ratchet', ...oneRound], { cwd }),
    pawl(['audit', auditedRepository(), '--test', 'cat tap', '--out', 'audit', ...LOCAL], { cwd }),
    pawl(['judge', inRepository('examples/prd/tally'), '--criteria', PLAN, '--out', 'judging', ...LOCAL], { cwd }),
  ]);
  renameSync(blind.out, join(cwd, 'blind'));
  renameSync(helped.out, join(cwd, 'helped'));
  const [started] = traceOf(join(cwd, 'audit'), 'project');
  writeFiles(cwd, { 'begun/trials/project/1/trace.jsonl': `${JSON.stringify(started)}\n` });
  const { exitCode, stderr } = await pawl(['report', 'blind', 'helped', 'audit', 'begun', 'judging'], { cwd });
  expect(exitCode, [stderr, ...procedures.map(({ stderr }) => stderr)].join('\n')).toBe(0);
  return reportIn(cwd);
}

test('one report shows a comparison, its runs, an audit and a judging', async (context) => {
  await needsChromium(context);
  const url = await reportOfEverything();
  const page = await openPage(url);
  const named = (role, name) => page.getByRole(role, { name, exact: true });
  const shows = (locator, text) => expect.poll(() => locator.innerText(), { timeout: 10_000 }).toMatch(text);
  const title = page.getByRole('heading', { level: 1 });

  await shows(named('list', 'Warnings'), 'mixes blind results (blind) with assisted ones (helped)');
  await shows(named('table', 'Resolve rate'), /blind\s+2\s+50%\s+9.5% to 90.5%/);
  await shows(named('table', 'Paired differences'), /within noise.*mixes blind and assisted/);
  await shows(named('table', 'Setup'), 'ratchet');

  await named('link', 'helped').first().press('Enter');
  await shows(title, '1 of 1 scored trial resolved');
  await shows(named('region', 'In no rate'), /error\s+hard\/1[^]*out of order/);
  const trials = named('table', 'Scored trials').getByRole('link');
  expect(await trials.allInnerTexts()).toEqual(['easy/1']);

  await page.goto(`${url}#run=blind`);
  await shows(named('region', 'Causes'), /loop.*\s+1 unit in 1 trial/);
  await named('button', 'Units done').press('Enter');
  await named('button', 'Units done').press('Enter');
  await shows(page.locator('[aria-sort=ascending]'), 'Units done');
  expect(await trials.allInnerTexts()).toEqual(['hard/1', 'easy/1']);
  await page.getByRole('searchbox').fill('unresolved');
  await expect.poll(() => trials.allInnerTexts()).toEqual(['hard/1']);
  expect(await trials.getAttribute('href')).toBe('#run=blind&trial=hard%2F1');

  await page.goto(`${url}#run=audit`);
  await shows(title, '1 open finding in 3 commits');
  const finding = named('region', 'The selected finding');
  await shows(finding, MARKUP);
  expect(await page.locator('main img, main b').count()).toBe(0);
  await named('list', 'Findings').getByRole('link').last().press('Enter');
  await page.reload();
  await shows(finding, /repaired[^]*Break adding[^]*Mend <b>adding<\/b>\s+Night Agent.*after 1h/);
  await finding.locator('summary', { hasText: 'The log of the test run' }).press('Enter');
  await shows(named('region', 'The log'), 'not ok 1 - adds');

  await page.goto(`${url}#run=begun`);
  await shows(title, 'vouches for nothing');

  await page.goto(`${url}#run=judging`);
  await shows(title, '4 of 12 points');
  await shows(page.locator('.figures'), /Unjudged\s+2 of 6/);
  const criterion = named('region', 'The selected criterion');
  await shows(criterion, /0 of 2[^]*exited with code 1[^]*evidence\/2-1.txt/);
  await shows(named('region', 'Evidence'), '[333, 333, 333]');
  await named('list', 'Criteria').getByRole('link').last().press('Enter');
  await shows(criterion, 'unjudged');
  expect(page.url()).toContain('item=6');
});
