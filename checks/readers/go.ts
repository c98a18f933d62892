import type { Verdict } from '../../dags/verdicts.js';
import { tryJson, type Fields } from '../../tasks/json.js';
import type { Findings } from './findings.js';
import { joinNames, under } from './names.js';
import { type Confidence, type OutputReader, worse } from './reader.js';

const RUN_LINE = /=== RUN {3}(\S+)$/;
const RESULT_LINE = /--- (PASS|FAIL|SKIP): (\S+) \([^()]{1,30}\)$/;
const PACKAGE_LINE = /(ok {2}|FAIL)\t(\S+)(?:\t(?:\d|\(cached\))| \[(?:build|setup) failed\]$)/;
const LOGGED_LINE = /^ +(?:\S+\.go:\d+: |=== RUN)/;
const NOTHING_TO_RUN = /\[no test|coverage: /;
const VERDICTS = new Map<unknown, Verdict>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

/** One run of one package's test binary. */
class Run {
  /** `null` until a test that started has ended. */
  readonly tests = new Map<string, Verdict | null>();
  verbose = false;
  /** The binary printed its last line, `PASS` or `FAIL`. */
  complete = false;
}

function parentsOf(name: string): string[] {
  const parts = name.split('/', 20);
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}

function parseEvent(line: string): Fields | undefined {
  const start = line.endsWith('}') ? line.search(/\{"(?:Time|Action)":/) : -1;
  return start < 0 ? undefined : (tryJson(line.slice(start)) as Fields | undefined);
}

/** Reads `go test -v` and `go test -json`. Both give a test the name `package > TestName/subtest`. */
export class GoReader implements OutputReader {
  private readonly packages = new Map<string, Map<string, Verdict>>();
  /** Plain output names a package only after its tests. */
  private plainRun = new Run();
  private readonly jsonRuns = new Map<string, Run>();

  constructor(private readonly findings: Findings) {}

  line(line: string): void {
    const event = parseEvent(line);
    if (event) this.readEvent(event);
    else this.readPlain(line);
  }

  end(): Confidence {
    for (const [name, run] of this.jsonRuns) this.finish(name, run, null);
    const { tests, complete } = this.plainRun;
    // A test binary that is run by itself never names its package.
    if (tests.size > 0 && complete) this.finish('', this.plainRun, 'passed');
    else if (tests.size > 0) this.findings.gap('', 'go test stopped before it named the package');

    for (const [name, results] of this.packages) this.record(name, results);
    if (this.packages.size > 0) return 'certain';
    return tests.size > 0 ? 'hints' : 'none';
  }

  private readPlain(line: string): void {
    const run = this.plainRun;
    if (line.endsWith('PASS') || line.endsWith('FAIL')) run.complete = true;

    const [, status, packageName] = (line.includes('\t') && PACKAGE_LINE.exec(line)) || [];
    if (packageName) {
      run.complete ||= line.includes('[no tests to run]');
      this.finish(packageName, run, status === 'FAIL' ? 'failed' : 'passed');
      this.plainRun = new Run();
      return;
    }

    const [, started] = RUN_LINE.exec(line) ?? [];
    if (started && !LOGGED_LINE.test(line)) this.note(run, started, null);
    const [, word, ended] = RESULT_LINE.exec(line) ?? [];
    const verdict = VERDICTS.get(word?.toLowerCase());
    if (!ended || !verdict || LOGGED_LINE.test(line)) return;
    if (verdict === 'failed' || !run.verbose || run.tests.has(ended)) this.note(run, ended, verdict);
  }

  private readEvent({ Action: action, Package: name, Test: test, Output: output }: Fields): void {
    if (typeof name !== 'string') return;
    const run = this.jsonRuns.get(name) ?? new Run();
    if (!this.jsonRuns.has(name)) this.jsonRuns.set(this.findings.keep(name), run);

    const verdict = VERDICTS.get(action);
    if (typeof test === 'string') {
      if (verdict || action === 'run') this.note(run, test, verdict ?? null);
    } else if (verdict) {
      this.finish(name, run, verdict);
      this.jsonRuns.delete(name);
    } else if (typeof output === 'string') {
      run.complete ||= /(?:PASS|FAIL)\n$/.test(output) || NOTHING_TO_RUN.test(output);
    }
  }

  private note(run: Run, test: string, verdict: Verdict | null): void {
    // A benchmark starts like a test, but has no verdict unless it fails.
    if (test.startsWith('Benchmark') && verdict !== 'failed') return;
    const earlier = run.tests.get(test) ?? undefined;
    const key = run.tests.has(test) ? test : this.findings.keep(test);
    run.tests.set(key, verdict ? worse(earlier, verdict) : (earlier ?? null));
    run.verbose ||= verdict === null;
    run.complete = false;
  }

  private finish(name: string, run: Run, outcome: Verdict | null): void {
    const results = this.packages.get(name) ?? new Map<string, Verdict>();
    if (!this.packages.has(name)) this.packages.set(this.findings.keep(name), results);
    for (const [test, verdict] of run.tests) results.set(test, worse(results.get(test), verdict ?? 'failed'));

    const fault = faultOf(run, outcome);
    if (fault) this.findings.gap(under(name), `${name || 'the test binary'} ${fault}`);
  }

  private record(packageName: string, results: Map<string, Verdict>): void {
    const parents = new Set([...results.keys()].flatMap(parentsOf));
    const explained = new Set([...results].flatMap(([test, verdict]) => (verdict === 'failed' ? parentsOf(test) : [])));
    for (const [test, verdict] of results) {
      const name = joinNames(packageName, test);
      if (!parents.has(test)) this.findings.test(name, verdict);
      else if (verdict === 'failed' && !explained.has(test)) {
        this.findings.gap(`${name}/`, `${name} failed outside its subtests`);
      }
    }
  }
}

function faultOf({ tests, complete, verbose }: Run, outcome: Verdict | null): string | null {
  const verdicts = [...tests.values()];
  if (outcome === null || verdicts.includes(null)) return 'stopped early';
  if (outcome === 'failed' && !complete) return tests.size === 0 ? 'did not build or start' : 'stopped early';
  if (outcome === 'failed' && !verdicts.includes('failed')) return 'failed outside its tests';
  if (outcome === 'failed' && !verbose) return 'named only the tests that failed: run go test with -v';
  if (outcome === 'passed' && tests.size === 0 && !complete) return 'named no tests: it exited early, or needs -v';
  return null;
}
