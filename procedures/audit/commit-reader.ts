import { failureText } from '../../checks/failure-text.js';
import { testedParents } from './branches.js';
import { bestOf, firstComplete, type TestVersion } from './probe-plan.js';
import type { UnitReport, Verdict } from '../../dags/verdicts.js';
import type { EventOf, UnitChange } from '../../traces/events.js';
import { changeBetween } from '../../traces/state/unit-changes.js';
import { changes } from '../../store/tree.js';
import { WHOLE_SCRIPT } from '../../tasks/history/recipe.js';
import { diffOf, likeliestDiffs } from './edits/diffs.js';
import { textsAt, type EditedFiles } from './edits/edited-files.js';
import { TestIdentities } from './identities.js';
import { historyOf, type History } from '../history/events.js';
import type { Attempt, ProbeResults } from './probe-results.js';
import type { AuditSubject } from './subject.js';
import { Weakenings } from './weakenings.js';

/** The limit for one commit. The log has the rest. */
const MAX_FAILURE_TEXTS = 50;
const MAX_GAPS = 200;

export interface CommitEvents {
  audited: Omit<EventOf<'audited'>, 'checkpoint'>;
  /** `null` if it does not build. `parent` is the nearest first parent that does. */
  checkpoint: { parent: number | null; change: UnitChange } | null;
}

/** The tests as they are after a commit. A commit that does not build leaves them as they were. */
interface State {
  builtAt: number | null;
  identities: TestIdentities;
  /** The tests' present names, including those that the runner did not reach. */
  names: string[];
  report: UnitReport | undefined;
  weakenings: Weakenings;
}

/** Turns what the probes saw into each commit's events. The commits must come in order. */
export class CommitReader {
  private readonly commits: History['commits'];
  private readonly states = new Map<number, State>();
  private readonly versions: Map<number, TestVersion>;
  /** The tests last reported as failing in each version, so that a failure's text is kept once. */
  private readonly failing = new Map<number, Set<string>>();

  constructor(
    private readonly subject: AuditSubject,
    private readonly probes: ProbeResults,
  ) {
    this.commits = historyOf(subject.record).commits;
    this.versions = new Map(probes.plan.versions().map((version) => [version.testsFrom, version]));
  }

  async read(commit: number): Promise<CommitEvents> {
    const parents = testedParents(this.commits, commit, (other) => this.states.has(other)).map((parent) =>
      this.states.get(parent)!,
    );
    const identities = new TestIdentities(parents.map((parent) => parent.identities));
    const weakenings = new Weakenings(parents.map((parent) => parent.weakenings));
    const before: State = parents[0] ?? { builtAt: null, identities, names: [], report: undefined, weakenings };
    const attempts = this.probes.seen(commit, commit);
    const seen = firstComplete(attempts);
    const log = await this.keepLog(commit, commit, seen);
    const audited: CommitEvents['audited'] = {
      type: 'audited',
      commit,
      fault: seen.unbuilt ?? seen.gaps[0]?.reason ?? null,
      unreached: [],
      renamed: [],
      earlier: [],
      failures: [],
      log,
    };
    if (!seen.built) {
      this.states.set(commit, { ...before, identities, weakenings });
      return { audited, checkpoint: null };
    }

    if (seen.gaps.length > 0)
      audited.gaps = seen.gaps.slice(0, MAX_GAPS).map(({ within, reason }) => ({ within, reason }));
    const edits = await this.editsBetween(before.builtAt ?? commit, commit);
    const { unreached, renamed } = matchTests(before, seen, edits, identities);
    audited.renamed = renamed;
    const tests = identities.verdictsOf(seen.tests);
    audited.unreached = unreached.flatMap((name) => identities.idsOf(name)).filter((id) => !tests.has(id));
    for (const id of audited.unreached) tests.set(id, before.report!.tests.get(id) ?? 'skipped');
    const report = { tests, fault: null };
    this.states.set(commit, {
      builtAt: commit,
      identities,
      names: [...seen.tests.keys(), ...unreached],
      report,
      weakenings,
    });
    const passing = before.names.flatMap((name) => {
      const [id = name] = before.identities.idsOf(name);
      const later = identities.nameOf(id, seen.tests);
      return before.report?.tests.get(id) === 'passed' && seen.tests.get(later) === 'passed'
        ? [{ id, name, later }]
        : [];
    });
    Object.assign(audited, weakenings.record(passing, edits));

    const best = bestOf(attempts).tests;
    const flaky = [...best]
      .filter(
        ([name, verdict]) =>
          verdict !== seen.tests.get(name) || (verdict === 'failed' && this.passesLater(name, commit)),
      )
      .flatMap(([name]) => identities.idsOf(name));
    const failedBefore = (name: string): boolean => before.report?.tests.get(identities.idsOf(name)[0]!) === 'failed';
    const newlyFailing = [...seen.tests.keys()].filter(
      (name) => seen.tests.get(name) === 'failed' && !failedBefore(name),
    );
    audited.failures = await this.failuresOf(newlyFailing, commit, commit, seen);
    for (const version of this.versions.values()) await this.addEarlierFailures(version, audited);
    const change = { ...changeBetween(this.subject.record.header.task.units[0]!.id, before.report, report), log };
    return {
      audited,
      checkpoint: {
        parent: before.builtAt,
        change: flaky.length > 0 ? { ...change, recheck: { flaky, clean: true } } : change,
      },
    };
  }

  /** A flaky test may fail every try at one commit by chance. */
  private passesLater(test: string, commit: number): boolean {
    const { probes, commits } = this;
    const passesAt = (other: number): boolean =>
      probes.seen(other, other).some(({ tests }) => tests.get(test) === 'passed');
    return probes.flaky.has(test) && commits.some((_, other) => other > commit && passesAt(other));
  }

