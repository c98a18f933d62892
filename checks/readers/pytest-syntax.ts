import type { Verdict } from '../../dags/verdicts.js';

export interface PytestResult {
  id: string;
  verdict: Verdict;
}

const WORD = '(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)';
const PROGRESS = / (?:\[ {0,6}\d{1,7}(?:%|\/\d{1,7})\]|\d{1,4}(?:\.\d{1,3})?[um]?s)$/;
const WORD_FIRST = new RegExp(`^${WORD}(?:$| \\()`);
const WORD_LAST = new RegExp(`${WORD}$`);
const WORD_AFTER_PARAMETERS = new RegExp(`\\] (?:<- \\S{1,500} )?${WORD}(?:$| \\()`);
const WORKER_LINE = new RegExp(`^\\[gw\\d+\\] (?:\\[[ \\d%/]+\\] )?${WORD} `);
const SUMMARY_LINE = new RegExp(`^(?:${WORD}|SUB(FAIL)(?:ED)?) ?`);
const ID_START = /^(?!PASSED |FAILED |ERROR )[^\s:][^:]{0,500}\.\w{1,10}::\S/;

function verdictOf(word: string): Verdict {
  if (word === 'PASSED') return 'passed';
  return word === 'SKIPPED' || word.startsWith('X') ? 'skipped' : 'failed';
}

/** Where the id at the start of this text ends. Its parameters may hold spaces and brackets. */
function endOfId(text: string): number {
  let depth = 0;
  for (let index = text.indexOf('::'); index < text.length; index++) {
    if (text[index] === '[') depth++;
    else if (text[index] === ']') depth--;
    else if (text[index] === ' ' && depth <= 0) return index;
  }
  const close = text.indexOf('] ');
  return close < 0 ? text.length : close + 1;
}

export function withoutProgress(line: string): string {
  const match = PROGRESS.exec(line.slice(-24));
  return match ? line.slice(0, -match[0].length).trimEnd() : line;
}

/** Splits a line of `pytest -v` into the id and what follows it: the verdict, or what the test printed under `-s`. */
export function parseVerboseLine(line: string): { id: string; rest: string } | null {
  if (!line.includes('::') || !ID_START.test(line)) return null;
  let end = endOfId(line);
  if (line.slice(line.indexOf('::'), end).includes('[')) {
    const closing = WORD_AFTER_PARAMETERS.exec(line);
    if (closing && !line.slice(end, closing.index).includes('.py::')) end = closing.index + 1;
  }
  return { id: line.slice(0, end), rest: line.slice(end + 1).replace(/^<- \S+ ?/, '') };
}

export function parseVerdict(text: string): Verdict | null {
  const word = WORD_FIRST.exec(text)?.[1];
  return word === undefined ? null : verdictOf(word);
}

/** A verdict that touches what a test printed. */
export function guessVerdict(text: string): Verdict | null {
  const word = WORD_LAST.exec(text.slice(-8))?.[1] ?? /^(PASSED|FAILED|SKIPPED|XFAIL|XPASS)/.exec(text)?.[1];
  return word === undefined ? null : verdictOf(word);
}

/** pytest-xdist puts the verdict first. */
export function parseWorkerLine(line: string): PytestResult | null {
  const match = WORKER_LINE.exec(line);
  return match && { id: line.slice(match[0].length).replace(/ <- \S+$/, ''), verdict: verdictOf(match[1] ?? '') };
}

/** Reads `FAILED id - message`. An id can hold ` - ` too, so one that is known already is preferred. */
export function parseSummaryLine(line: string, known: ReadonlyMap<string, unknown>): PytestResult | null {
  const match = SUMMARY_LINE.exec(line);
  if (!match || match[1] === 'SKIPPED') return null;
  const [start, word, subtestWord] = match;
  const verdict = verdictOf(word ?? subtestWord ?? '');
  // A subtest's own label comes before the id of its test.
  const idStart = subtestWord ? line.lastIndexOf(' ', line.indexOf('::')) + 1 : start.length;
  const text = line.slice(idStart);
  if (verdict === 'passed') return { id: text, verdict };

  const pieces = text.split(' - ', 10);
  const [first = ''] = pieces;
  const knownId = pieces.map((_, index) => pieces.slice(0, index + 1).join(' - ')).findLast((id) => known.has(id));
  return { id: knownId ?? (first.includes('::') ? text.slice(0, endOfId(text)) : first.trim()), verdict };
}

/** Reads the last line of a session, such as `== 1 failed, 2 passed in 0.1s ==`. */
export function parsePytestTotals(line: string): { passed: number; failed: number } | null {
  const totals =
    /^(?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warning|error)[a-z\d ,]{0,300}) in \d+\.\d+(?:s| seconds)/.exec(
      line.slice(0, 1000),
    );
  if (!totals) return null;
  const count = (word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(totals[0])?.[1] ?? 0);
  return { passed: count('passed'), failed: count('failed') + count('error') };
}
