import { withoutLinesOf } from '../../agents/feedback/leak.js';
import { labelOf } from '../../agents/feedback/report.js';
import { MOST_ITEMS, type Dossier, type Titled } from '../../agents/feedback/reviewers.js';
import { AGENT_TESTS, CLAIMS, PLANS, REQUIREMENTS } from '../../agents/workspace-contract.js';
import { globTest } from '../../store/globs.js';
import { changes, leavesOf } from '../../store/tree.js';
import type { TrialContext } from '../trial/context.js';
import type { Released } from './released.js';
import { sealedNames, sealedUnits } from './secrets.js';

const MAX_FILE_BYTES = 2 ** 20;
/** These speak of every unit, sealed or not. */
const BOOKKEEPING = new Set([REQUIREMENTS, CLAIMS, PLANS, AGENT_TESTS]);

/** All that a feedback model may read. */
export async function dossierOf(context: TrialContext, failing: Released[], report: string): Promise<Dossier> {
  const first = failing.toSorted(
    (a, b) => Number(b.finding.state === 'regressed') - Number(a.finding.state === 'regressed'),
  );
  return {
    instruction: context.task.instruction,
    requirements: first.flatMap(({ unit, finding }): Titled[] =>
      unit.requirement === null ? [] : [[labelOf(finding), unit.requirement]],
    ),
    report,
    files: await relevantFiles(context, first, report),
    gold: context.settings.feedback.includes('expert') ? await goldOf(context, first) : [],
  };
}

/** Every patch of the task, by unit. */
export async function patchesOf({ task, store }: TrialContext): Promise<Map<string, string>> {
  const patches = new Map<string, string>();
  for (const [unit, blob] of task.gold) patches.set(unit, (await store.blobs.get(blob)).toString());
  return patches;
}

async function goldOf(context: TrialContext, failing: Released[]): Promise<Titled[]> {
  const patches = await patchesOf(context);
  const sealed = sealedUnits(context);
  const secret = sealed.flatMap(({ id }) => patches.get(id) ?? []);
  const whole = patches.size === 1 && sealed.length > 0 ? context.hooks.wholeGoldUnit : undefined;
  return failing.flatMap(({ unit, finding }): Titled[] => {
    const patch = patches.get(unit.id);
    if (patch === undefined || unit.id === whole || secret.includes(patch)) return [];
    return [[labelOf(finding), withoutLinesOf(patch, secret)]];
  });
}

/** The agent's text files: those that the report names, those in a failing unit's scope, then others that it changed. */
async function relevantFiles(context: TrialContext, failing: Released[], report: string): Promise<Titled[]> {
  const { store, record } = context;
  const head = await store.trees.load(record.line.head!.tree);
  const start = await store.trees.load(record.line.checkpoints[0]!.tree);
  const changed = new Set([...changes(start, head)].map(({ path }) => path));
  const inScope = globTest(failing.flatMap(({ unit }) => unit.scope));
  const inSealedScope = globTest(sealedUnits(context).flatMap(({ scope }) => scope));
  const sealedName = sealedNames(context);
  const relevanceOf = (path: string): number => {
    if (BOOKKEEPING.has(path.split('/')[0]!)) return 0;
    if (report.includes(path)) return 4;
    if (inScope(path, false)) return changed.has(path) ? 3 : 2;
    return changed.has(path) && !inSealedScope(path, false) && !sealedName.test(path) ? 1 : 0;
  };
  const ranked = [...leavesOf(head)]
    .flatMap(([path, node]) => (node.kind === 'file' ? [{ path, blob: node.blob, relevance: relevanceOf(path) }] : []))
    .filter(({ relevance }) => relevance > 0)
    .sort((a, b) => b.relevance - a.relevance);

  const files: Titled[] = [];
  for (const { path, blob } of ranked) {
    if (files.length === MOST_ITEMS) break;
    const text = await textOf(context, blob);
    if (text !== null) files.push([path, text]);
  }
  return files;
}

async function textOf({ store }: TrialContext, blob: string): Promise<string | null> {
  const bytes = await store.blobs.get(blob);
  return bytes.length > MAX_FILE_BYTES || bytes.includes(0) ? null : bytes.toString();
}
