import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needsChromium, openPage, reportIn } from './browser.js';
import { chat } from './model/chat.js';
import { modelServer } from './model/server.js';
import { LOCAL, makeTask, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';
import { inTurn, tinyAgent } from './tiny-agent.js';

const newFile = (name: string): string =>
  `diff --git a/${name} b/${name}\nnew file mode 100644\n--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+made\n`;
const goldOf = (unit: string): string => newFile(`${unit}.one`) + newFile(`${unit}.two`);

/** The agent builds the first unit that is missing and stops, so it can do `b` only when it is given `a`. */
const BUILD_ONE = 'u=a; [ -e a.one ] && u=b; touch $u.one $u.two; echo done > requirement_patches/$u.diff';

test('the report shows the isolation gap, and score against tokens and cost', async (context) => {
  await needsChromium(context);
  const model = await modelServer([chat], inTurn(BUILD_ONE));
  const task = makeTask({ a: [], b: ['a'] }, {}, { 'gold/a.diff': goldOf('a'), 'gold/b.diff': goldOf('b') });
  const flags = [...tinyAgent(), ...LOCAL, '--rounds', '1'];
  const [long, alone] = await Promise.all(
    [flags, [...flags, '--isolated']].map((own) => run(task, own, { env: model.env })),
  );
  const cwd = scratch();
  renameSync(long.out, join(cwd, 'long'));
  renameSync(alone.out, join(cwd, 'alone'));
  const { exitCode, stderr } = await pawl(['report', 'long', 'alone'], { cwd });
  expect(exitCode, stderr).toBe(0);

  const page = await openPage(reportIn(cwd));
  const textOf = (name: string): Promise<string> => page.getByRole('table', { name, exact: true }).innerText();
  expect(await textOf('Isolation gap')).toMatch(/alone\s+long\s+2\s+100%\s+50%\s+2 units\s+\+50\.0.*within noise/);
  expect(await textOf('Units resolved alone but failed in the long run')).toMatch(/task\s+b\s+1\s+100%\s+0%\s+loop/);
  expect(await page.getByRole('list', { name: 'Warnings' }).count()).toBe(0);

  const { inputTokens, outputTokens, cost } = long.result.summary.usage;
  const tokens = (inputTokens + outputTokens).toLocaleString('en-US', {
    notation: 'compact',
    maximumSignificantDigits: 3,
  });
  for (const [axis, spent] of Object.entries({ tokens, cost: `$${cost.toFixed(2)}` })) {
    const chart = page.getByRole('img', { name: `Units done against ${axis}` });
    expect(await chart.getAttribute('aria-label')).toContain(`long: 50% at ${spent}; alone: 100%`);
    const heights = await chart.locator('path').evaluateAll((paths) => paths.map((path) => path.getBBox().height));
    expect(heights[0] / heights[1]).toBeCloseTo(0.5);
  }
  await page.getByRole('combobox', { name: 'Score' }).selectOption('Resolved');
  expect(await page.getByRole('img', { name: 'Resolved against cost' }).getAttribute('aria-label')).toContain(
    'long: 0%',
  );
});
