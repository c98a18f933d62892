import { announcedCases, GO_LINE, JEST_LINE, MAVEN_LINE, PYTEST_LINES, resultsIn } from './line-formats.js';
import type { Status } from './results-json.js';

/** Reads text as LoopsBench does, quirks included. Pawl's own reading is in suite-text.ts. */

export type Statuses = Map<string, Status>;

/** Two names that LoopsBench lists among the tests: for the way that the run ended, and for bare totals. */
export const ENDING = '__loopsbench_pytest_session_tail__';
export const TOTALS = '__summary__';

// eslint-disable-next-line no-control-regex -- terminal escapes are made of control characters
const ESCAPE = /\x1b\[[\d;?]*[ -/]*[@-~]/g;
const LINE_BREAK = /[\r\n\v\f\x85\u2028\u2029]| {4,}/;
const EXIT_MARK = /^\s*__EXIT__(-?\d+)$/;

/** Without colour or blank lines. Four spaces break a line too. */
export function linesOf(text: string): string[] {
  return text
    .replace(ESCAPE, '')
    .split(LINE_BREAK)
    .map((line) => line.trimEnd())
    .filter((line) => line !== '');
}

/** A suite's output as LoopsBench keeps it: with the real exit code last, and no other. */
export function withExitMark(lines: string[], exitCode: number): string[] {
  return [...lines.filter((line) => !EXIT_MARK.test(line)), `__EXIT__${exitCode}`];
}

export function parseTerminalText(lines: string[]): Statuses {
  const text = lines.join('\n');
  const named = [...pytestResults(text), ...announcedCases(text), ...endingOf(lines)];
  if (named.length > 0) return withShortNames(named);
  const native = parseNativeText(lines);
  return native.size > 0 ? native : new Map(bannerTotals(lines));
}

export function parsePytestText(lines: string[]): Statuses {
  return withShortNames([...pytestResults(lines.join('\n')), ...endingOf(lines)]);
}

/** The first runner that has any result is the only one read. */
export function parseNativeText(lines: string[]): Statuses {
  const text = lines.join('\n');
  for (const line of [GO_LINE, JEST_LINE, MAVEN_LINE]) {
    const results = resultsIn(text, line);
    if (results.length > 0) return withShortNames(results);
  }
  if (/^OK\s+\((?=.+test).*\)$/m.test(text)) return new Map([[TOTALS, 'passed']]);
  if (/^FAILURES!$/m.test(text)) return new Map([[TOTALS, 'failed']]);
  const rails =
    /^Finished in .*,\s*\d+ runs?,\s*\d+ assertions?,\s*(\d+) failures?,\s*(\d+) errors?(?:,\s*\d+ skips?)?\.$/m;
  const [, failures, errors] = rails.exec(text) ?? [];
  return new Map(failures ? [[TOTALS, Number(failures) + Number(errors) === 0 ? 'passed' : 'failed']] : []);
}

function pytestResults(text: string): [string, Status][] {
  const results = PYTEST_LINES.flatMap((line) => resultsIn(text, line));
  // The shipped runner starts pytest again for each unit, and a failure quotes that run.
  const isNested = results.some(([name]) => name.startsWith('test_unit_runner.py::'));
  return isNested ? results.filter(([name]) => !/^test\/(units|integration)\//.test(name)) : results;
}

function endingOf(lines: string[]): [string, Status][] {
  const exitCode = EXIT_MARK.exec(lines.at(-1) ?? '')?.[1];
  if (exitCode === undefined) return [];
  if (Number(exitCode) !== 0) return [[ENDING, 'failed']];
  const last = lines.at(-2)?.trim() ?? '';
  const isCountLine = /^=.*=$/.test(last) && /\d\s+(failed|passed|error|skipped|warning|deselected)/i.test(last);
  if (!isCountLine) return [];
  const failures = [...last.matchAll(/(?<!\d)(\d+)\s+(?:failed|errors?)\b/gi)];
  return [[ENDING, failures.some(([, count]) => Number(count) > 0) ? 'failed' : 'passed']];
}

function bannerTotals(lines: string[]): [string, Status][] {
  const [passes, failures] = [/passed|通过/i, /failed|error|失败/i];
  const banner = lines
    .filter((line) => line.endsWith('='))
    .map((line) => line.slice(line.indexOf('=')))
    .findLast((line) => /\b\d+\b/.test(line) && (passes.test(line) || failures.test(line)));
  return banner ? [[TOTALS, failures.test(banner) ? 'failed' : 'passed']] : [];
}

/** Of one name the last result stays, and of two names that shorten alike the first. */
function withShortNames(results: [string, Status][]): Statuses {
  const statuses: Statuses = new Map();
  for (const [name, status] of new Map(results)) {
    const short = shorten(name.replace(/\s+/g, ' '));
    if (!statuses.has(short)) statuses.set(short, status);
  }
  return statuses;
}

function shorten(name: string): string {
  const end = name.indexOf('::');
  if (end < 0) return name;
  const file = name
    .slice(0, end)
    .replaceAll('\\', '/')
    .replace(/^(\.\/)*(\.\.\/)*/, '');
  return file.replace(/^(?:.*?\/tests\/|tests\/)/, '') + name.slice(end);
}
