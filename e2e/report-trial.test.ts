import { expect, test } from 'vitest';
import { needsChromium, openPage, reportIn } from './browser.js';
import { agent, LOCAL, makeTask, run } from './pawl.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const CHECK = `echo 1..1
if [ -e "$1.one" ]; then echo "ok 1 - ${MARKUP}"; else echo "not ok 1 - ${MARKUP}"; exit 1; fi
`;

test('a report shows how far a trial got, what it broke and why it stopped', async (context) => {
  await needsChromium(context);
  const task = makeTask({ a: [], b: ['a'] }, {}, { 'hidden/check.sh': CHECK });
  const { out } = await run(task, [...LOCAL, ...agent('build a; claim a', 'build b; rm a.one; claim b')]);
  const page = await openPage(reportIn(out));
  const address = () => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));
  const states = () => page.locator('.graph-node title').allTextContents();
  const panel = page.getByRole('region', { name: 'The selected unit' });

  expect(await page.locator('.trial-stop').textContent()).toMatch(/claimed every requirement, but 1 unit does not/);
  const broken = page.getByRole('list', { name: 'What it broke' }).getByRole('link');
  expect(await broken.textContent()).toBe(`a: ${MARKUP}`);
  expect(await broken.getAttribute('href')).toContain('tab=regressions&regression=0');
  expect(await states()).toEqual(['a: regressed', 'b: done']);

  // The slider, by keyboard.
  await page.getByRole('slider').press('Home');
  await expect.poll(states).toEqual(['a: ready', 'b: sealed']);
  await page.keyboard.press('ArrowRight');
  await expect.poll(states).toEqual(['a: done', 'b: ready']);
  expect(address().checkpoint).toBe('1');

  // The graph, by keyboard, gives a link that can be shared.
  await page.getByRole('button', { name: 'a: done' }).press('ArrowRight');
  await page.keyboard.press('Enter');
  expect(address()).toMatchObject({ unit: 'b', checkpoint: '1' });
  await page.reload();
  expect(await panel.textContent()).toMatch(/^b○ ready.*Checkpoint 1, round 1/);
  expect(await panel.getByRole('listitem').allTextContents()).toEqual([MARKUP]);
  expect(await panel.locator('.log').textContent()).toContain(`not ok 1 - ${MARKUP}`);
  expect(await page.locator('img').count()).toBe(0);

  // The grid: a click picks a cell, and keys reach a regression.
  const grid = page.getByRole('application', { name: 'Units by checkpoints' });
  await grid.click({ position: { x: 70, y: 30 } });
  expect(address()).toMatchObject({ unit: 'a', checkpoint: '0' });
  await grid.press('n');
  await expect.poll(() => panel.textContent()).toContain('Cause: state');
  const [column, row] = await Promise.all((await page.locator('.trial-grid i').all()).map((bar) => bar.boundingBox()));
  await page.mouse.click(column.x + column.width / 2, row.y + row.height / 2);
  expect(address()).toMatchObject({ tab: 'regressions', regression: '0' });
  await page.goBack();
  await grid.press('Enter');
  expect(await page.getByRole('tab', { selected: true }).textContent()).toBe('Regressions');
});
