import { ALONE } from '../../agents/prompt.js';
import { EVALUATION, PLAN, PRD, SOURCE } from './task/layout.js';

const EXPLANATION_CHARACTERS = 2000;

const RULES = `## How to work

- ${PRD} says what the project must do. Put its code in ${SOURCE}/.
- ${PLAN} lists the criteria. Each scores 0, 1 or 2, by its commands, which run in the
  workspace's root on a fresh copy with no network. Follow their file names and interfaces exactly.
- The judge has its own copy of ${EVALUATION}/ and of the PRD, so changing or adding files there has no effect.
- Remove the outputs of your own trials: a file that is there before a command runs does not count as its output.
${ALONE}`;

/** The first round develops, and the second debugs from the judge's report. */
export function prdPrompt(round: number, notices: string[]): string {
  const aim =
    round === 1
      ? 'Build the project that the PRD describes, so that it meets every criterion.'
      : 'The workspace holds a project that has been judged. Mend what lost points, and keep working what already works.';
  return `${[aim, RULES, ...notices].filter(Boolean).join('\n\n')}\n`;
}

export function judgeReport(criteria: { metric: string; score: number | null; explanation: string }[]): string {
  const lines = criteria.map(({ metric, score, explanation }) =>
    JSON.stringify({ metric, score, explanation: explanation.slice(0, EXPLANATION_CHARACTERS) }),
  );
  const legend = 'One criterion a line. A score of null means that it could not be judged, so check that one yourself.';
  return `## The judge's report\n\n${legend}\n\n${lines.join('\n')}`;
}

interface DraftBrief {
  isFirst: boolean;
  /** Whether a model will judge what no rule settles. */
  hasJudge: boolean;
  comments: { text: string; done: boolean }[];
  /** What checking the last draft found. */
  faults: string[];
}

const CRITERION = `{
  "metric": "1.1 A short name that no other criterion has",
  "description": "Arrange: … Act: … Assert: …",
  "type": "unit_test",
  "testcases": [{ "test_command": "python3 ${EVALUATION}/tests/test_totals.py", "test_input": null }],
  "input_files": [],
  "expected_output_files": [],
  "expected_output": "What a right project does, in a sentence."
}`;

export function draftPrompt({ isFirst, hasJudge, comments, faults }: DraftBrief): string {
  const interaction = hasJudge
    ? '- "shell_interaction": the lines of "test_input" are typed to the command, and a model compares what happens with "expected_output".'
    : '- Use no other type, since no model will judge. Test a dialogue with a unit test that pipes the answers in.';
  const section = (title: string, items: string[]): string =>
    items.length > 0 ? `## ${title}\n\n${items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n')}` : '';
  const said = (done: boolean): string[] =>
    comments.flatMap((comment) => (comment.done === done ? [comment.text] : []));
  const parts = [
    `${isFirst ? 'Draft' : 'The workspace holds a draft. Revise'} the criteria by which other people's implementations of ${PRD}
will be scored, and a scaffold: an implementation of your own, in ${SOURCE}/, that gets full marks on them.`,
    `## The criteria

${PLAN} is a JSON list, with a criterion for each thing that the PRD asks for:

${CRITERION}

- "unit_test": it passes if its commands exit with 0, and skip no test.
- "file_comparison": its commands write a file outside ${EVALUATION}/, which must equal the reference of the same name in
  "expected_output_files", such as ${EVALUATION}/expected/totals.csv. Say in "expected_output" that the two are identical.
${interaction}`,
    `## How to work

- Put every test, input and reference in ${EVALUATION}/, and nothing of the solution: implementers see that folder.
- The scaffold will be taken away. A criterion must fail without it, and may rely only on what the PRD or the criterion says.
- Commands run in the workspace's root, on a fresh copy with no network. Run each one, and then remove its outputs.
- Leave ${PRD} as it is. Changes to it are dropped.
${ALONE}`,
    section("The author's earlier comments, which still hold", said(true)),
    section("The author's new comments", said(false)),
    section('What is wrong with the draft (its "gold" is your scaffold)', faults),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
