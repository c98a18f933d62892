import prettyMs from 'pretty-ms';
import { counted } from '../../traces/figures.js';
import { listed } from '../../traces/printable.js';
import type { FindingKind } from './findings.js';
import { isOpen, type AuditResult, type Incident } from './result.js';

const MAX_TESTS = 8;
const MAX_GROUPS = 60;
const MEANINGS: Record<FindingKind, string> = {
  broke: 'passed, and now fails',
  dropped: 'passed, and is now skipped or gone',
  rewritten: 'passes, but an earlier version of it fails on this code',
  'never-passed': 'has never passed',
};

/** Findings of one kind, commit and status, or one commit that does not build. */
interface Group extends Incident {
  kind: string;
  meaning: string;
  tests: readonly string[];
  failure: string | null;
}

/** An audit's result in words, which the terminal and the Markdown share. Only an open group has a failure and a log. */
interface Summary {
  verdict: string;
  notes: string[];
  groups: (Group & { isOpen: boolean; status: string })[];
  /** How many more groups there are. */
  leftOut: number;
}

export function summarise(result: AuditResult): Summary {
  const all = groupsOf(result);
  const groups = all.slice(0, MAX_GROUPS).map(({ tests, ...group }) => ({
    ...group,
    ...(!isOpen(group) && { failure: null, log: null }),
    commit: short(group.commit),
    isOpen: isOpen(group),
    status: statusOf(group),
    tests: tests.length > MAX_TESTS ? [...tests.slice(0, MAX_TESTS), `and ${tests.length - MAX_TESTS} more`] : tests,
  }));
  return { verdict: verdictOf(result), notes: notesOf(result), groups, leftOut: all.length - groups.length };
}

function groupsOf({ findings, unbuilt }: AuditResult): Group[] {
  const groups = new Map<string, Group & { tests: string[] }>();
  for (const finding of findings) {
    const { kind, commit, fixedBy, accepted, testsFrom } = finding;
    const key = JSON.stringify([kind, commit, fixedBy, accepted]);
    const meaning = testsFrom
      ? MEANINGS[kind].replace('an earlier version of it', `its version at ${short(testsFrom)}`)
      : MEANINGS[kind];
    const group = groups.get(key) ?? { ...finding, meaning, tests: [] };
    groups.set(key, group);
    group.tests.push(finding.test);
  }
  const outages = unbuilt.map((outage): Group => {
    const kind = outage.tests ? 'tests could not run' : 'does not build';
    return { ...outage, kind, meaning: outage.reason, tests: outage.tests ?? [], failure: null };
  });
  return [...outages, ...groups.values()].sort(
    (a, b) => Number(isOpen(b)) - Number(isOpen(a)) || Date.parse(a.date) - Date.parse(b.date),
  );
}

function verdictOf({ finished, findings, unbuilt, metrics, commits }: AuditResult): string {
  if (!finished) return 'unfinished, so it vouches for nothing';
  const closed = findings.length + unbuilt.length - metrics.open;
  const open = metrics.open > 0 ? counted(metrics.open, 'open finding') : 'nothing open';
  return `${open} in ${counted(commits, 'commit')}${closed > 0 ? `, and ${closed} repaired or accepted` : ''}`;
}

function notesOf({ baseline, tip, commits, metrics, flaky, renamed }: AuditResult): string[] {
  const { obligations, testedCommits, hiddenCommits, testRuns, cachedRuns } = metrics;
  return [
    `${short(baseline)}..${short(tip)}: ${counted(obligations, 'obligation')}, ${counted(testRuns, 'test run')}, ${cachedRuns} more known already.`,
    testedCommits < commits &&
      `${testedCommits} commits were tested, so what broke and was repaired between two of them is not seen.`,
    hiddenCommits > 0 && `Merges hide ${counted(hiddenCommits, 'commit')}, which --all-commits walks.`,
    renamed.length > 0 && `Renamed or moved, and not dropped: ${counted(renamed.length, 'test')}.`,
    flaky.length > 0 && `Flaky, and no finding: ${listed(flaky)}.`,
  ].filter((note) => note !== false);
}

function statusOf({ fixedBy, repairMs, accepted }: Incident): string {
  if (fixedBy) return `repaired by ${short(fixedBy)} after ${prettyMs(repairMs ?? 0, { unitCount: 2 })}`;
  return accepted ? 'accepted' : 'open';
}

function short(hash: string): string {
  return hash.slice(0, 7);
}
