import { claimFile, REQUIREMENTS } from '../../agents/workspace-contract.js';
import type { Unit } from '../../tasks/task.js';

const CAME_BACK = '## Your work came back';
const GO_ON = 'Your work is in your workspace, joined with what has been merged. Mend it, and claim it once more.';

export function instructionFor(context: string): string {
  const opening = 'You are carrying out one item of a plan, in the repository that is your workspace.';
  return context.trim() === '' ? opening : `${opening}\n\n## About the plan\n\n${context.trim()}`;
}

export function itemPrompt(
  instruction: string,
  { id, requirement }: Unit,
  verify: string | null,
  brief: string,
): string {
  const rules = [
    `- Do this item alone. The items that it needs are merged already. Other agents have the rest, which are in ${REQUIREMENTS}/.`,
    "- Add tests beside the project's own, which fail without your change and pass with it.",
    verify && `- This command must pass: ${verify}`,
    '- Every test that passes now must go on passing, as it is. Work that breaks, skips, deletes or rewrites one comes back to you.',
    "- Your files are merged with the others' when you stop, so change no more than you must. Leave the plan as it is.",
    `- When you are done, claim the item: write the diff of your work to ${claimFile(id)}. The file must not be empty.`,
    '- Nobody will answer a question. Decide for yourself, and go on.',
  ];
  const parts = [
    instruction,
    `## Your item\n\n${requirement}`,
    `## How to work\n\n${rules.filter(Boolean).join('\n')}`,
    brief,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

export function unclaimedNotice(unit: string): string {
  return `${CAME_BACK}\n\nIt was not claimed, so it was not merged.\n\nIt is in your workspace. Finish it, and then write ${claimFile(unit)}.`;
}

export function lossNotice(losses: string): string {
  return [CAME_BACK, losses, GO_ON].join('\n\n');
}

export function unverifiedNotice(reasons: readonly string[], output = ''): string {
  return [
    CAME_BACK,
    `Only verified work is merged. ${reasons.join(' ')}`,
    output.trim().replace(/^(?=.)/gm, '    '),
    GO_ON,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** What a notice says first, for someone who is not the agent. */
export function reasonIn(notice: string): string {
  const [, paragraph = ''] = notice.split('\n\n');
  return paragraph
    .split('\n', 1)[0]!
    .replace(/^- /, '')
    .replace(/ Your workspace holds both.*/, '');
}
