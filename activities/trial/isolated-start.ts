import { splitter, underlay } from '../../store/tree.js';
import type { StoredTask } from '../../tasks/stored.js';
import { GoldPatcher } from '../grading/gold-patcher.js';
import type { TrialContext } from './context.js';
import { permanentFailure } from './failures.js';
import { runSetup } from './setup.js';
import { preparedOnce } from './shared-start.js';

/** What `setup` leaves, which all the units of a task share, with the gold of this unit's ancestors. */
export async function isolatedStart(
  context: TrialContext,
  { stored, gold }: NonNullable<StoredTask['isolatedFrom']>,
  signal: AbortSignal,
): ReturnType<typeof runSetup> {
  const left = await preparedOnce(context, () => runSetup(context, context.tester, signal), `setup ${stored}`);
  const { matched: ignored, rest } = splitter(context.isIgnored)(left.workspace);
  const patched = await (await GoldPatcher.open(context, rest, gold)).apply(gold.map(([unit]) => unit));
  if ('tree' in patched) return { ...left, workspace: underlay(patched.tree, ignored) };
  throw permanentFailure(
    `the gold of ${patched.unit} does not apply to this unit's ancestors alone: ${patched.refusal}. Run pawl check.`,
  );
}
