import type { Verdict } from '../../dags/verdicts.js';
import type { Findings } from './findings.js';
import { isScriptPath, joinNames, under } from './names.js';
import type { Confidence, OutputReader } from './reader.js';

const MARK = /[✔✖⚠﹣▶] /;
const DURATION = / \(\d+(\.\d+)?(?:e-\d+)?ms\)(?:$|( # ))/;
const TOTAL = /ℹ (tests|suites|fail|cancelled|duration_ms) ([\d.]+)$/;
const MAX_DEPTH = 32;
const MAX_BROKEN_NAME = 2000;

interface Suite {
  title: string;
  hasTests: boolean;
  hasFailure: boolean;
}

/** One run of node:test. */
class Run {
  readonly suites: Suite[] = [];
  readonly leaves: { name: string; verdict: Verdict }[] = [];
  readonly totals = new Map<string, number>();
  /** Counts of result lines, those of suites and files too. */
  results = 0;
  failures = 0;
}

/** Reads node:test's `spec` reporter, the default from Node 23 on. */
export class NodeSpecReader implements OutputReader {
  private run = new Run();
  private evidence: Confidence = 'none';
  /** Node repeats the failures after its totals. */
  private inRecap = false;
  private previousLine = '';
  /** The start of a result whose name has a line break in it. */
  private broken = '';

  constructor(private readonly findings: Findings) {}

  line(text: string): void {
    const repeatsFailure = this.inRecap && (text.startsWith(' ') || this.previousLine.startsWith('test at '));
    this.previousLine = text;
    if (text === '✖ failing tests:') this.inRecap = true;
    if (repeatsFailure || text === '✖ failing tests:') return;

    const [, total, value] = TOTAL.exec(text) ?? [];
    if (total === 'duration_ms') this.finish();
    else if (total) this.run.totals.set(total, Number(value));
    else if (MARK.test(text)) this.readMarked(text);
    else if (this.broken !== '') this.readMarked(`${this.broken} ${text}`);
  }

  end(): Confidence {
    if (this.run.results > 0 || this.run.totals.size > 0) this.finish();
    return this.evidence;
  }

  private readMarked(line: string): void {
    const start = line.search(MARK);
    const before = line.slice(0, start);
    const afterNoise = before.trim() !== '';
    const indent = Math.floor((start - before.trimEnd().length) / 2);
    const depth = afterNoise ? Math.min(indent, this.run.suites.length) : indent;
    this.broken = '';
    // Deeper lines are the text of an error.
    if (depth > Math.min(this.run.suites.length, MAX_DEPTH)) return;

    const mark = line.charAt(start);
    const text = line.slice(start + 2);
    const duration = DURATION.exec(text);
    if (duration) {
      // Other runners print ticks too, but with whole milliseconds.
      if (duration[1] && this.evidence === 'none') this.evidence = 'hints';
      const skipped = duration[2] !== undefined || mark === '﹣' || mark === '⚠';
      this.result(depth, text.slice(0, duration.index), skipped ? 'skipped' : mark === '✖' ? 'failed' : 'passed');
    } else if (mark === '▶') {
      this.run.suites.splice(depth, Infinity, { title: text, hasTests: false, hasFailure: false });
    } else if (line.length < MAX_BROKEN_NAME) {
      this.broken = line;
    }
  }

  private result(depth: number, title: string, verdict: Verdict): void {
    const { run } = this;
    const failed = verdict === 'failed';
    const parents = run.suites.slice(0, depth);
    const headings = parents.map((parent) => parent.title);
    const suite = run.suites[depth];
    this.inRecap = false;
    run.results++;
    run.failures += Number(failed);

    if (suite?.hasTests && title.startsWith(suite.title)) {
      run.suites.length = depth;
      const name = joinNames(...headings, suite.title);
      if (failed && !suite.hasFailure) this.findings.gap(under(name), `${name} failed outside its tests`);
    } else if (depth === 0 && isScriptPath(title)) {
      if (failed) this.findings.gap('', `${title} failed to run`);
    } else {
      run.leaves.push({ name: this.findings.keep(joinNames(...headings, title)), verdict });
    }
    for (const parent of parents) {
      parent.hasTests = true;
      parent.hasFailure ||= failed;
    }
  }

  private finish(): void {
    const { leaves, totals, results, failures } = this.run;
    this.run = new Run();
    const total = (name: string): number => totals.get(name) ?? 0;
    const counted = total('tests') + total('suites');
    if (totals.has('tests')) this.evidence = 'certain';

    if (!totals.has('tests')) this.findings.gap('', 'node:test stopped before its totals');
    else if (results !== counted || failures < total('fail') + total('cancelled')) {
      this.findings.gap('', 'the results do not add up to the totals of node:test: run it with --test-reporter=tap');
    }
    // An empty suite looks like a test, and only the totals can show that there was none.
    if (totals.get('tests') === 0 && failures === 0) return;

    const mayBeForged = results > counted;
    const notPassed = new Set(leaves.filter(({ verdict }) => verdict !== 'passed').map(({ name }) => name));
    for (const { name, verdict } of leaves) {
      if (!(mayBeForged && verdict === 'passed' && notPassed.has(name))) this.findings.test(name, verdict);
    }
  }
}
