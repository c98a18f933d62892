import { beforeEach, expect, test } from 'vitest';
import { needsChromium, openPage, reportIn, shows } from './browser.js';
import { pawl } from './pawl.js';
import { scratch } from './scratch.js';
import { writtenTrial } from './written-trace.js';

const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true };
const ids = Array.from({ length: 100 }, (_, number) => `a-unit-with-a-long-name-${number}`);
const needs = Object.fromEntries(ids.map((id, number) => [id, number < 4 ? [] : [ids[number - 4]]]));

/** A trial of 100 units in 25 layers that breaks four of them, and a small one. */
async function report() {
  const cwd = scratch({
    ...writtenTrial('run', { needs, passing: [ids.slice(0, 4), ids.slice(0, 8), ids.slice(4, 8)], task: 'large' }),
    ...writtenTrial('run', { task: 'small' }),
  });
  const { exitCode, stderr } = await pawl(['report', 'run'], { cwd });
  expect(exitCode, stderr).toBe(0);
  return reportIn(`${cwd}/run`);
}

beforeEach(needsChromium);

test('one step back undoes a click on a tab, and a tap on a phone brings a regression into view', async () => {
  const page = await openPage(`${await report()}#trial=large/1`, PHONE);
  const selected = page.getByRole('tab', { selected: true });
  for (const name of ['Plan', 'Transcript']) await page.getByRole('tab', { name }).click();
  for (const name of ['Plan', 'Overview']) {
    await page.goBack();
    await shows(selected, name);
  }

  const title = page.getByRole('region', { name: 'The failing test' }).getByRole('heading');
  const isInView = async () => {
    const { y, height } = await title.boundingBox();
    return y >= 0 && y + height <= PHONE.viewport.height;
  };
  const broken = page.getByRole('list', { name: 'What it broke' }).getByRole('link');
  // The second tap is on what is selected already.
  for (const position of [0, 0, 1]) {
    await page.evaluate(() => scrollTo(0, 0));
    await broken.nth(position).tap();
    await shows(title, ids[position]);
    await expect.poll(isInView, { timeout: 30_000 }).toBe(true);
  }
});

test('the theme, the filter, the order and the search are remembered, and a large graph is shown whole', async () => {
  const page = await openPage(await report());
  const trials = page.getByRole('table', { name: 'Scored trials' }).getByRole('link');
  await page.getByRole('button', { name: 'Dark' }).click();
  await page.getByRole('searchbox').pressSequentially('large');
  await page.getByRole('button', { name: 'Units done' }).click();
  await page.reload();
  expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
  await shows(page.locator('[aria-sort=descending]'), 'Units done');
  expect(await trials.allInnerTexts()).toEqual(['large/1']);

  await trials.click();
  await page.getByRole('button', { name: `${ids[4]}: done` }).click();
  expect(await page.locator('.graph-node:not(.faded)').count()).toBe(25);
  const hidden = await page
    .locator('.graph-frame')
    .evaluate((frame) => [frame.scrollWidth - frame.clientWidth, frame.scrollHeight - frame.clientHeight]);
  expect(hidden).toEqual([0, 0]);
  const boxes = await page
    .locator('.graph-node rect')
    .evaluateAll((all) => all.map((box) => box.getBoundingClientRect().toJSON()));
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
  expect((await page.getByRole('application').boundingBox()).height).toBeGreaterThan(ids.length * 14);

  await page.getByRole('tab', { name: 'Transcript' }).click();
  await page.getByRole('searchbox').pressSequentially('needle');
  for (const name of ['Plan', 'Transcript']) await page.getByRole('tab', { name }).click();
  expect(await page.getByRole('searchbox').inputValue()).toBe('needle');
  await page.getByRole('navigation').getByRole('link', { name: /run$/ }).click();
  expect(await page.getByRole('searchbox', { name: 'Filter the trials' }).inputValue()).toBe('large');
});