  private async addEarlierFailures(
    { testsFrom, passed }: TestVersion,
    audited: CommitEvents['audited'],
  ): Promise<void> {
    const attempts = testsFrom < audited.commit ? this.probes.seen(audited.commit, testsFrom) : [];
    if (attempts.length === 0) return;
    const [seen, { tests }] = [firstComplete(attempts), bestOf(attempts)];
    const laterName = (name: string): string => this.laterName(name, testsFrom, audited.commit);
    // A doctest is named after its function, so a rename changes the name of its earlier version too.
    const verdictOf = (name: string): Verdict | undefined => tests.get(name) ?? tests.get(laterName(name));
    const names = [...passed].filter((name) => verdictOf(name) === 'failed' && !this.probes.flaky.has(name));
    // If a file no longer loads, none of its tests runs. Only those that were edited count as rewritten.
    // A script that is judged by its exit code does not say why it failed.
    const unreached = [...passed].filter((name) => !verdictOf(name) && (!seen.built || isInGap(name, seen)));
    if (unreached.length > 0) {
      if (this.commits[audited.commit]!.parents.includes(testsFrom)) audited.earlierUnloaded = true;
      const edits = await this.editsBetween(testsFrom, audited.commit);
      names.push(...unreached.filter((name) => name.endsWith(WHOLE_SCRIPT) || edits.rewrote(name, laterName(name))));
    }
    const reported = this.failing.get(testsFrom);
    if (!reported && names.length === 0) return;
    this.failing.set(testsFrom, new Set(names));
    const { identities } = this.states.get(testsFrom)!;
    const log = names.length > 0 ? await this.keepLog(audited.commit, testsFrom, seen) : null;
    audited.earlier.push({ testsFrom, failing: names.flatMap((name) => identities.idsOf(name)), log });
    const newlyFailing = names.filter((name) => !reported?.has(name));
    audited.failures.push(...(await this.failuresOf(newlyFailing, testsFrom, audited.commit, seen)));
  }

  private async failuresOf(
    names: string[],
    testsFrom: number,
    commit: number,
    seen: Attempt,
  ): Promise<CommitEvents['audited']['failures']> {
    if (names.length === 0) return [];
    const log = (await this.subject.store.blobs.get(seen.log)).toString();
    const { identities } = this.states.get(testsFrom)!;
    const diffFor = testsFrom === commit ? null : await this.differ(testsFrom, commit);
    return names.slice(0, MAX_FAILURE_TEXTS).map((name) => {
      const text = failureText(log, seen.loggedAs?.[name] ?? name) ?? log.slice(-1000).replace(/^.*\n/, '');
      return { test: identities.idsOf(name)[0]!, testsFrom, text, ...(diffFor && { diff: diffFor(name, text) }) };
    });
  }

  /** Makes a function that shows how a test was edited between two commits. */
  private async differ(older: number, newer: number): Promise<(name: string, failure: string) => string | undefined> {
    const { treeOf, store } = this.subject;
    const edits = await this.editsBetween(older, newer);
    const now = await treeOf(newer);
    const earlier = await this.probes.comparison.withEarlierTests(now, await treeOf(older));
    const paths = [...changes(earlier, now)].map(({ path }) => path);
    const swapped = {
      older: await textsAt(paths, earlier, store.blobs),
      newer: await textsAt(paths, now, store.blobs),
    };
    return (name, failure) => {
      const [before, after] = edits.change(name, this.laterName(name, older, newer)) ?? [];
      return before && after
        ? diffOf(after.path, before.code, after.code)
        : likeliestDiffs(swapped, `${name}\n${failure}`);
    };
  }

  private laterName(name: string, older: number, newer: number): string {
    const [id = name] = this.states.get(older)!.identities.idsOf(name);
    return this.states.get(newer)!.identities.nameOf(id, firstComplete(this.probes.seen(newer, newer)).tests);
  }

  private async editsBetween(older: number, newer: number): Promise<EditedFiles> {
    const { treeOf } = this.subject;
    return this.probes.comparison.edits(await treeOf(older), await treeOf(newer));
  }

  private async keepLog(commit: number, testsFrom: number, { log }: Attempt): Promise<string> {
    const { address, store } = this.subject;
    const short = (position: number): string => this.commits[position]!.hash.slice(0, 12);
    const key = `${address}/logs/${short(commit)}${commit === testsFrom ? '' : `-with-tests-of-${short(testsFrom)}`}.log`;
    await store.files.write(key, await store.blobs.get(log));
    return key;
  }
}

/** Of the tests that are missing at a commit, finds those that the runner did not reach and those that were renamed. */
function matchTests(
  before: State,
  seen: Attempt,
  edits: EditedFiles,
  identities: TestIdentities,
): { unreached: string[]; renamed: [string, string][] } {
  const known = new Set(before.names);
  const missing = before.names.filter((name) => !seen.tests.has(name));
  const added = [...seen.tests.keys()].filter((name) => !known.has(name));
  if (before.builtAt === null || missing.length + added.length === 0) return { unreached: [], renamed: [] };
  const unreached = new Set(missing.filter((name) => isInGap(name, seen) && !edits.removed(name)));
  const gone = new Map(missing.filter((name) => !unreached.has(name)).map((name) => [name, edits.before(name)]));
  const arrived = new Map(added.map((name) => [name, edits.after(name)]));
  return { unreached: [...unreached], renamed: identities.match({ gone, arrived }, seen.tests) };
}

function isInGap(name: string, { gaps }: Attempt): boolean {
  return gaps.some(({ within }) => name.startsWith(within));
}
