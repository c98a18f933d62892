import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { exactly } from '../../checks/name-globs.js';
import { native } from '../../formats/native/index.js';
import { Directory } from '../../store/directory.js';
import type { Store } from '../../store/store.js';
import { textsOf } from '../../store/texts.js';
import { touched } from '../../store/tree.js';
import { gapNotes } from '../../tasks/fairness/close-gaps.js';
import { loadTask } from '../../tasks/load.js';
import { LOCK_FILE, writeLock } from '../../tasks/lock.js';
import { storeTask } from '../../tasks/stored.js';
import { CARVED_TAG, type Task } from '../../tasks/task.js';
import { withoutBlanks } from '../task-making/without-blanks.js';
import { CarvedFiles } from './carved-files.js';
import type { Carving } from './carving.js';
import { render } from './cutting/cut-file.js';
import { goldPatches } from './cutting/gold.js';
import { scriptsFor } from './isolation.js';
import { withTexts, type Project } from './project.js';
import { requirementOf } from './requirement.js';

const INSTRUCTION = `This project has lost the bodies of many of its functions, and its tests. Write those functions again, so that every \
requirement is met, and keep what already works working. Keep their names and signatures, and add any private helpers that you need.`;

/** Fills an empty folder with a carved task and its lock. It runs no test, and gives the same files every time. */
export async function writeCarvedTask(
  folder: string,
  project: Project,
  carving: Carving,
  store: Store,
  environment: Partial<Pick<Task, 'image' | 'services'>> = {},
): Promise<void> {
  const { units, changingNames } = carving;
  const { testTimeoutMs, ...commands } = carving.commands;
  const carved = new CarvedFiles(project, units, store.blobs);
  const base = await carved.base();
  const hidden = await withTexts(project.tests, store.blobs, scriptsFor(commands.suite));
  const patches = goldPatches(carved.files);
  const described = units.map((unit) => ({ ...unit, requirement: requirementOf(unit, carved) }));
  const notes = await gapNotes({
    instruction: INSTRUCTION,
    base: await textsOf(base, store.blobs),
    hidden: await textsOf(hidden, store.blobs),
    solution: new Map(carved.files.map((file) => [file.path, render(file, () => true)])),
    units: described.map(({ id, requirement, tests, guards }) => ({
      id,
      requirement,
      tests: [...tests, ...guards],
      command: commands.suite,
      patch: patches.get(id) ?? '',
    })),
  });

  const globOf = (test: string): string =>
    (Object.hasOwn(changingNames, test) ? changingNames[test]! : [test]).map(exactly).join('*');
  const entries = described.map(({ id, requirement, needs, tests, guards }): [string, object] => [
    id,
    withoutBlanks({
      requirement: requirement + (notes.get(id) ?? ''),
      needs,
      match: [...tests, ...guards].map(globOf),
    }),
  ]);
  const yaml = withoutBlanks({
    instruction: INSTRUCTION,
    tags: units.some(({ description }) => description) ? [CARVED_TAG, 'model-written'] : [CARVED_TAG],
    ...environment,
    ...commands,
    testTimeout: `${Math.ceil(testTimeoutMs / 1000)}s`,
    ignore: ['node_modules/', '__pycache__/', '.pytest_cache/'],
    units: Object.fromEntries(entries),
  });
  writeFileSync(
    join(folder, 'pawl.yaml'),
    `# Carved from ${JSON.stringify(carving.source)}.\n${dump(yaml, { lineWidth: -1 })}`,
  );
  mkdirSync(join(folder, 'gold'));
  for (const [id, patch] of patches) writeFileSync(join(folder, 'gold', `${id}.diff`), patch);
  for (const [name, tree] of Object.entries({ base, hidden }))
    await new Directory(join(folder, name), store.blobs).restore(touched(tree, Date.now() * 1000));

  // Without a lock, a test that a stub keeps from being reported would not count as failed.
  const { digest } = await storeTask(await loadTask(folder, [native]), store);
  const tests = new Map(units.map(({ id, tests, guards }) => [id, [...tests, ...guards]]));
  await writeLock(join(folder, LOCK_FILE), { digest, tests });
}
