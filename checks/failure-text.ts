import { indentOf, stripColour } from './readers/lines.js';
import { partsOf } from './test-source.js';

const MAX_LINES = 24;
const MAX_CHARACTERS = 2000;
const FAILURE = /^\s*(?:not ok\b|✖|--- FAIL|FAILED\b|ERROR\b|_{3,} |---- .* stdout|\[failed\])/;
const NEXT_RESULT =
  /^\s*(?:(?:not )?ok\b|[✖✔ℹ]|--- (?:FAIL|PASS|SKIP)|=== RUN|FAIL|PASS|_{3,} |={3,} |---- |failures:|\[failed\]|\[exit code|\d+\.\.\d+$)|^# /;
const SECTION = /^(?:_{3,} |---- .* stdout|\[failed\] )/;
const NEXT_HEADING = /^\s*(?:# Subtest|[▶﹣]|_+ .*\w.* _+$)/;
const NOISE = /^\s*(?:---|\.\.\.|duration_ms:.*|type: 'test'|failureType:.*|stack: \|-)?\s*$|\(node:|^\s*(?:at )?node:/;

/** What a log says of one failing test; `null` if it does not name it. */
export function failureText(log: string, test: string): string | null {
  const lines = stripColour(log).split(/\r?\n/);
  const parts = partsOf(test).map((part) => part.replace(/ #\d+$/, ''));
  const leaf = parts.at(-1)!;
  // tape says each heading once, and gives many assertions one name.
  const from = Math.max(0, parts.length > 1 ? lines.findIndex((line) => line.trim() === `# ${parts.at(-2)}`) : 0);
  const mentions = lines.flatMap((line, index) =>
    index >= from && FAILURE.test(line) && names(line, leaf) ? [index] : [],
  );
  const whole = mentions.filter(
    (index) => lines[index]!.startsWith('[failed] ') && test.endsWith(lines[index]!.slice(9)),
  );
  const blocks = (whole.length > 0 ? whole : mentions.slice(0, from > 0 ? 1 : 3)).map((index) => blockAt(lines, index));
  const text = (blocks.find((block) => block.length > 1) ?? blocks[0])?.join('\n');
  return text === undefined ? null : cutInTheMiddle(text, MAX_CHARACTERS);
}

/**
 * Like `failureText`, for a log that also holds tests which must not be shown. It gives only lines that the format ties
 * to this test, and nothing if one of the `others` could be taken for it.
 */
export function isolatedFailureText(log: string, test: string, others: readonly string[]): string | null {
  const lines = stripColour(log).split(/\r?\n/);
  const leaf = leafOf(test);
  const exact = lines.indexOf(`[failed] ${test}`);
  if (exact < 0 && others.some((other) => names(other.replace(/ #\d+$/, ''), leaf))) return null;
  const mentions =
    exact >= 0 ? [exact] : lines.flatMap((line, index) => (FAILURE.test(line) && names(line, leaf) ? [index] : []));
  const blocks = mentions.slice(0, 3).map((index) => tiedBlockAt(lines, index, leaf));
  return (blocks.find((block) => block.length > 1) ?? blocks[0])?.join('\n') ?? null;
}

function leafOf(test: string): string {
  return partsOf(test)
    .at(-1)!
    .replace(/ #\d+$/, '');
}

/** A section runs to the next one. Anywhere else, a line that is not indented may be the next test's own print. */
function tiedBlockAt(lines: string[], index: number, leaf: string): string[] {
  const head = lines[index]!;
  const isSection = SECTION.test(head);
  const isTied = (line: string): boolean =>
    !NEXT_RESULT.test(line) &&
    !NEXT_HEADING.test(line) &&
    (isSection || line.trim() === '' || indentOf(line) > indentOf(head));
  const after = lines.slice(index + 1, index + 200);
  const end = after.findIndex((line) => !isTied(line));
  // Go prints a test's messages before its verdict, under a line that says whose they are.
  const start = head.includes('--- FAIL') ? lines.slice(0, index).findLastIndex((line) => !isTied(line)) : -1;
  const before = start >= 0 && lines[start]!.startsWith('=== ') && names(lines[start]!, leaf) ? start + 1 : index;
  return [...lines.slice(before, index + 1), ...after.slice(0, end < 0 ? undefined : end)].filter(
    (line) => !NOISE.test(line),
  );
}

export function cutInTheMiddle(text: string, limit: number): string {
  const mark = '\n[…]\n';
  const half = Math.floor((limit - mark.length) / 2);
  return text.length <= limit ? text : text.slice(0, half) + mark + text.slice(-half);
}

function names(line: string, leaf: string): boolean {
  const at = line.lastIndexOf(leaf);
  return at >= 0 && /^(?:$| (?:[(_#-]|stdout))/.test(line.slice(at + leaf.length)) && !/\w/.test(line[at - 1] ?? '');
}

function blockAt(lines: string[], index: number): string[] {
  const isResult = (line: string): boolean => NEXT_RESULT.test(line);
  // Go prints a test's messages before its verdict.
  const start = lines[index]!.includes('--- FAIL') ? lines.slice(0, index).findLastIndex(isResult) + 1 : index;
  const after = lines.slice(index + 1, index + 200);
  const end = after.findIndex(isResult);
  const block = [...lines.slice(start, index + 1), ...after.slice(0, end < 0 ? undefined : end)].filter(
    (line) => !NOISE.test(line),
  );
  return block.length <= MAX_LINES ? block : [...block.slice(0, MAX_LINES / 2), '[…]', ...block.slice(-MAX_LINES / 2)];
}
