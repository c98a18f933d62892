import { slugOf, type TaskSpec } from '../tasks/task.js';
import { AGENT_TESTS, claimFile, CLAIMS, PLAN_FILE, REQUIREMENTS, requirementsOf } from './workspace-contract.js';

const PLAN_RULE = `- Record your plan in ${PLAN_FILE} as {"nodes": [{"id": "<id>"}], "edges": [{"from": "<id>", "to": "<id>"}]},
  where "from" is the prerequisite.`;
export const ALONE = '- Nobody will answer a question. Decide for yourself, and go on.';

const ENDS = {
  byClaims: 'The work ends when every requirement is claimed.',
  byTests:
    'The work ends when the hidden tests pass. Stop when every requirement is claimed,\n  and you will hear how they went.',
};

const rulesFor = (ending: string): string => `## How to work

- Each file in ${REQUIREMENTS}/ is one requirement. Meet them all. Some build on others, and the order is yours to find.
- When you have met one, claim it: write the diff of that work to ${claimFile('<id>')}. The file must not be
  empty, and a claim cannot be withdrawn. ${ending}
${PLAN_RULE}
- Put tests of your own in ${AGENT_TESTS}/.
- Commit as you go. Hidden tests check the work while it is under way, so keep working what already works.
${ALONE}`;

const PLANNER_RULES = `## How to work

- You are the planner. Each file in ${REQUIREMENTS}/ is one requirement, and some build on others. Read them, and the code.
${PLAN_RULE}
- Each requirement will go to a worker of its own once those before it in your plan are merged. Workers run side by side,
  so give an edge wherever one needs another's work, and nowhere else.
- Do not build the requirements yourself.
${ALONE}`;

const STAGES = `- The requirements come in stages. When you have claimed those that you can see, stop: you will be started again with the
  ones that build on them.`;

/** What the `goal` loop holds an agent to. */
export const GOAL = `Every requirement in ${REQUIREMENTS}/ is met, and is claimed by a diff in ${CLAIMS}/ that is not empty.`;

interface Occasion {
  round: number;
  claimed: { has(unit: string): boolean };
  /** Whether the loop is `goal`. */
  hasGoal?: boolean;
  /** With feedback, passing ends the loop, and claiming does not. */
  hasFeedback?: boolean;
  /** A fork's workspace may hold work even in round 1. */
  hasEarlierWork?: boolean;
  /** What an assisted run tells. Without them, a prompt depends on nothing that the tests said. */
  notices?: string[];
}

export function roundPrompt(task: TaskSpec, occasion: Occasion): string {
  const { round, claimed, hasGoal, hasFeedback, hasEarlierWork, notices = [] } = occasion;
  const goal = hasGoal
    ? [`## Goal\n\n${GOAL} ${round === 1 ? 'Go on until that holds.' : 'It is not met yet. Carry on.'}`]
    : [];
  const rules = rulesFor(hasFeedback ? ENDS.byTests : ENDS.byClaims) + (task.staged ? `\n${STAGES}` : '');
  if (round === 1 && !hasEarlierWork) return prompt(task, rules, ...goal);
  // Sorted, because the order in which a task lists its units is usually a topological one.
  const unclaimed = requirementsOf(task)
    .filter(({ id }) => !claimed.has(id))
    .map(slugOf)
    .sort();
  const left =
    unclaimed.length > 0
      ? `These requirements are still unclaimed:\n\n${unclaimed.map((id) => `- ${id}`).join('\n')}`
      : 'Every requirement is claimed, but not all are met.';
  return prompt(
    task,
    rules,
    ...goal,
    `## Round ${round}`,
    `The workspace holds the work of earlier rounds. ${left}`,
    ...notices,
  );
}

export function plannerPrompt(task: TaskSpec): string {
  return prompt(task, PLANNER_RULES);
}

export function workerPrompt(task: TaskSpec, slug: string, brief: string): string {
  const rules = `## How to work

- You are one of several workers, each with a copy of the workspace. Your requirement is ${REQUIREMENTS}/${slug}.yaml.
  Meet that one, and leave the others to their workers.
- When you have met it, claim it: write the diff of that work to ${claimFile(slug)}. The file must not be empty.
- Your files are merged with the others' when you stop, so change no more than you must.
- Put tests of your own in ${AGENT_TESTS}/, in a file of your own. Keep working what already works.
${ALONE}`;
  return prompt(task, rules, brief);
}

export function withGraphNotice(prompt: string): string {
  return `${prompt.trimEnd()}\n\nEach requirement lists its prerequisites under \`needs\`, and the files that it is about under \`scope\`.\n`;
}

export function withGuidance(prompt: string, guidance: string | undefined): string {
  return guidance ? `${prompt.trimEnd()}\n\n## Guidance for this repository\n\n${guidance}\n` : prompt;
}

function prompt({ instruction }: TaskSpec, ...parts: string[]): string {
  return `${[instruction.trimEnd(), ...parts].filter(Boolean).join('\n\n')}\n`;
}
