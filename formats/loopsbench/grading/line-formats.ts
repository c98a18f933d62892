import { statusOfWord, type Status } from './results-json.js';

/**
 * The lines that LoopsBench takes for results, wherever they stand. Each pattern has the groups `name` and `word`. A
 * gap may hold a line break, since LoopsBench breaks lines at padding, and is bounded to keep matching fast.
 */
const GAP = String.raw`\s{1,9}`;
const PYTEST_WORD = '(?<word>PASSED|FAILED|ERROR|SKIPPED)';
const pattern = (source: string, flags = ''): RegExp => new RegExp(`^${source}$`, `gm${flags}`);

/** Of these, a later one overrules an earlier one. */
export const PYTEST_LINES = [
  pattern(String.raw`${PYTEST_WORD}${GAP}(?=\S+::\S)(?<name>\S+)(?:${GAP}-${GAP}.*)?`),
  pattern(String.raw`(?=.*::)(?<name>.+?)${GAP}${PYTEST_WORD}(?:\s+\[\s{0,9}\d+%\s{0,9}\])?`),
  pattern(`(?<word>FAILED|ERROR|SKIPPED)${GAP}(?<name>.*::.*?)(?:${GAP}-${GAP}.*)?`),
];
const CASE_HEADING = pattern(`---${GAP}(?<name>.+?)${GAP}---`);
const CASE_LINE = pattern(String.raw`[ \t]*\[(?<word>passed|failed|error|skipped|通过|失败)\]${GAP}(?<name>.+)`, 'i');
export const GO_LINE = pattern(String.raw`---${GAP}(?<word>PASS|FAIL|SKIP):${GAP}(?<name>.+?)(?:${GAP}\(.{1,200}\))?`);
export const JEST_LINE = pattern(String.raw`[ \t]*(?<word>[✓✔✕✗])${GAP}(?<name>.+?)(?:${GAP}\(\d+(?:\.\d+)?\s?m?s\))?`);
export const MAVEN_LINE = pattern(String.raw`\[ERROR\]${GAP}(?<name>\S+)${GAP}.*?<<<${GAP}(?<word>FAILURE|ERROR)!?`);

const MARKS: Record<string, Status> = { '✓': 'passed', '✔': 'passed', '✕': 'failed', '✗': 'failed' };

export function resultsIn(text: string, line: RegExp): [name: string, status: Status][] {
  return Array.from(text.matchAll(line), ({ groups }) => {
    const { name = '', word = '' } = groups!;
    return [name.trim(), MARKS[word] ?? statusOfWord(word)];
  });
}

/** A `[passed] name` line counts only if a `--- name ---` heading announces it, or a name that ends as it does. */
export function announcedCases(text: string): [name: string, status: Status][] {
  const headings = new Set(resultsIn(text, CASE_HEADING).map(([name]) => name));
  const all = [...headings];
  return resultsIn(text, CASE_LINE).filter(
    ([name]) => headings.has(name) || all.some((heading) => heading.endsWith(name) || name.endsWith(heading)),
  );
}
