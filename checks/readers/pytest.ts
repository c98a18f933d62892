import type { Verdict } from '../../dags/verdicts.js';
import type { Findings } from './findings.js';
import * as syntax from './pytest-syntax.js';
import { type Confidence, type OutputReader, worse } from './reader.js';

const BANNER =
  /(?:^|[^=])=+ (test session starts|short test summary info|FAILURES|ERRORS|X?PASSES|XFAILURES|warnings summary) =+$/;

/** The title of one of pytest's sections, if the line is that. */
export function bannerOf(line: string): string | undefined {
  return line.endsWith('=') ? BANNER.exec(line)?.[1] : undefined;
}

/** One run of pytest. It can name a test twice: as it goes (`-v`), and in its summary (`-r`). */
class Session {
  section: 'progress' | 'details' | 'summary' = 'progress';
  readonly shown = new Map<string, Verdict | null>();
  /** Verdicts that came amid a test's own output. The last for a test is the likeliest to be pytest's. */
  readonly guessed = new Map<string, Verdict>();
  readonly listed = new Map<string, Verdict>();
  readonly shownCount = { passed: 0, failed: 0, skipped: 0 };
  readonly listedCount = { passed: 0, failed: 0, skipped: 0 };
  running: string | null = null;
  /** Sessions that a test ran, and whose output pytest now repeats. */
  nested = 0;

  /** Whether pytest has printed any of it. */
  open = false;

  /** When the summary lists the passes, any other pass was printed by the code under test. */
  *outcomes(): Generator<syntax.PytestResult> {
    for (const [id, exact] of this.shown) {
      const guess = this.listed.has(id) ? undefined : this.guessed.get(id);
      const verdict = exact === null ? guess : worse(guess, exact);
      if (verdict && (verdict !== 'passed' || this.listedCount.passed === 0)) yield { id, verdict };
    }
    for (const [id, verdict] of this.listed) yield { id, verdict };
  }

  count(verdict: Verdict): number {
    const guesses = [...this.guessed.values()].filter((guess) => guess === verdict).length;
    return Math.max(this.shownCount[verdict] + guesses, this.listedCount[verdict]);
  }
}

/** Reads pytest's terminal output. */
export class PytestReader implements OutputReader {
  private readonly tests = new Map<string, Verdict>();
  private session = new Session();
  private evidence: Confidence = 'none';

  constructor(private readonly findings: Findings) {}

  get inSession(): boolean {
    return this.session.open;
  }

  /** Whether pytest is repeating what a test printed, which may be a session of its own. */
  get quotesOutput(): boolean {
    return this.session.section === 'details';
  }

  line(line: string): void {
    const { session } = this;
    const banner = bannerOf(line);
    const totals = line.includes(' in ') ? syntax.parsePytestTotals(line) : null;
    if (banner === 'test session starts') this.start();
    else if (session.nested > 0) session.nested -= totals ? 1 : 0;
    else if (totals) this.finish(totals);
    else if (banner) this.enter(banner === 'short test summary info' ? 'summary' : 'details');
    else if (line.startsWith('!') && session.open) this.readInterruption(line);
    else if (session.section === 'progress') this.readProgress(syntax.withoutProgress(line));
    else if (session.section === 'summary') this.readSummary(line);
  }

  end(): Confidence {
    this.finish(null);
    for (const [id, verdict] of this.tests) this.findings.test(id, verdict);
    return this.evidence;
  }

  private start(): void {
    if (this.session.section === 'details') {
      this.session.nested++;
      return;
    }
    this.finish(null);
    this.session.open = true;
    this.evidence = 'certain';
  }

  private enter(section: Session['section']): void {
    this.session.section = section;
    this.session.open = true;
    if (section === 'summary') this.evidence = 'certain';
  }

  private readInterruption(line: string): void {
    const reason = /^!+ ((?:Interrupted|stopping after|KeyboardInterrupt|_pytest\.|xdist\.)[^!]*)/.exec(line)?.[1];
    if (reason) this.findings.gap('', `pytest stopped early: ${reason.trim()}`);
  }

  private readProgress(line: string): void {
    const { session } = this;
    const fromWorker = syntax.parseWorkerLine(line);
    if (fromWorker) return this.show(fromWorker.id, fromWorker.verdict);

    const started = syntax.parseVerboseLine(line);
    if (started) {
      const verdict = syntax.parseVerdict(started.rest);
      this.show(started.id, verdict);
      if (verdict) return;
      session.running = started.id;
    }
    if (session.running === null) return;
    const guess = syntax.guessVerdict(started?.rest ?? line);
    if (!guess) return;
    const id = session.guessed.has(session.running) ? session.running : this.findings.keep(session.running);
    session.guessed.set(id, guess);
  }

  private show(id: string, verdict: Verdict | null): void {
    const { shown, shownCount } = this.session;
    const earlier = shown.get(id);
    if (verdict === null && earlier !== undefined) return;
    shown.set(earlier === undefined ? this.findings.keep(id) : id, verdict && worse(earlier ?? undefined, verdict));
    if (verdict === null) return;
    shownCount[verdict]++;
    this.session.open = true;
  }

  private readSummary(line: string): void {
    const { shown, listed, listedCount } = this.session;
    const outcome = syntax.parseSummaryLine(line, shown);
    if (!outcome) return;
    const { id, verdict } = outcome;
    listedCount[verdict]++;
    if (id.includes('::')) listed.set(this.findings.keep(id), worse(listed.get(id), verdict));
    else if (verdict === 'failed') this.findings.gap(id === '.' ? '' : id, `pytest could not collect ${id}`);
  }

  private finish(totals: { passed: number; failed: number } | null): void {
    const { session } = this;
    this.session = new Session();
    if (!totals && !session.open) return;
    if (this.evidence === 'none') this.evidence = 'hints';
    if (totals && session.open) this.evidence = 'certain';

    for (const { id, verdict } of session.outcomes()) this.tests.set(id, worse(this.tests.get(id), verdict));
    if (!totals) this.findings.gap('', 'pytest stopped before its last line');
    else if (session.count('passed') < totals.passed || session.count('failed') < totals.failed) {
      this.findings.gap('', 'pytest did not name all of its tests: run it with -rA');
    }
  }
}
