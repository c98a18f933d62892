import { AGENT_TESTS } from '../../agents/workspace-contract.js';
import { subtree } from '../../store/tree.js';
import type { TrialContext } from './context.js';

/**
 * These say when a step will run no command and download no program or image. It can then be a local
 * activity, which spares several calls to Temporal's server. They decide only where a step runs, and never what it
 * finds.
 */

export function preparesBriefly({ task, hooks, provider, agent }: TrialContext): boolean {
  return (
    !hooks.prepare && !task.setup && !task.container && !task.isolatedFrom && !provider.usesImages && !agent.program
  );
}

export async function endsBriefly({ task, hooks, provider, record, store }: TrialContext): Promise<boolean> {
  const { ledger, head } = record.line;
  const wasAllTestedAtStart = record.checkpoints[0]!.units.length === task.units.length;
  const mayNeedControl = task.gold.length > 0 && !ledger.frontier.resolved;
  if (hooks.subjects || provider.usesImages || !wasAllTestedAtStart || mayNeedControl || ledger.regressions.length > 0)
    return false;
  return subtree(await store.trees.load(head!.tree), AGENT_TESTS).entries.size === 0;
}
