export const MAX_CORRECTIONS = 3;

const COMMON = `You are a programmer at work in a repository, on one requirement. Act by calling tools. Paths are from the
repository's root. The program that runs you records the plan, claims the requirement and commits, so do none of that,
whatever the task's own text says.`;

export const REACT = `${COMMON}

Work as you see fit. When the requirement is met, say so and call no tool.`;

export const TEST_FIRST = `${COMMON}

Work in these phases. Their order is enforced.
1. Locate: find the code that matters, with search_code, find_files and view_file.
2. Reproduce: call create_reproducer with a script that fails now, and will pass once the requirement is met.
3. Edit: change the code. Until the reproducer has failed, edits are refused and what run_bash changes is undone.
4. Verify: call verify_fix, the only way to run the reproducer. The work is done when it passes.
5. Correct: if it fails, read the output, edit, and verify again. You have ${MAX_CORRECTIONS} corrections.`;

export const PLANNER = `You order a project's requirements. Give an edge wherever one requirement needs another's work, and
nowhere else: "from" is the id of the prerequisite. You have no tools, and your answer is recorded as the plan.`;

export function opening(prompt: string, requirement: string | null): string {
  return requirement ? `${prompt.trim()}\n\n## Your requirement now\n\nMeet only this one.\n\n${requirement}` : prompt;
}

export function afterOverflow(opening: string, state: string, lastCalls: readonly string[]): string {
  const calls = lastCalls.length > 0 ? ['Your last calls were:', ...lastCalls] : [];
  const note = `The conversation grew too long, and begins again here. Ask for less output at a time. ${state}`;
  return [opening.trim(), '## So far', note, ...calls].join('\n\n');
}
