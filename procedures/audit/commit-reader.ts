import { failureText } from '../../checks/failure-text.js';
import { bestOf, firstComplete, type TestVersion } from './probe-plan.js';
import type { UnitReport } from '../../dags/verdicts.js';
import { testedParents } from './result.js';
import type { EventOf, UnitChange } from '../../traces/events.js';
import { changeBetween } from '../../traces/state/unit-changes.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { EditedFiles } from './edits.js';
import { TestIdentities } from './identities.js';
import type { CommitHistory } from '../history/commit-history.js';
import type { Attempt, ProbeRunner } from './probe-runner.js';

/** The limit for one commit. The log has the rest. */
const MAX_FAILURE_TEXTS = 50;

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
}

/** Turns what the probes saw into each commit's events. The commits must come in order. */
export class CommitReader {
  private readonly states = new Map<number, State>();
  private readonly versions: Map<number, TestVersion>;
  /** The tests last reported as failing in each version, so that a failure's text is kept once. */
  private readonly failing = new Map<number, Set<string>>();

  constructor(
    private readonly context: TrialContext,
    private readonly history: CommitHistory,
    private readonly probes: ProbeRunner,
  ) {
    this.versions = new Map(probes.plan.versions().map((version) => [version.testsFrom, version]));
  }

  async read(commit: number): Promise<CommitEvents> {
    const parents = testedParents(this.history.commits, commit, (other) => this.states.has(other)).map((parent) =>
      this.states.get(parent)!,
    );
    const identities = new TestIdentities(parents.map((parent) => parent.identities));
    const before: State = parents[0] ?? { builtAt: null, identities, names: [], report: undefined };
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
      this.states.set(commit, { ...before, identities });
      return { audited, checkpoint: null };
    }

    const { unreached, renamed } = await this.matchTests(before, commit, seen, identities);
    audited.renamed = renamed;
    const tests = identities.verdictsOf(seen.tests);
    audited.unreached = unreached.flatMap((name) => identities.idsOf(name)).filter((id) => !tests.has(id));
    for (const id of audited.unreached) tests.set(id, before.report!.tests.get(id) ?? 'skipped');
    const report = { tests, fault: null };
    this.states.set(commit, { builtAt: commit, identities, names: [...seen.tests.keys(), ...unreached], report });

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
    audited.failures = await this.failuresOf(newlyFailing, commit, seen);
    for (const version of this.versions.values()) await this.addEarlierFailures(version, audited);
    const change = { ...changeBetween(this.context.task.units[0]!.id, before.report, report), log };
    return {
      audited,
      checkpoint: {
        parent: before.builtAt,
        change: flaky.length > 0 ? { ...change, recheck: { flaky, clean: true } } : change,
      },
    };
  }

  /** Of the tests that are missing at a commit, finds those that the runner did not reach and those that were renamed. */
  private async matchTests(
    before: State,
    commit: number,
    seen: Attempt,
    identities: TestIdentities,
  ): Promise<{ unreached: string[]; renamed: [string, string][] }> {
    const known = new Set(before.names);
    const missing = before.names.filter((name) => !seen.tests.has(name));
    const added = [...seen.tests.keys()].filter((name) => !known.has(name));
    if (before.builtAt === null || missing.length + added.length === 0) return { unreached: [], renamed: [] };
    const edits = await this.editsBetween(before.builtAt, commit);
    const unreached = new Set(missing.filter((name) => isInGap(name, seen) && !edits.removed(name)));
    const gone = new Map(missing.filter((name) => !unreached.has(name)).map((name) => [name, edits.before(name)]));
    const arrived = new Map(added.map((name) => [name, edits.after(name)]));
    return { unreached: [...unreached], renamed: identities.match({ gone, arrived }, seen.tests) };
  }

  /** A flaky test may fail every try at one commit by chance. */
  private passesLater(test: string, commit: number): boolean {
    const { probes, history } = this;
    const passesAt = (other: number): boolean =>
      probes.seen(other, other).some(({ tests }) => tests.get(test) === 'passed');
    return probes.flaky.has(test) && history.commits.some((_, other) => other > commit && passesAt(other));
  }

  private async addEarlierFailures(
    { testsFrom, passed }: TestVersion,
    audited: CommitEvents['audited'],
  ): Promise<void> {
    const attempts = testsFrom < audited.commit ? this.probes.seen(audited.commit, testsFrom) : [];
    if (attempts.length === 0) return;
    const [seen, { tests }] = [firstComplete(attempts), bestOf(attempts)];
    const names = [...passed].filter((name) => tests.get(name) === 'failed' && !this.probes.flaky.has(name));
    // If a file no longer loads, none of its tests runs. Only those that were edited count as rewritten.
    const unreached = [...passed].filter((name) => !tests.has(name) && (!seen.built || isInGap(name, seen)));
    if (unreached.length > 0) {
      const edits = await this.editsBetween(testsFrom, audited.commit);
      names.push(...unreached.filter((name) => edits.rewrote(name)));
    }
    const reported = this.failing.get(testsFrom);
    if (!reported && names.length === 0) return;
    this.failing.set(testsFrom, new Set(names));
    const { identities } = this.states.get(testsFrom)!;
    const log = names.length > 0 ? await this.keepLog(audited.commit, testsFrom, seen) : null;
    audited.earlier.push({ testsFrom, failing: names.flatMap((name) => identities.idsOf(name)), log });
    const newlyFailing = names.filter((name) => !reported?.has(name));
    audited.failures.push(...(await this.failuresOf(newlyFailing, testsFrom, seen)));
  }

  private async failuresOf(
    names: string[],
    testsFrom: number,
    seen: Attempt,
  ): Promise<CommitEvents['audited']['failures']> {
    if (names.length === 0) return [];
    const log = (await this.context.store.blobs.get(seen.log)).toString();
    const { identities } = this.states.get(testsFrom)!;
    return names.slice(0, MAX_FAILURE_TEXTS).map((name) => ({
      test: identities.idsOf(name)[0]!,
      testsFrom,
      text: failureText(log, seen.loggedAs?.[name] ?? name) ?? log.slice(-1000).replace(/^.*\n/, ''),
    }));
  }

  private async editsBetween(older: number, newer: number): Promise<EditedFiles> {
    return EditedFiles.between(
      await this.history.treeOf(older),
      await this.history.treeOf(newer),
      this.context.store.blobs,
    );
  }

  private async keepLog(commit: number, testsFrom: number, { log }: Attempt): Promise<string> {
    const { address, store } = this.context;
    const short = (position: number): string => this.history.hashOf(position).slice(0, 12);
    const key = `${address}/logs/${short(commit)}${commit === testsFrom ? '' : `-with-tests-of-${short(testsFrom)}`}.log`;
    await store.files.write(key, await store.blobs.get(log));
    return key;
  }
}

function isInGap(name: string, { gaps }: Attempt): boolean {
  return gaps.some(({ within }) => name.startsWith(within));
}
