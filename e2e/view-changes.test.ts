import { appendFileSync, cpSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { startOf } from '../engine/folders/driver-lock.js';
import { needsChromium, openPage, shows, view } from './browser.js';
import { inRepository, traceOf } from './pawl.js';
import { scratch, writeFiles } from './scratch.js';
import { writtenTrial } from './written-trace.js';

const AUDIT = inRepository('e2e/releases/0.1.0/audit');
const needs = { a: [], b: [] };

const experimentOf = (...cells: string[]) => JSON.stringify({ format: 1, cells, maxRunCost: null });

/** Makes the test's own process pass for the folder's driver. */
function drive(folder: string) {
  const driver = { host: hostname(), pid: process.pid, started: startOf(process.pid), folder: statSync(folder).ino };
  writeFiles(folder, { 'driver.json': JSON.stringify(driver) });
}

beforeEach(needsChromium);

test('a run that is made anew under the same name is shown anew', async () => {
  const cwd = scratch(writtenTrial('runs/same', { needs, passing: [['a']], startedAt: 0 }));
  const page = await openPage((await view(cwd)).url);
  await shows(page.locator('main'), /Units done\s+1 of 2/);

  // The first is as long as the old trace, and the second is longer.
  for (const [passing, done, startedAt] of [
    [[[]], 0, 1e6],
    [[['a'], ['a', 'b']], 2, 2e6],
  ]) {
    rmSync(join(cwd, 'runs/same'), { recursive: true });
    writeFiles(cwd, writtenTrial('runs/same', { needs, passing, startedAt }));
    await shows(page.locator('main'), new RegExp(`Units done\\s+${done} of 2`));
  }
});

test('a damaged trace is flagged, and the rest are listed', async () => {
  const files = {
    ...writtenTrial('runs/one'),
    ...writtenTrial('runs/other'),
    ...writtenTrial('runs/hurt'),
    ...writtenTrial('runs/hurt', { attempt: 2 }),
  };
  const cwd = scratch({ ...files, 'runs/lone/trials/task/1/trace.jsonl': 'nonsense\n' });
  appendFileSync(join(cwd, 'runs/hurt/trials/task/2/trace.jsonl'), 'nonsense\n');
  const page = await openPage((await view(cwd)).url);
  const damaged = page.getByRole('region', { name: 'Damaged runs' });
  await shows(damaged, /hurt has a damaged trace.*task\/2\/trace.jsonl:\d+/);
  await shows(damaged, /lone has a damaged trace.*trace.jsonl:1/);
  await shows(page.locator('main'), '2 runs compared');
  expect(await page.getByRole('region', { name: 'Runs', exact: true }).getByRole('link').count()).toBe(4);

  await damaged.getByRole('link', { name: 'hurt' }).click();
  await page.getByRole('region', { name: 'The other trials' }).getByRole('link', { name: 'task/1' }).click();
  await shows(page.locator('main'), /Units done\s+1 of 1/);
  await page.goBack();
  await shows(page.locator('main'), '1 trace cannot be read');
  writeFiles(cwd, files);
  await shows(page.locator('main'), '2 of 2 scored trials resolved');
});

test('a second experiment with the same cells changes no address, and older links still hold', async () => {
  const experiment = (name: string, passing: string[][]) => ({
    [`runs/${name}/experiment.json`]: experimentOf('1-cell'),
    ...writtenTrial(`runs/${name}/1-cell`, { needs, passing }),
  });
  const cwd = scratch({ ...experiment('first', [['a']]), ...writtenTrial('runs/plain') });
  const { url } = await view(cwd);
  const page = await openPage(url);
  const links = page.getByRole('region', { name: 'Runs', exact: true }).getByRole('link');
  const addresses = async () => (await links.evaluateAll((all) => all.map(({ hash }) => hash))).sort();
  await expect.poll(addresses, { timeout: 30_000 }).toEqual(['#run=first%2F1-cell', '#run=plain']);
  writeFiles(cwd, experiment('second', [['a', 'b']]));
  await expect
    .poll(addresses, { timeout: 30_000 })
    .toEqual(['#run=first%2F1-cell', '#run=plain', '#run=second%2F1-cell']);

  for (const [run, done] of [
    ['1-cell', 1],
    ['runs/second/1-cell', 2],
    ['first/1-cell', 1],
  ]) {
    await page.goto(`${url}#run=${run}`);
    await shows(page.locator('main'), new RegExp(`Units done\\s+${done} of 2`));
  }
});

test('only the unfinished cells of a named experiment are running, and it may be made anew with others', async () => {
  const cwd = scratch({
    'trying/experiment.json': experimentOf('1-done', '2-going'),
    ...writtenTrial('trying/1-done'),
    ...writtenTrial('trying/2-going', { hasEnded: false }),
  });
  drive(join(cwd, 'trying'));
  const page = await openPage((await view(cwd, 'trying')).url);
  const runs = page.getByRole('region', { name: 'Runs', exact: true });
  await shows(runs, /^Runs\s+trying\/2-going\s+▶ running\s+trying\/1-done$/);

  rmSync(join(cwd, 'trying'), { recursive: true });
  writeFiles(cwd, {
    'trying/experiment.json': experimentOf('1-new', '2-new'),
    ...writtenTrial('trying/1-new'),
    ...writtenTrial('trying/2-new'),
  });
  await shows(runs, /^Runs\s+trying\/2-new\s+trying\/1-new$/);
});

test('a fork links to its original only if no other run could be meant', async () => {
  const origin = { run: '1-cell', attempt: 1, checkpoint: 1, startsAt: 1, rounds: 0, atRoundEnd: false, claims: [] };
  const fork = { ...origin, lateClaims: [], failedUnits: [], brokenTests: [] };
  const experiment = (name: string) => ({
    [`runs/${name}/experiment.json`]: experimentOf('1-cell'),
    ...writtenTrial(`runs/${name}/1-cell`),
  });
  const cwd = scratch({ ...experiment('first'), ...writtenTrial('runs/fork', { header: { fork } }) });
  const page = await openPage(`${(await view(cwd)).url}#run=fork`);
  const link = page.getByRole('region', { name: 'The fork’s origin' }).getByRole('link');
  expect(await link.getAttribute('href')).toContain('run=first%2F1-cell');
  writeFiles(cwd, experiment('second'));
  await link.waitFor({ state: 'detached' });
  await shows(page.locator('main'), 'checkpoint 1 of task/1 in 1-cell');
});

test('the search covers a long log once it is loaded, and the page recovers when the server returns', async () => {
  const filler = `${'filler '.repeat(20)}\n`.repeat(1000);
  const cwd = scratch({
    ...writtenTrial('runs/long'),
    'runs/long/trials/task/1/rounds/1/agent.log': `${filler}needle\n${filler}`,
  });
  const { server, url } = await view(cwd);
  const page = await openPage(`${url}#tab=transcript`);
  await page.getByRole('searchbox').fill('needle');
  await shows(page.getByRole('search'), /No match\s+The middle of 1 long text is not searched/);

  server.kill();
  await server;
  await page.getByRole('button', { name: 'Load all of it' }).click();
  await shows(page.getByRole('alert'), 'does not answer');
  await page.getByRole('tab', { name: 'Regressions' }).click();
  await shows(page.getByRole('alert'), 'This will load when it is back');
  await view(cwd, '--port', new URL(url).port);
  await shows(page.getByRole('tabpanel'), 'No regression');

  await page.getByRole('tab', { name: 'Transcript' }).click();
  await page.getByRole('button', { name: 'Load all of it' }).click();
  await shows(page.getByRole('search'), /Match 1 of 1, in 1 round$/);
  await shows(page.locator('mark[aria-current]'), 'needle');
  await page.reload();
  await page.getByRole('button', { name: 'Load and search more' }).click();
  await shows(page.getByRole('search'), 'Match 1 of 1');
});

test('audits come first, and what runs is told from what was interrupted', async () => {
  const runs = Array.from({ length: 8 }, (_, number) => writtenTrial(`runs/run-${number}`));
  const cwd = scratch(Object.assign({}, ...runs, writtenTrial('runs/trial', { hasEnded: false })));
  cpSync(AUDIT, join(cwd, 'runs/audit'), { recursive: true });
  writeFiles(cwd, { 'runs/audit/trials/project/1/trace.jsonl': `${JSON.stringify(traceOf(AUDIT, 'project')[0])}\n` });
  for (const name of ['trial', 'audit']) drive(join(cwd, 'runs', name));
  const { url } = await view(cwd);
  const page = await openPage(url);
  await shows(page.locator('main'), '9 runs compared');
  const audits = page.getByRole('region', { name: 'Audits' });
  await shows(audits, /audit\s+▶ running/);
  expect((await audits.boundingBox()).y).toBeLessThan(200);

  for (const [name, subject] of [
    ['trial', 'It'],
    ['audit', 'This audit'],
  ]) {
    await page.goto(`${url}#run=${name}`);
    await shows(page.locator('main'), `${subject} is running`);
    rmSync(join(cwd, 'runs', name, 'driver.json'));
    await shows(page.locator('main'), new RegExp(`${subject} was interrupted[^]*pawl resume`));
  }
});
