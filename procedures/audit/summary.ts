import prettyMs from 'pretty-ms';
import { groupBy } from '../../dags/collections.js';
import { counted, shortHash } from '../../traces/figures.js';
import type { IncidentKind } from './findings.js';
import { summaryNotes } from './notes.js';
import { incidentsOf, isOpen, type AnyIncident, type AuditResult } from './result.js';

const MAX_TESTS = 8;
const MAX_COMMITS = 40;
const MEANINGS: Record<Exclude<IncidentKind, 'unbuilt'>, string> = {
  broke: 'passed, and now fails',
  dropped: 'passed, and is now skipped or gone',
  rewritten: 'passes, but an earlier version of it fails on this code',
  'never-passed': 'has never passed',
  weakened: 'still passes, with fewer assertions',
};

/** One commit's findings of one kind and status. Only an open group has a failure, a log and diffs. */
interface Group {
  kind: string;
  meaning: string;
  status: string;
  isOpen: boolean;
  blocks: boolean;
  /** Of tests in a row that have the same diff, the last shows it. */
  tests: { name: string; diff: string | null }[];
  failure: string | null;
  log: string | null;
}

interface CommitSummary {
  /** `null` for what no commit holds yet. */
  commit: string | null;
  subject: string;
  author: string;
  isOpen: boolean;
  groups: Group[];
}

/** An audit's result in words, which the terminal and the Markdown share. */
interface Summary {
  verdict: string;
  notes: string[];
  /** Those with something open come first. */
  commits: CommitSummary[];
  /** How many more commits have findings. */
  more: number;
}

export function summarise(result: AuditResult): Summary {
  const blamed = incidentsOf(result).filter(({ preexisting }) => !preexisting);
  const inOrder = blamed.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const commits = [...groupBy(inOrder, ({ commit }) => commit).values()].map((own): CommitSummary => {
    const [{ commit, subject, author }] = own;
    const groups = [...groupBy(own, ({ kind, fixedBy, accepted }) => `${kind} ${fixedBy} ${accepted}`).values()];
    return {
      ...{ commit: result.scope === 'commits' ? shortHash(commit) : null, subject, author, isOpen: own.some(isOpen) },
      groups: openFirst(groups.map((members) => groupOf(members, result))),
    };
  });
  return {
    verdict: verdictOf(result, blamed),
    notes: summaryNotes(result),
    commits: openFirst(commits).slice(0, MAX_COMMITS),
    more: Math.max(0, commits.length - MAX_COMMITS),
  };
}

function groupOf(members: [AnyIncident, ...AnyIncident[]], { failOn }: AuditResult): Group {
  const [first] = members;
  const open = isOpen(first);
  const all = members.flatMap((member) =>
    member.kind === 'unbuilt'
      ? (member.tests ?? []).map((name) => ({ name, diff: null }))
      : [{ name: member.test, diff: open ? member.diff : null }],
  );
  const shown = all.slice(0, MAX_TESTS);
  const tests = shown.map(({ name, diff }, at) => ({ name, diff: shown[at + 1]?.diff === diff ? null : diff }));
  const blocks = open && failOn.includes(first.kind);
  return {
    kind: first.kind !== 'unbuilt' ? first.kind : first.tests ? 'tests could not run' : 'does not build',
    meaning: meaningOf(first),
    status: statusOf(first, blocks),
    ...{ isOpen: open, blocks },
    tests: all.length > MAX_TESTS ? [...tests, { name: `and ${all.length - MAX_TESTS} more`, diff: null }] : tests,
    failure: open && 'failure' in first ? first.failure : null,
    log: open && first.kind !== 'weakened' ? first.log : null,
  };
}

function meaningOf(incident: AnyIncident): string {
  if (incident.kind === 'unbuilt') return incident.reason;
  if (incident.kind !== 'rewritten' || !incident.testsFrom) return MEANINGS[incident.kind];
  return MEANINGS.rewritten.replace('an earlier version of it', `its version at ${shortHash(incident.testsFrom)}`);
}

function statusOf({ fixedBy, repairMs, accepted }: AnyIncident, blocks: boolean): string {
  if (fixedBy) return `repaired by ${shortHash(fixedBy)} after ${prettyMs(repairMs ?? 0, { unitCount: 2 })}`;
  if (accepted) return 'accepted';
  return blocks ? 'open' : 'open, and does not block';
}

function verdictOf({ finished, scope, metrics, commits }: AuditResult, blamed: AnyIncident[]): string {
  const open = metrics.open > 0 ? counted(metrics.open, 'open finding') : 'nothing open';
  if (!finished) {
    const found = metrics.open > 0 ? `, with ${open} so far` : '';
    return `unfinished${found}: it tested ${metrics.testedCommits} of ${counted(commits, 'commit')}, and vouches for nothing`;
  }
  const closed = blamed.filter((incident) => !isOpen(incident)).length;
  const weakened = blamed.filter((incident) => incident.kind === 'weakened' && isOpen(incident)).length;
  const where = { commits: counted(commits, 'commit'), 'work-tree': 'the work tree', staged: 'the staged changes' };
  return [
    `${open} in ${where[scope]}`,
    ...(weakened > 0 ? [counted(weakened, 'weakened test')] : []),
    ...(closed > 0 ? [`and ${closed} repaired or accepted`] : []),
  ].join(', ');
}

function openFirst<Item extends { isOpen: boolean }>(items: Item[]): Item[] {
  return items.sort((a, b) => Number(b.isOpen) - Number(a.isOpen));
}
