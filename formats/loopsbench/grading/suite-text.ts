import { Readable } from 'node:stream';
import type { Verdict } from '../../../dags/verdicts.js';
import { WORKSPACE } from '../task/spec.js';
import { Findings } from '../../../checks/readers/findings.js';
import { readOutput, type Reading } from '../../../checks/readers/index.js';
import { eachLine } from '../../../checks/readers/lines.js';
import { nameCleaner } from '../../../checks/readers/names.js';
import { bannerOf, PytestReader } from '../../../checks/readers/pytest.js';
import { worse } from '../../../checks/readers/reader.js';
import { announcedCases, GO_LINE, JEST_LINE, MAVEN_LINE, PYTEST_LINES, resultsIn } from './line-formats.js';
import type { Status } from './results-json.js';

const ROOTS = [WORKSPACE];
const CHUNK_BYTES = 2 ** 16;
const [WORD_FIRST, WORD_LAST, SUMMARY] = PYTEST_LINES as [RegExp, RegExp, RegExp];

/** Reads a suite's text. Each run of pytest is a reading of its own, so that one that stops early spoils no other. */
export async function readSuiteText(text: string): Promise<Reading[]> {
  const { sessions, rest } = await splitSessions(text);
  const failures = resultsIn(rest, SUMMARY).map(([name, status]): [string, Status] => [name.split(' - ')[0]!, status]);
  const plain = readingOf([
    ...resultsIn(rest, WORD_FIRST),
    ...resultsIn(rest, WORD_LAST),
    ...failures,
    ...announcedCases(rest),
    ...resultsIn(rest, MAVEN_LINE),
  ]);
  const go = await readOutput('go', chunksOf(rest), ROOTS);
  // A script may print Go's result lines without the rest of its output.
  const isWholeGoRun = go !== null && /^(ok {2}|FAIL)\t|^\{"/m.test(rest);
  const readings = [...sessions, plain, isWholeGoRun ? go : readingOf(resultsIn(rest, GO_LINE))];
  // Many a build tool prints ticks and crosses, so they count only where nothing else does.
  return readings.some(({ tests }) => tests.size > 0) ? readings : [...readings, readingOf(resultsIn(rest, JEST_LINE))];
}

export function readingOf(results: [name: string, status: Status][]): Reading {
  const clean = nameCleaner(ROOTS);
  const tests = new Map<string, Verdict>();
  for (const [typed, status] of results) {
    const name = clean(typed);
    tests.set(name, worse(tests.get(name), status === 'error' ? 'failed' : status));
  }
  return { tests, gaps: [] };
}

/** What pytest's sessions report, and the lines outside them. */
async function splitSessions(text: string): Promise<{ sessions: Reading[]; rest: string }> {
  const sessions: Reading[] = [];
  const rest: string[] = [];
  let open: { reader: PytestReader; findings: Findings } | null = null;
  const close = (): void => {
    open?.reader.end();
    if (open) sessions.push(open.findings.reading());
    open = null;
  };
  await eachLine(chunksOf(text), (line) => {
    const banner = bannerOf(line);
    if (banner === 'test session starts' && !open?.reader.quotesOutput) close();
    if (banner && !open) {
      const findings = new Findings(ROOTS);
      open = { reader: new PytestReader(findings), findings };
    }
    if (!open) return void rest.push(line);
    if (!open.findings.full) open.reader.line(line);
    if (!open.reader.inSession) close();
  });
  close();
  return { sessions, rest: rest.join('\n') };
}

function chunksOf(text: string): AsyncIterable<Buffer> {
  const bytes = Buffer.from(text);
  const starts = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, index) => index * CHUNK_BYTES);
  return Readable.from(starts.map((start) => bytes.subarray(start, start + CHUNK_BYTES)));
}
