import type { ResultSource } from '../task/spec.js';
import type { UpstreamRun } from '../../../checks/session.js';
import { parseResultsJson } from './results-json.js';
import type { SuiteRun } from './suite.js';
import * as text from './upstream-text.js';

/** What `timeout` exits with. LoopsBench takes it for its own time-out. */
const TIMED_OUT = 124;

/** What LoopsBench's harness would say of this run. */
export function upstreamVerdict(run: SuiteRun, sources: ResultSource[]): UpstreamRun {
  const none = (reason: string): UpstreamRun => ({ resolved: null, reason, tests: {} });
  if (run.cutOff) return none(`the suite ${run.cutOff}`);
  if (run.exitCode === TIMED_OUT) return none(`the suite timed out, to judge by its exit code of ${TIMED_OUT}`);

  const statuses: text.Statuses = new Map();
  const totalsOnly: text.Statuses[] = [];
  let hasNamedSource = false;
  for (const { format, required } of sources) {
    // It keeps one file for each format.
    const path = sources.findLast((source) => source.format === format && source.path)?.path;
    const read = format === 'terminal-text' ? readOutput(run) : readFile(format, run.files.get(path ?? '')?.text);
    if (!read && required) return none(`the required results in ${path ?? format} are missing or cannot be read`);
    if (read?.size === 1 && read.has(text.TOTALS)) totalsOnly.push(read);
    else if (read) hasNamedSource = true;
    for (const [name, status] of read ?? [])
      if (name !== text.TOTALS && !statuses.has(name)) statuses.set(name, status);
  }
  const all = hasNamedSource ? statuses : (totalsOnly[0] ?? statuses);
  return { ...decide(all, run.exitCode), tests: Object.fromEntries(all) };
}

function readOutput({ output, exitCode }: SuiteRun): text.Statuses {
  return text.parseTerminalText(text.withExitMark(text.linesOf(output), exitCode));
}

function readFile(format: ResultSource['format'], content: string | undefined): text.Statuses | null {
  if (content === undefined) return null;
  if (format === 'pytest-text') return text.parsePytestText(text.linesOf(content));
  if (format === 'native-text') return text.parseNativeText(text.linesOf(content));
  const results = parseResultsJson(content);
  return results && new Map(results);
}

function decide(statuses: text.Statuses, exitCode: number): Omit<UpstreamRun, 'tests'> {
  const unresolved = (reason: string): Omit<UpstreamRun, 'tests'> => ({ resolved: false, reason });
  const ending = statuses.get(text.ENDING);
  if (ending === 'passed') return { resolved: true, reason: "pytest's closing line counts no failure" };
  if (ending && exitCode !== 0) return unresolved(`the suite exited with code ${exitCode}`);
  if (ending) return unresolved("pytest's closing line counts a failure");
  if (statuses.size === 0 || statuses.has(text.TOTALS)) return unresolved('no test result was recognised');

  const failing = [...statuses].find(([, status]) => status === 'failed' || status === 'error');
  if (failing) return unresolved(`${JSON.stringify(failing[0].slice(0, 200))} failed`);
  if (![...statuses.values()].includes('passed')) return unresolved('every test was skipped');
  return { resolved: true, reason: 'every test passed or was skipped' };
}
