import prettyMs from 'pretty-ms';
import type { FindingKind } from '../../procedures/audit/findings.js';
import { isOpen, type AuditFinding, type AuditResult, type Unbuilt } from '../../procedures/audit/result.js';
import { counted } from '../../traces/figures.js';
import { inMarkdown, listed, oneLine, printable, type Colours } from '../terminal/text.js';

const MOST_TESTS = 8;
const MOST_GROUPS = 60;
const MEANINGS: Record<FindingKind, string> = {
  broke: 'passed, and now fails',
  dropped: 'passed, and is now skipped or gone',
  rewritten: 'passes, but an earlier version of it fails on this code',
  'never-passed': 'has never passed',
};

/** Findings of one kind, commit and fate, or one commit that does not build. */
interface Group {
  first: AuditFinding | Unbuilt;
  kind: string;
  meaning: string;
  tests: readonly string[];
  failure: string | null;
}

export function auditLines(result: AuditResult, folder: string, paint: Colours): string[] {
  const groups = groupsOf(result);
  const lines = groups.slice(0, MOST_GROUPS).flatMap(({ first, kind, meaning, tests, failure }) => {
    const tint = isOpen(first) ? paint.red : paint.green;
    return [
      `${tint(`${isOpen(first) ? '✗' : '↺'} ${kind}`)}  ${paint.bold(short(first.commit))} ${oneLine(first.subject, 70)}  ${paint.dim(oneLine(first.author, 40))}`,
      paint.dim(`    ${oneLine(meaning)} · ${fateOf(first)}`),
      ...shown(tests).map((test) => `    ${oneLine(test)}`),
      ...(failure && isOpen(first) ? printable(failure).split('\n').slice(0, 10) : []).map((line) =>
        paint.dim(`      │ ${oneLine(line)}`),
      ),
      ...(first.log && isOpen(first) ? [paint.dim(`    ${folder}/${first.log}`)] : []),
      '',
    ];
  });
  if (groups.length > MOST_GROUPS) lines.push(`and ${groups.length - MOST_GROUPS} more, which --json lists`, '');
  const tint = result.metrics.open > 0 || !result.finished ? paint.red : paint.green;
  return [
    '',
    ...lines,
    paint.bold(tint(verdictOf(result))),
    ...notesOf(result).map((note) => paint.dim(oneLine(note, 300))),
  ];
}

export function auditMarkdown(result: AuditResult): string {
  const groups = groupsOf(result);
  const sections = groups.slice(0, MOST_GROUPS).flatMap(({ first, kind, meaning, tests, failure }) => [
    `### ${isOpen(first) ? '❌' : '✅'} ${kind} in ${short(first.commit)}: ${inMarkdown(first.subject)}`,
    `${inMarkdown(first.author)} · ${inMarkdown(meaning)} · ${fateOf(first)}`,
    shown(tests)
      .map((test) => `- ${inMarkdown(test)}`)
      .join('\n'),
    // An indented block cannot be closed by what it holds.
    failure && isOpen(first) ? `Output:\n\n${printable(failure).slice(0, 600).replace(/^/gm, '    ')}` : '',
  ]);
  const more = groups.length > MOST_GROUPS ? [`And ${groups.length - MOST_GROUPS} more.`] : [];
  return `${[`## Audit: ${verdictOf(result)}`, notesOf(result).map(inMarkdown).join(' '), ...sections, ...more].filter(Boolean).join('\n\n')}\n`;
}

function groupsOf({ findings, unbuilt }: AuditResult): Group[] {
  const groups = new Map<string, Group & { tests: string[] }>();
  for (const finding of findings) {
    const { kind, commit, fixedBy, accepted, failure, testsFrom } = finding;
    const key = JSON.stringify([kind, commit, fixedBy, accepted]);
    const meaning = testsFrom
      ? MEANINGS[kind].replace('an earlier version of it', `its version at ${short(testsFrom)}`)
      : MEANINGS[kind];
    if (!groups.has(key)) groups.set(key, { first: finding, kind, meaning, tests: [], failure });
    groups.get(key)!.tests.push(finding.test);
  }
  const outages = unbuilt.map((first): Group => {
    const kind = first.tests ? 'tests could not run' : 'does not build';
    return { first, kind, meaning: first.reason, tests: first.tests ?? [], failure: null };
  });
  return [...outages, ...groups.values()].sort(
    (a, b) => Number(isOpen(b.first)) - Number(isOpen(a.first)) || Date.parse(a.first.date) - Date.parse(b.first.date),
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

function fateOf({ fixedBy, repairMs, accepted }: Group['first']): string {
  if (fixedBy) return `repaired by ${short(fixedBy)} after ${prettyMs(repairMs!, { unitCount: 2 })}`;
  return accepted ? 'accepted' : 'open';
}

function shown(tests: readonly string[]): readonly string[] {
  return tests.length > MOST_TESTS ? [...tests.slice(0, MOST_TESTS), `and ${tests.length - MOST_TESTS} more`] : tests;
}

function short(hash: string): string {
  return hash.slice(0, 7);
}
