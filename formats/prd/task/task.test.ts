import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULTS, readRunOptions } from '../../../engine/options/run-options.js';
import { prdSettings } from '../settings.js';
import { scratch } from '../../../e2e/scratch.js';
import { FolderStorage } from '../../../store/storage.js';
import { Store } from '../../../store/store.js';
import { leavesOf } from '../../../store/tree.js';
import { findTaskFolders, loadTask } from '../../../tasks/load.js';
import { whyUnsafe } from '../../../tasks/names.js';
import { storeTask } from '../../../tasks/stored.js';
import { FORMATS } from '../../../engine/formats.js';

const PLAN = 'evaluation/detailed_test_plan.json';
const plan = (...metrics: string[]) => JSON.stringify(metrics.map((metric) => ({ metric, type: 'unit_test' })));
const folder = (files = {}) => scratch({ 'src/PRD.md': 'Build it.', [PLAN]: plan('1 One'), ...files });

test('every metric gets an id that is a safe file name, and its own', async () => {
  const long = 'x'.repeat(300);
  const { units } = await loadTask(
    folder({ [PLAN]: plan('1.1 Adds: a/b', '../', '-', '菜单', `${long}1`, `${long}2`) }),
    FORMATS,
  );
  expect(units.map(({ id }) => id).slice(0, 4)).toEqual(['1.1-adds-a-b', 'criterion', 'criterion-2', '菜单']);
  expect(new Set(units.map(({ id }) => id)).size).toBe(6);
  expect(units.filter(({ id }) => whyUnsafe(id))).toEqual([]);
});

test('gold and drafts stay out of what the agent gets', async () => {
  const task = await loadTask(folder({ 'gold/src/main.py': '', '.draft/state.json': '', 'runs/a/trace': '' }), FORMATS);
  const store = new Store(new FolderStorage(scratch()));
  const { base, hidden, assets } = await storeTask(task, store);
  const paths = async (tree: string) => [...leavesOf(await store.trees.load(tree))].map(([path]) => path);
  expect(await Promise.all([base, hidden, assets].map(paths))).toEqual([['src/PRD.md'], [PLAN], ['src/main.py']]);
  expect(task).toMatchObject({ prd: { startsEmpty: true }, warnings: [] });
});

test('code beside the PRD is a start that is judged, and is warned of', async () => {
  const { prd, warnings } = await loadTask(folder({ 'src/main.py': '' }), FORMATS);
  expect(prd.startsEmpty).toBe(false);
  expect(warnings[0]).toContain('the agent starts with src/main.py');
});

test('half a task is found in a set, and is told what it lacks', async () => {
  const set = scratch({ 'a/src/PRD.md': 'Build it.', [`b/${PLAN}`]: plan('1') });
  expect(await findTaskFolders([set], FORMATS)).toHaveLength(2);
  await expect(loadTask(join(set, 'a'), FORMATS)).rejects.toThrow(`${PLAN}: a PRD task needs this file`);
  await expect(loadTask(join(set, 'b'), FORMATS)).rejects.toThrow('src/PRD.md: a PRD task needs this file');
  await expect(loadTask(folder({ 'src/PRD.md': '\n' }), FORMATS)).rejects.toThrow('PRD.md: the file is empty');
});

test.each([
  [{ loop: 'goal' }, '--loop goal'],
  [{ loop: 'dynamic' }, '--loop dynamic'],
  [{ ratchet: true }, '--ratchet'],
  [{ feedback: 'tests' }, '--feedback'],
  [{ rounds: '5' }, '--rounds'],
  [{ poll: '5s' }, '--poll'],
  [{ recheck: '2' }, '--recheck'],
])('%o is refused', async (flags, flag) => {
  const [task, options] = [await loadTask(folder(), FORMATS), await readRunOptions(flags)];
  expect(() => prdSettings(task, { options, agent: 'command', defaults: DEFAULTS, warn() {} })).toThrow(
    `Leave out ${flag}.`,
  );
});

test('by default it has two rounds, judged at their ends, and the oracle needs gold', async () => {
  const [task, options] = [await loadTask(folder(), FORMATS), await readRunOptions({})];
  expect(prdSettings(task, { options, agent: 'command', defaults: DEFAULTS, warn() {} })).toEqual({
    rounds: 2,
    sharesTime: true,
    pollMs: 0,
    recheck: 0,
  });
  expect(() => prdSettings(task, { options, agent: 'oracle', defaults: DEFAULTS, warn() {} })).toThrow(
    'it has no gold',
  );
});
