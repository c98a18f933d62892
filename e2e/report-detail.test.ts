import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { regressionsData } from '../report/data/regressions.js';
import { transcriptData } from '../report/data/transcript.js';
import { RunFolder } from '../traces/run-folder.js';
import { needsChromium, openPage, reportIn } from './browser.js';
import { agent, LOCAL, makeTask, run, traceOf } from './pawl.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const PLAN = JSON.stringify({
  nodes: ['a', 'b', 'c', 'd'].map((id) => ({ id })),
  edges: ['ab', 'cb', 'bd'].map(([from, to]) => ({ from, to })),
});

test('the report tells regressions, the plan and the transcript, with markup as text', async (context) => {
  await needsChromium(context);
  const moves = agent(
    `echo '${PLAN}' > agent_plans/plan.json; build a; claim a; commit
     rm a.one a.two; echo '${MARKUP}' > README; printf 'a\\0b' > picture; commit
     build a; echo mended > a.two; echo 'needle ${MARKUP}'`,
    'rm a.two; echo Needle needle',
  );
  const task = makeTask({ a: [], b: ['a'], c: ['b'], d: ['a'] });
  const { out } = await run(task, [...moves, '--ratchet', '--rounds', '2', ...LOCAL]);
  const page = await openPage(`${reportIn(out)}#tab=regressions&regression=1`);
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const textOf = (name: string) => expect.poll(() => region(name).textContent());

  await textOf('Regressions').toMatch(/^2 regressions.*repaired2 tests.*1 regression that the ratchet undid.*undone/);
  await textOf('The failing test').toMatch(/^a: two[^]*not ok 2 - two/);
  await textOf('Changes to README').toBe(`1−A task.1+${MARKUP}`);
  await textOf('The change that broke it').toContain('picture addedIt is a binary file.');
  await textOf('What the agent was doing').toContain(`needle ${MARKUP}`);
  await textOf('The repair').toMatch(/passed again at checkpoint 3, after [\d.]+ s[^]*\+mended/);
  await region('Regressions').getByRole('link').last().press('Enter');
  await textOf('The repair').toContain('rolled round 2 back');

  await page.getByRole('link', { name: 'Read the transcript' }).click();
  await textOf('Transcript of round 2').toMatch(/^Prompt[^]*Needle needle/);
  await textOf('Rounds').toMatch(/^Round 1Round 2.*undone$/);
  await page.getByRole('searchbox').fill('needle');
  await expect.poll(() => page.locator('mark').allTextContents()).toEqual(['Needle', 'needle']);
  await page.getByRole('searchbox').press('Shift+Enter');
  await textOf('Transcript of round 1').toContain(`needle ${MARKUP}`);
  expect(await page.getByRole('search').textContent()).toContain('Match 1 of 3, in 2 rounds');
  await page.getByRole('searchbox').fill('alert(1)');
  await expect.poll(() => page.locator('mark[aria-current]').allTextContents()).toEqual(['alert(1)']);
  expect(await page.locator('img').count()).toBe(0);

  await page.goto(`${reportIn(out)}#tab=plan`);
  await textOf('Edges').toMatch(/reversedcb.*missingad.*extrabd.*matchedab/);
  const legend = await page.getByRole('list', { name: 'Legend' }).textContent();
  expect(legend).toBe('1 matched1 missing1 extra1 reversed');

  // The same run, with a long stream that breaks off in mid-line, seven calls before the break, and no snapshots.
  const calls = Array.from({ length: 5000 }, (_, id) => [
    { type: 'tool-call', id: `${id}`, name: 'run', input: { command: `step ${id}` } },
    { type: 'tool-result', id: `${id}`, output: 'x'.repeat(200), failed: false },
  ]).flat();
  const address = 'trials/task/1';
  writeFileSync(
    join(out, address, 'rounds/1/stream.jsonl'),
    `${calls.map((act) => JSON.stringify(act)).join('\n')}\n{"ty`,
  );
  const events = traceOf(out);
  const { snapshot } = events.find(({ checkpoint }) => checkpoint === 2);
  const { seq, at } = events.findLast(({ type, seq }) => type === 'ran' && seq < snapshot);
  events[seq] = { seq, at, type: 'tool-calls', count: 7 };
  writeFileSync(join(out, address, 'trace.jsonl'), events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  rmSync(join(out, 'blobs'), { recursive: true });
  const actsOf = (_, stream) => (`${stream}`.match(/^\{"type.*\}$/gm) ?? []).map((line) => JSON.parse(line));
  const folder = new RunFolder(out);
  const record = await folder.trace(address).read();
  const cramped = { run: folder, address, record, room: 20_000, tools: { actsOf, failureText: () => null } };
  const transcript = await transcriptData(cramped);
  const told = JSON.stringify(transcript);
  expect(told).toMatch(/step 0".*"gap".*step 4999"/);
  expect(told.length).toBeLessThan(cramped.room * 1.2);
  const { breakages, diffs } = await regressionsData(cramped);
  expect(breakages[0].detail.doing).toMatchObject({ call: 7, entries: [4, 5, 6, 7].map((call) => ({ call })) });
  expect(diffs[2]).toEqual({ files: [], note: expect.stringContaining('not hold') });
});
