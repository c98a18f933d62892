import { diffLines } from 'diff';
import { listed, oneLine, printable } from '../../traces/printable.js';
import { labelOf, type AnyIncident } from '../audit/result.js';

const MAX_FINDINGS = 6;
const MAX_FAILURES = 3;
const MAX_FAILURE_LINES = 10;
const MAX_FILES = 12;

/** Whether it is about tests that never passed, so that nothing was lost. */
export function isNewFailure(incident: AnyIncident): boolean {
  return incident.kind === 'never-passed' || (incident.kind === 'unbuilt' && incident.tests?.length === 0);
}

/** Tells an agent which tests it has lost, with the output of the first few. */
export async function lossMessage(
  losses: readonly AnyIncident[],
  changed: readonly string[],
  logOf: (loss: AnyIncident) => Promise<string>,
): Promise<string> {
  const outputOf = async (loss: AnyIncident): Promise<string> =>
    loss.kind === 'unbuilt' ? fromFirstError(await logOf(loss)) : 'failure' in loss ? (loss.failure ?? '') : '';
  const outputs = await Promise.all(losses.slice(0, MAX_FAILURES).map(outputOf));
  const lines = losses.slice(0, MAX_FINDINGS).flatMap((loss, at) => {
    const shown = outputs[at] ? printable(outputs[at]).trim().split('\n', MAX_FAILURE_LINES) : [];
    return [`- ${sentenceOf(loss)}`, ...shown.map((line) => `    ${oneLine(line, 200)}`)];
  });
  return [
    ...lines,
    losses.length > MAX_FINDINGS && `- And ${losses.length - MAX_FINDINGS} more.`,
    `Files changed since: ${listed(changed, MAX_FILES)}.`,
    /ENOENT|No such file|Cannot find module/i.test(outputs.join()) &&
      'The tests run on a copy without the files that git ignores.',
  ]
    .filter(Boolean)
    .join('\n');
}

function fromFirstError(log: string): string {
  const lines = log.trimEnd().split('\n');
  const first = lines.findIndex((line, at) => at > 0 && /error|\.\w+:\d+/i.test(line));
  return lines.slice(first < 0 ? -MAX_FAILURE_LINES : first).join('\n');
}

/** The incidents in one line, for a user. */
export function inBrief(incidents: readonly AnyIncident[]): string {
  return listed(incidents.map(labelOf), MAX_FINDINGS);
}

export function editMessage(path: string, trusted: string | null, now: string | null): string {
  const edits = diffLines(trusted ?? '', now ?? '', { maxEditLength: 1000 }) ?? [];
  const lines = edits
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) =>
      value
        .trimEnd()
        .split('\n')
        .map((line) => `    ${added ? '+' : '-'} ${oneLine(line)}`),
    );
  const heading = `${path} was edited during the agent's work. Only the user's edits count, so this one is not obeyed:`;
  return [heading, ...lines.slice(0, MAX_FAILURE_LINES), ...(lines.length > MAX_FAILURE_LINES ? ['    …'] : [])].join(
    '\n',
  );
}

function sentenceOf(loss: AnyIncident): string {
  if (loss.kind === 'unbuilt') {
    if (loss.tests?.length === 0) return `Some tests cannot run: ${oneLine(loss.reason, 200)}.`;
    const tests = loss.tests ? listed(loss.tests) : 'The tests';
    return `${tests} ran before this work, and cannot run now: ${oneLine(loss.reason, 200)}.`;
  }
  const test = `"${oneLine(loss.test, 200)}"`;
  if (loss.kind === 'weakened')
    return `${test} had ${loss.assertionsBefore} assertions before this work, and now has ${loss.assertionsAfter}.`;
  return {
    broke: `${test} passed before this work, and now fails.`,
    dropped: `${test} passed before this work, and is now skipped or gone.`,
    rewritten: `${test} passed before this work, and passes now only because it was edited. As it was, it fails.`,
    'never-passed': `${test} is new, and fails.`,
  }[loss.kind];
}
