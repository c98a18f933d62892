import { counted, shortHash } from '../../traces/figures.js';
import { listed, oneLine } from '../../traces/printable.js';
import type { Trailer } from './acceptance.js';
import type { AuditResult } from './result.js';

const MAX_SUITES = 5;

/** What an audit ran, what it left out, and what it noticed and holds against no commit. */
export function summaryNotes(result: AuditResult): string[] {
  const { baseline, tip, scope, metrics, flaky, renamed } = result;
  const { obligations, testRuns, cachedRuns } = metrics;
  const range = scope === 'commits' ? `${shortHash(baseline)}..${shortHash(tip)}` : `Against ${shortHash(baseline)}`;
  if (scope !== 'commits' && !result.ran)
    return [`Nothing differs from ${shortHash(baseline)}, so no test was run.`, ...coverageNotes(result)];
  return [
    `${range}: ${counted(obligations, 'obligation')}, ${counted(testRuns, 'test run')}, ${cachedRuns} more known already.`,
    ...coverageNotes(result),
    renamed.length > 0 && `Renamed or moved, and not dropped: ${counted(renamed.length, 'test')}.`,
    flaky.length > 0 && `Flaky, and no finding: ${listed(flaky)}.`,
  ].filter((note) => note !== false);
}

/** What a reader must know before trusting a clean result. */
function coverageNotes(result: AuditResult): string[] {
  const { ran, leftOut, uncommitted, commits, metrics, finished, scope } = result;
  const failing = result.findings.filter(({ preexisting }) => preexisting).map(({ test }) => test);
  const outages = result.unbuilt.filter(({ preexisting }) => preexisting);
  const untested = scope === 'staged' ? 'Changes that are not staged' : 'Uncommitted changes';
  return [
    ...(ran?.suites ?? []).slice(0, MAX_SUITES).map(({ command }) => `Ran: ${oneLine(command, 200)}`),
    ran &&
      ran.suites.length > MAX_SUITES &&
      `Ran ${ran.suites.length - MAX_SUITES} more commands, which --dry-run lists.`,
    ran && finished && `At the last run, ${ran.passed} passed, ${ran.failed} failed and ${ran.skipped} were skipped.`,
    ...leftOut.map((sentence) => `Left out: ${sentence}`),
    uncommitted > 0 && `${untested} were not tested: ${counted(uncommitted, 'file')}. \`pawl guard\` tests them.`,
    finished &&
      metrics.testedCommits < commits &&
      ran &&
      `${metrics.testedCommits} commits were tested, so what broke and was repaired between two of them is not seen.`,
    metrics.hiddenCommits > 0 && `Merges hide ${counted(metrics.hiddenCommits, 'commit')}, which --all-commits walks.`,
    failing.length > 0 && `Preexisting, since they fail at the baseline already: ${listed(failing)}.`,
    ...outages.map(({ reason }) => `Preexisting, since it is so at the baseline already: ${oneLine(reason, 200)}.`),
    ...result.settingsFiles.map(({ path, changed }) =>
      changed
        ? `Read ${path}, which the tested changes edit: check that they do not loosen the gate.`
        : `Read ${path}.`,
    ),
    ...result.trailers.map(trailerNote),
  ].filter((note) => typeof note === 'string');
}

function trailerNote({ commit, value, accepts }: Trailer): string {
  const reading = {
    commit: 'is read as a reason, and accepts the whole commit',
    kind: 'accepts the findings of that kind',
    test: 'accepts the findings of that test',
    nothing: 'is not obeyed. It needs --trust-trailers, and behind a merge it must name a test',
  };
  return `In ${shortHash(commit)}, "Pawl-Accept: ${oneLine(value, 60)}" ${reading[accepts]}.`;
}
