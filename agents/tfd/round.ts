import { randomUUID } from 'node:crypto';
import { claimFile, REQUIREMENTS } from '../workspace-contract.js';
import { RequirementAttempt } from './attempt.js';
import { runProgram } from './command.js';
import { converse, type AttemptEnding } from './conversation.js';
import { clearGuard } from './guard.js';
import { inPlannedOrder, makePlan, type PlanningContext } from './plan.js';
import { opening } from './prompts.js';
import { TestFirstAttempt } from './protocol.js';
import type { Workspace } from './workspace.js';

/** What the adapter tells the program. */
export interface Order {
  testFirst: boolean;
  round: number;
  model: string;
  /** Their ids. A Harbor task has none. */
  requirements: string[];
}

export interface RoundContext extends Order, PlanningContext {
  /** Under the `dynamic` loop: `planner` or `worker`, and a worker's requirement. */
  role?: string;
  unit?: string;
}

/** These say that the model is of no use, whatever the requirement. */
const UNUSABLE: AttemptEnding[] = ['empty', 'malformed', 'repeated'];
const MAX_UNUSABLE_IN_A_ROW = 3;

/** Takes the unclaimed requirements one at a time, each in a fresh context. */
export async function workThroughRound(round: RoundContext): Promise<void> {
  const { workspace, requirements, role, unit } = round;
  round.emit({ type: 'session', id: randomUUID() });
  clearGuard(workspace, requirements);
  if (role === 'planner') return makePlan(round);

  const unclaimed = requirements.filter((id) => !workspace.isClaimed(id));
  if (unit || unclaimed.length === 0) {
    await work(round, unit || null);
    return;
  }
  if (unclaimed.length > 1) await makePlan(round);
  let unusable = 0;
  for (const id of inPlannedOrder(workspace, unclaimed)) {
    if (workspace.isClaimed(id)) continue;
    unusable = UNUSABLE.includes(await work(round, id)) ? unusable + 1 : 0;
    if (unusable === MAX_UNUSABLE_IN_A_ROW) return;
  }
}

/** With no requirement, the round's prompt is the whole job, and there is nothing to claim. */
async function work(round: RoundContext, id: string | null): Promise<AttemptEnding> {
  const { workspace, requirements, prompt, testFirst } = round;
  const name = id ?? `round-${round.round}`;
  const attempt = testFirst
    ? new TestFirstAttempt(workspace, name, requirements)
    : new RequirementAttempt(workspace, name);
  const requirement = id && workspace.read(`${REQUIREMENTS}/${id}.yaml`);
  const outcome = await converse(round, attempt, opening(prompt, requirement)).catch((error: unknown) => {
    attempt.abandon();
    throw error;
  });
  if (outcome !== 'met') {
    attempt.abandon();
    round.emit({ type: 'gave-up', reason: outcome });
  } else if (id) {
    workspace.write(claimFile(id), attempt.diff());
    await commit(workspace, id);
  }
  return outcome;
}

/** A commit takes a snapshot. An image may have no git, and then the agent asks for one. */
async function commit({ root }: Workspace, id: string): Promise<void> {
  const script = 'git add -A && git commit -qm "Meet $ID" || [ -z "$PAWL_SNAPSHOT" ] || sh "$PAWL_SNAPSHOT"';
  await runProgram(['sh', '-c', script], root, { ID: id, PAWL_SNAPSHOT: process.env.PAWL_SNAPSHOT });
}
