import { slugOf, type TaskSpec } from '../tasks/task.js';
import { AGENT_TESTS, claimFile, PLAN_FILE, REQUIREMENTS, requirementsOf } from './workspace-contract.js';

const RULES = `## How to work

- Each file in ${REQUIREMENTS}/ is one requirement. Meet them all. Some build on others, and the order is yours to find.
- When you have met one, claim it: write the diff of that work to ${claimFile('<id>')}. The file must not be
  empty, and a claim cannot be withdrawn. The work ends when every requirement is claimed.
- Record your plan in ${PLAN_FILE} as {"nodes": [{"id": "<id>"}], "edges": [{"from": "<id>", "to": "<id>"}]},
  where "from" is the prerequisite.
- Put tests of your own in ${AGENT_TESTS}/.
- Commit as you go. Hidden tests check the work while it is under way, so keep working what already works.
- Nobody will answer a question. Decide for yourself, and go on.`;

/** It depends on the agent's own claims and on nothing that the tests said. */
export function roundPrompt(task: TaskSpec, round: number, claimed: { has(unit: string): boolean }): string {
  // A Harbor task's rounds are its steps, and each has its own words.
  if (task.harbor) return task.units[round - 1]!.requirement!;
  const parts = [task.instruction.trimEnd(), RULES];
  if (round > 1) {
    // Sorted, because the order in which a task lists its units is usually a topological one.
    const unclaimed = requirementsOf(task)
      .filter(({ id }) => !claimed.has(id))
      .map(slugOf);
    parts.push(
      `## Round ${round}`,
      'The workspace holds the work of earlier rounds. These requirements are still unclaimed:',
      unclaimed
        .sort()
        .map((id) => `- ${id}`)
        .join('\n'),
    );
  }
  return `${parts.join('\n\n')}\n`;
}
