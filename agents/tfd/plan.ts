import { z } from 'zod';
import { parse } from '../../sandbox/gateway/json.js';
import { ModelCallFailed, UnusableReply } from '../model/client.js';
import { PLAN_FILE, REQUIREMENTS } from '../workspace-contract.js';
import { clipOutput } from './command.js';
import type { ModelChannel } from './conversation.js';
import { PLANNER } from './prompts.js';
import type { Workspace } from './workspace.js';

const MAX_REQUIREMENT_CHARACTERS = 2000;
const Plan = z.object({ edges: z.array(z.object({ from: z.string(), to: z.string() })) });

export interface PlanningContext extends ModelChannel {
  prompt: string;
  workspace: Workspace;
  requirements: string[];
}

/** One question, with no tools: which requirements build on which. A plan from an earlier round stands. */
export async function makePlan({ workspace, requirements, prompt, client, emit }: PlanningContext): Promise<void> {
  if (workspace.read(PLAN_FILE) !== null) return;
  const texts = requirements.map((id) =>
    clipOutput(workspace.read(`${REQUIREMENTS}/${id}.yaml`) ?? `id: ${id}`, MAX_REQUIREMENT_CHARACTERS),
  );
  try {
    const question = [prompt.trim(), '## The requirements', ...texts].join('\n\n');
    const { edges } = await client.json({ system: PLANNER, prompt: question, schema: Plan });
    const known = new Set(requirements);
    const nodes = requirements.map((id) => ({ id }));
    const plan = { nodes, edges: edges.filter(({ from, to }) => known.has(from) && known.has(to)) };
    workspace.write(PLAN_FILE, JSON.stringify(plan));
  } catch (error) {
    if (error instanceof UnusableReply) emit({ type: 'gave-up', reason: error.reason });
    else if (error instanceof ModelCallFailed && error.contextOverflow) emit({ type: 'gave-up', reason: 'context' });
    else throw error;
  }
}

/** Prerequisites first, as far as the plan tells. Those on a cycle come last. */
export function inPlannedOrder(workspace: Workspace, ids: readonly string[]): string[] {
  const edges = Plan.safeParse(parse(workspace.read(PLAN_FILE) ?? '')).data?.edges ?? [];
  const ordered: string[] = [];
  const left = new Set(ids);
  for (;;) {
    const blocked = new Set(edges.filter(({ from, to }) => from !== to && left.has(from)).map(({ to }) => to));
    const ready = [...left].filter((id) => !blocked.has(id));
    if (ready.length === 0) return [...ordered, ...left];
    for (const id of ready) left.delete(id);
    ordered.push(...ready);
  }
}
