import { GoldPatcher } from '../../activities/grading/gold-patcher.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { eachText, textsOf } from '../../store/texts.js';
import { changes } from '../../store/tree.js';
import { AnswerSearch, answersOf, type Answer } from '../../tasks/fairness/answers.js';
import { describeGap } from '../../tasks/fairness/close-gaps.js';
import { findGaps, type TaskTexts } from '../../tasks/fairness/gaps.js';
import { wordsOf } from '../../tasks/fairness/texts.js';
import { testFilesByUnit } from '../../tasks/fairness/unit-uses.js';
import { languageOf } from '../../tasks/source/parse.js';
import type { Asset } from '../../tasks/task.js';
import { listed } from '../../traces/printable.js';
import type { Warning } from './events.js';
import { searchImage } from './image-search.js';

const MIN_REQUIREMENT_WORDS = 5;

/** What makes a task unfair to an agent, or too easy for one, even if it is sound. */
export async function fairnessWarnings(context: TrialContext, signal: AbortSignal): Promise<Warning[]> {
  // The agent is meant to see such a task's criteria.
  if (context.format.showsTests || context.hooks.checker) return [];
  const task = await readTexts(context);
  const gaps = (await findGaps(task)).map((gap): Warning => {
    const message = `${gap.testFile} needs ${describeGap(gap)}. Only gold has it, so add it to the requirement.`;
    return { unit: gap.unit, kind: `unseen-${gap.kind}`, value: gap.value, message };
  });
  return [
    ...gaps,
    ...shortRequirements(context),
    ...(await shownTests(task)),
    ...(await copies(context, task, signal)),
  ];
}

async function readTexts(context: TrialContext): Promise<TaskTexts> {
  const { task, record, store } = context;
  const { trees, blobs } = store;
  const start = await trees.load(record.lastSnapshot?.tree ?? task.base);
  const patcher = await GoldPatcher.open(context, start);
  const gold = await patcher.apply(record.line.ledger.frontier.graph.order().map((unit) => task.units[unit]!.id));
  const solved = 'tree' in gold ? gold.tree : start;
  const changed = new Set([...changes(start, solved)].map(({ path }) => path));
  const patches = new Map<string, string>();
  for (const [unit, blob] of task.gold) patches.set(unit, (await blobs.get(blob)).toString());
  const tests = new Map(record.notesOf('unit-checked').map(({ unit, tests }) => [unit, tests]));
  return {
    instruction: task.instruction,
    // What `setup` installs is other libraries, whose names say nothing of this task.
    base: await textsOf(task.container ? start : await trees.load(task.base), blobs),
    hidden: new Map([
      ...(await textsOf(await trees.load(task.hidden), blobs)),
      ...(await assetTexts(context, task.container?.testerAssets)),
    ]),
    solution: await textsOf(solved, blobs, (path) => changed.has(path)),
    units: task.units.map(({ id, title, requirement, test }) => ({
      id,
      requirement: requirement === null ? null : `${title ?? ''}\n${requirement}`,
      tests: tests.get(id) ?? [],
      command: test ?? task.suite ?? '',
      patch: patches.get(id) ?? '',
    })),
  };
}

async function assetTexts({ task, store }: TrialContext, assets: Asset[] = []): Promise<Map<string, string>> {
  const isAsset = (path: string): boolean => assets.some(({ source }) => `${path}/`.startsWith(`${source}/`));
  return textsOf(await store.trees.load(task.assets), store.blobs, isAsset);
}

function shortRequirements({ task, hooks }: TrialContext): Warning[] {
  return task.units.flatMap(({ id, title = '', requirement, tested }): Warning[] => {
    if (hooks.prompt || !tested || requirement === null) return [];
    if (wordsOf(`${title} ${requirement}`).length >= MIN_REQUIREMENT_WORDS) return [];
    const message = `its whole requirement is ${JSON.stringify(requirement.trim())}. Say what its tests expect.`;
    return [{ unit: id, kind: 'short-requirement', message }];
  });
}

/** The base may have a project's older tests, but a unit needs some test that is not among them. */
async function shownTests(task: TaskTexts): Promise<Warning[]> {
  return [...(await testFilesByUnit(task))].flatMap(([unit, { own }]): Warning[] => {
    if (own.length === 0 || own.some(({ path, text }) => task.base.get(path) !== text)) return [];
    const message = `all its tests are in the agent's files: ${listed(own.map(({ path }) => path))}. Remove them from the base.`;
    return [{ unit: unit.id, kind: 'tests-visible', message }];
  });
}

async function copies(context: TrialContext, task: TaskTexts, signal: AbortSignal): Promise<Warning[]> {
  const { prepared } = context.record;
  const { trees, blobs } = context.store;
  const scripts = await assetTexts(context, context.task.container?.solution?.assets);
  const answers = [
    ...answersOf(task),
    ...[...scripts].map(([name, text]): Answer => ({ kind: 'gold', name, unit: null, pieces: [text] })),
  ];
  const places = {
    "the agent's files": new AnswerSearch(answers),
    'what `setup` leaves': new AnswerSearch(answers),
    "the agent's image": new AnswerSearch(answers),
  };
  const [inBase, inSetup, inImage] = Object.values(places) as [AnswerSearch, AnswerSearch, AnswerSearch];

  // Gold may move code within the files that it changes, and a new test may be much like an old one.
  const changed = new Set(
    task.units.flatMap(({ patch }) => [...patch.matchAll(/^--- a\/([^\t\r\n]+)/gm)].map(([, path]) => path)),
  );
  for (const [path, text] of task.base) if (!changed.has(path) && !task.hidden.has(path)) inBase.look(path, text);
  for (const [prefix, tree] of prepared ? Object.entries({ '': prepared.workspace, '~/': prepared.home }) : []) {
    for await (const [path, text] of eachText(await trees.load(tree), blobs, () => true))
      if (task.base.get(prefix + path) !== text && !changed.has(prefix + path))
        inSetup.look(prefix + path, text, { quick: !path.endsWith('.map') });
  }
  const like = [...task.solution.keys(), ...task.hidden.keys(), ...scripts.keys()].filter(languageOf);
  const search = { lines: inImage.telltaleLines, like, withWorkdir: !prepared };
  for (const [path, text] of await searchImage(context, search, signal)) inImage.look(path, text);

  return Object.entries(places).flatMap(([place, search]) =>
    search.found().map(({ answer: { kind, name, unit }, paths }): Warning => {
      const what = unit === null ? name : 'its gold';
      return {
        unit,
        kind: `${kind}-visible`,
        message: `a copy of ${what} is in ${place}: ${listed(paths)}. Remove it.`,
      };
    }),
  );
}
