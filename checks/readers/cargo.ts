import type { Verdict } from '../../dags/verdicts.js';
import { parseBinary, parseTestLine, parseCargoTotals, splitLineNumber, withoutMode } from './cargo-syntax.js';
import type { Findings } from './findings.js';
import { joinNames, Numbering, under } from './names.js';
import { type Confidence, type OutputReader, worse } from './reader.js';

/** From `running N tests` to `test result:`. Doc tests can have several under one heading. */
interface Batch {
  section: 'progress' | 'successes' | 'failures';
  /** `null` where a test's own output came between its name and its verdict. */
  tests: Map<string, Verdict | null>;
  /** The names under the last `failures:` line. */
  listed: string[];
}

function verdictOf(text: string): Verdict | null {
  if (text === 'ok' || text.startsWith('ok <')) return 'passed';
  if (text === 'FAILED') return 'failed';
  return text === 'ignored' || text.startsWith('ignored, ') ? 'skipped' : null;
}

/** Reads `cargo test`. A test's name starts with its binary's, so that equal names stay apart. */
export class CargoReader implements OutputReader {
  private readonly headings = new Numbering();
  private binary = '';
  private results = new Map<string, Verdict>();
  private batch: Batch | null = null;
  /** Cargo runs nothing after a binary that failed, unless it is told to. */
  private gaveUp = false;
  private evidence: Confidence = 'none';

  constructor(private readonly findings: Findings) {}

  line(line: string): void {
    const { batch } = this;
    const totals = parseCargoTotals(line);
    if (totals) return this.finishBatch(totals);
    if (batch && (line === 'failures:' || line === 'successes:')) {
      batch.section = line === 'failures:' ? 'failures' : 'successes';
      batch.listed = [];
    } else if (batch && batch.section !== 'progress') {
      if (batch.section === 'failures') this.readListed(batch, line);
    } else if (line.startsWith('error: ')) {
      this.readError(line);
    } else {
      this.readProgress(line);
    }
  }

  end(): Confidence {
    this.finishBinary();
    if (this.gaveUp) this.findings.gap('', 'cargo stopped at the first binary that failed: run it with --no-fail-fast');
    return this.evidence;
  }

  private readProgress(line: string): void {
    const binary = parseBinary(line);
    if (binary !== null) {
      this.finishBinary();
      this.binary = this.headings.next(this.findings.keep(binary));
      this.evidence = 'certain';
    } else if (!this.batch && /^running \d+ tests?$/.test(line)) {
      this.batch = { section: 'progress', tests: new Map(), listed: [] };
    } else if (this.batch) {
      this.readTest(this.batch, line);
    }
  }

  private readTest({ tests }: Batch, line: string): void {
    const test = parseTestLine(line);
    if (!test || test.rest.startsWith('bench:')) return;
    if (this.evidence === 'none') this.evidence = 'hints';
    const earlier = tests.get(test.name) ?? undefined;
    const verdict = verdictOf(test.rest);
    const name = tests.has(test.name) ? test.name : this.findings.keep(test.name);
    tests.set(name, verdict ? worse(earlier, verdict) : (earlier ?? null));
  }

  /** The list is the end of the section; what comes before it is the tests' own output. */
  private readListed(batch: Batch, line: string): void {
    const name = withoutMode(line.slice(4));
    const isKnown = batch.tests.has(name) || (batch.tests.size === 0 && /^[\w:]+$/.test(name));
    if (line.startsWith('    ') && isKnown) batch.listed.push(this.findings.keep(name));
  }

  private readError(line: string): void {
    if (/^error: (?:doc)?test failed/.test(line)) {
      this.gaveUp = line.startsWith('error: test');
      if (![...this.results.values()].includes('failed')) this.gap('crashed, or failed outside its tests');
    } else if (/^error: \d+ targets? failed/.test(line)) {
      this.gaveUp = false;
    } else if (line.startsWith('error: could not compile `')) {
      this.findings.gap('', line.slice('error: '.length));
      this.evidence = 'certain';
    }
  }

  private finishBatch(totals: { passed: number; failed: number } | null): void {
    const { batch } = this;
    this.batch = null;
    if (!batch) {
      if (totals?.failed) this.gap('reported failures that it did not name');
      return;
    }

    for (const name of batch.listed) batch.tests.set(name, 'failed');
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const [name, shown] of batch.tests) {
      // A batch that ended has listed its failures, so a test without a verdict passed.
      const verdict = shown ?? (totals ? 'passed' : 'failed');
      counts[verdict]++;
      this.results.set(name, worse(this.results.get(name), verdict));
    }
    if (!totals) return this.gap('stopped early');
    this.evidence = 'certain';
    if (counts.passed !== totals.passed || counts.failed !== totals.failed) {
      this.gap('named other tests than it counted: run cargo test without -q or --nocapture');
    }
  }

  private finishBinary(): void {
    this.finishBatch(null);
    // Tests end in any order, and an item's doc tests are numbered from the top of the file.
    const tests = [...this.results].map(([name, verdict]) => ({ ...splitLineNumber(name), verdict }));
    for (const { name, verdict } of tests.sort((a, b) => a.line - b.line)) {
      this.findings.test(joinNames(this.binary, name), verdict);
    }
    this.results = new Map();
  }

  private gap(what: string): void {
    this.findings.gap(under(this.binary), `${this.binary || 'the test binary'} ${what}`);
  }
}
