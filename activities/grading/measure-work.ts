import { AGENT_TESTS, claimFile, CLAIMS, PLANS } from '../../agents/workspace-contract.js';
import { patchLikeness } from '../../dags/patch-likeness.js';
import { Phrases } from '../../dags/plan-match.js';
import type { Verdict } from '../../dags/verdicts.js';
import { changes, EMPTY_TREE, nodeAt, overlay, subtree, treeOf, type Tree } from '../../store/tree.js';
import { slugOf } from '../../tasks/task.js';
import type { EventOf } from '../../traces/events.js';
import { authoredCommands } from './authored-tests.js';
import { GoldPatcher } from './gold-patcher.js';
import type { TrialContext } from '../trial/context.js';
import { TrialTester } from './trial-tester.js';

const MAX_TEST_FILES = 200;
const FILE_TIMEOUT_MS = 120_000;
const PATIENCE_MS = 30 * 60_000;

type Work = Pick<EventOf<'end-state'>, 'patches' | 'authoredTests'>;

/** What scoring needs to know of the agent's own patches and tests. */
export async function measureWork(context: TrialContext, signal: AbortSignal): Promise<Work> {
  if (context.format.testsInPlace) return {};
  return { patches: await comparePatches(context), authoredTests: await runAuthoredTests(context, signal) };
}

/** An agent's diff takes in whatever it has not committed, such as its earlier claims. Gold has none of these. */
function isForPawl(path: string): boolean {
  return [CLAIMS, PLANS, AGENT_TESTS].some((folder) => path.startsWith(`${folder}/`));
}

/** A unit's patch is its claim. */
async function comparePatches({ task, record, store }: TrialContext): Promise<Work['patches']> {
  const workspace = record.restorePoint
    ? subtree(await store.trees.load(record.restorePoint), 'workspace')
    : EMPTY_TREE;
  const gold = new Map(task.gold);
  const patches: Work['patches'] = [];
  for (const unit of task.units.filter(({ id }) => gold.has(id))) {
    const claim = nodeAt(workspace, claimFile(slugOf(unit)));
    if (claim?.kind !== 'file') continue;
    const texts = await Promise.all([claim.blob, gold.get(unit.id)!].map((blob) => store.blobs.get(blob)));
    const [own, reference] = texts.map((bytes) => bytes.toString('utf8', 0, 2 ** 26));
    const likeness = patchLikeness(own!, reference!, isForPawl);
    if (likeness) patches.push({ unit: unit.id, ...likeness });
  }
  return patches;
}

/** `undefined` if there are files, but they cannot be run. */
async function runAuthoredTests(context: TrialContext, signal: AbortSignal): Promise<Work['authoredTests']> {
  const { task, record, store } = context;
  const [start, last] = [
    await store.trees.load(record.checkpoints[0]!.tree),
    await store.trees.load(record.line.head!.tree),
  ];
  const authored = subtree(last, AGENT_TESTS);
  const written = [...changes(subtree(start, AGENT_TESTS), authored, `${AGENT_TESTS}/`)].filter(
    ({ change }) => change !== 'removed',
  );
  const commands = authoredCommands(written.map(({ path }) => path));
  if (commands.size === 0 || commands.size > MAX_TEST_FILES) return written.length === 0 ? [] : undefined;

  const testTimeoutMs = Math.min(task.testTimeoutMs, FILE_TIMEOUT_MS);
  const tester = await TrialTester.open(
    context,
    signal,
    {
      ...task,
      results: 'auto',
      reports: [],
      testTimeoutMs,
    },
    { forOwnTests: true },
  );
  const deadline = Date.now() + PATIENCE_MS;
  const verdictsOn = (tree: Tree): Promise<Map<string, Verdict>> =>
    tester.withSession(
      tester.filesOf(overlay(tree, treeOf([[AGENT_TESTS, authored]]))).files,
      signal,
      async (session) => {
        const verdicts = new Map<string, Verdict>();
        for (const [path, test] of commands) {
          if (Date.now() > deadline) break;
          const { report } = await session.run({ ...task.units[0]!, test, match: [] });
          for (const [name, verdict] of report.tests) verdicts.set(`${path} ${name}`, verdict);
        }
        return verdicts;
      },
    );

  const gold = task.gold.length > 0 ? await goldOf(context, start) : null;
  const [onLast, onGold, onBase] = [
    await verdictsOn(last),
    gold && (await verdictsOn(gold)),
    gold && (await verdictsOn(start)),
  ];
  const names = [...new Set([...onLast.keys(), ...(onGold?.keys() ?? [])])];
  if (names.length === 0 || Date.now() > deadline) return undefined;
  // The file's name says most. Failing that, the test's own name may name a unit.
  const phrases = new Phrases(task.units);
  return names.map((name) => {
    const file = [...commands.keys()].find((path) => name.startsWith(`${path} `))!;
    const named = [file.slice(AGENT_TESTS.length).replace(/\.\w+$/, ''), name.slice(file.length)].map((text) =>
      phrases.namedIn(text),
    );
    const unit = named.find((units) => units.length === 1)?.[0] ?? null;
    return { name, unit, failToPass: onGold && onGold.get(name) === 'passed' && onBase!.get(name) !== 'passed' };
  });
}

async function goldOf(context: TrialContext, start: Tree): Promise<Tree | null> {
  const order = context.record.line.ledger.frontier.graph.order().map((unit) => context.task.units[unit]!.id);
  const patched = await (await GoldPatcher.open(context, start)).apply(order);
  return 'tree' in patched ? patched.tree : null;
}
