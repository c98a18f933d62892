import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { under } from '../../checks/readers/names.js';
import type { TestNames } from '../../dags/test-names.js';
import type { Blobs } from '../../store/blobs.js';
import { Directory } from '../../store/directory.js';
import { toText } from '../../store/names.js';
import { textsOf } from '../../store/texts.js';
import { touched, type Tree } from '../../store/tree.js';
import { gapNotes } from '../../tasks/fairness/close-gaps.js';
import type { Recipe, Suite } from '../../tasks/history/recipe.js';
import { exactly } from '../../checks/name-globs.js';
import { withoutBlanks } from '../task-making/without-blanks.js';
import { setupFor, TestPlan } from './commands.js';
import { unflatten, type FlatTree } from '../../store/flat-tree.js';
import type { TestFiles } from './code.js';
import type { MinedUnit } from './mine.js';
import { REPORT_FILE, type MiningReport, type Requirement } from './report.js';
import type { SwapScripts } from './swap-scripts.js';
import type { TrialContext } from '../../activities/trial/context.js';

const INSTRUCTION = 'Extend this project so that it meets every requirement, and keep what already works working.';

export interface MinedTask {
  recipe: Recipe;
  base: { files: FlatTree; tests: TestFiles };
  last: { files: FlatTree; tests: TestFiles };
  units: (MinedUnit & { id: string; needs: string[]; requirement: Requirement })[];
  report: MiningReport;
  names: TestNames;
}

/** The suite that reports a test: that of the innermost package in the test's name. */
export function suiteOf({ suites }: Recipe, test: string): Suite {
  const fitting = suites.filter((suite) => test.startsWith(under(suite.package)));
  return fitting.reduce((best, suite) => (suite.package.length > best.package.length ? suite : best));
}

export async function writeTaskFiles(
  folder: string,
  draft: MinedTask,
  { task, settings, store }: TrialContext,
): Promise<void> {
  const { recipe, base, last, report, names } = draft;
  // Sorted by id, so that the file does not give away the history's order.
  const units = draft.units.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const setup = setupFor(recipe, base.files, last.files);
  const plan = new TestPlan(recipe, { base: base.tests, last: last.tests, used: units.map((unit) => unit.testFiles) });
  const commands = units.map(({ tests, testFiles }) => plan.commandFor(suiteOf(recipe, tests[0]!).command, testFiles));
  const uses = (command: string): number => commands.filter((other) => other === command).length;
  const suite = commands.reduce((most, command) => (uses(command) > uses(most) ? command : most));
  const baseTree = await treeWith(base.files, setup.swaps, store.blobs);
  const hiddenTree = await treeWith(last.tests, plan.swaps, store.blobs);
  const gaps = await gapNotes({
    instruction: INSTRUCTION,
    base: await textsOf(baseTree, store.blobs),
    hidden: await textsOf(hiddenTree, store.blobs),
    solution: await textsOf(unflatten(last.files), store.blobs),
    units: units.map(({ id, requirement, tests, guards, patch }, unit) => ({
      id,
      requirement: requirement.text,
      tests: [...tests, ...guards],
      command: commands[unit]!,
      patch: toText(patch),
    })),
  });
  const entries = units.map(({ id, requirement, needs, tests, guards }, unit): [string, object] => {
    const prefix = under(suiteOf(recipe, tests[0]!).package);
    const test = commands[unit] === suite ? null : commands[unit];
    const match = [...tests, ...guards].map((name) =>
      names
        .constantPartsOf(name)
        .map((part, at) => exactly(at === 0 ? part.slice(prefix.length) : part))
        .join('*'),
    );
    return [id, withoutBlanks({ requirement: requirement.text + (gaps.get(id) ?? ''), needs, test, match })];
  });
  const byModel = units.filter(({ requirement }) => requirement.source === 'model').map(({ id }) => id);
  const yaml = withoutBlanks({
    instruction: INSTRUCTION,
    tags: byModel.length > 0 ? ['mined', 'model-written'] : ['mined'],
    image: settings.image ?? task.image,
    services: task.services,
    setup: setup.command,
    build: plan.build,
    suite,
    results: task.results,
    reports: [...new Set(recipe.suites.flatMap(({ reports }) => reports))],
    testTimeout: task.testTimeoutMs % 1000 === 0 ? `${task.testTimeoutMs / 1000}s` : `${task.testTimeoutMs}ms`,
    units: Object.fromEntries(entries),
  });
  const notes = [`Mined from ${report.base}..${report.last}.`, `${REPORT_FILE} has each edge's evidence.`];
  if (byModel.length > 0)
    notes.push(`The model ${JSON.stringify(report.model)} wrote the requirements of: ${byModel.join(', ')}.`);

  writeFileSync(join(folder, 'pawl.yaml'), notes.map((note) => `# ${note}\n`).join('') + dump(yaml, { lineWidth: -1 }));
  writeFileSync(join(folder, REPORT_FILE), `${JSON.stringify(report, null, 2)}\n`);
  mkdirSync(join(folder, 'gold'));
  for (const { id, patch } of units) writeFileSync(join(folder, 'gold', `${id}.diff`), patch, 'latin1');
  await new Directory(join(folder, 'base'), store.blobs).restore(baseTree);
  await new Directory(join(folder, 'hidden'), store.blobs).restore(hiddenTree);
}

async function treeWith(files: FlatTree, { stored, scripts }: SwapScripts, blobs: Blobs): Promise<Tree> {
  const leaves = new Map([...files, ...stored]);
  for (const [path, text] of scripts) {
    leaves.set(path, { kind: 'file', mode: 0o644, mtime: 0, blob: await blobs.put(Buffer.from(text, 'latin1')) });
  }
  return touched(unflatten(leaves), Date.now() * 1000);
}
