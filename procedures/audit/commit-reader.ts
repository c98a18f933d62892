import { failureText } from '../../checks/failure-text.js';
import { bestOf, firstComplete, type Version } from './probe-plan.js';
import type { UnitReport } from '../../dags/verdicts.js';
import { testedParents } from './result.js';
import type { EventOf, UnitChange } from '../../traces/events.js';
import { changeBetween } from '../../traces/state/unit-changes.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { Edits } from './edits.js';
import { Identities } from './identities.js';
import type { CommitHistory } from '../history/commit-history.js';
import type { Attempt, ProbeRunner } from './probe-runner.js';

/** Of one commit. The log has the rest. */
const MAX_FAILURE_TEXTS = 50;

export interface ReadCommit {
  audited: Omit<EventOf<'audited'>, 'checkpoint'>;
  /** `null` if it does not build. `parent` is the nearest first parent that does. */
  checkpoint: { parent: number | null; change: UnitChange } | null;
}

/** Where things stand after a commit. One that does not build leaves them as they were. */
interface State {
  builtAt: number | null;
  identities: Identities;
  /** The tests' present names, those that the runner did not reach among them. */
  names: string[];
  report: UnitReport | undefined;
}

/** Turns what the probes saw into each commit's events. The commits must come in order. */
export class CommitReader {
  private readonly states = new Map<number, State>();
  private readonly versions: Map<number, Version>;
  /** What was last said of each version, so that a failure's text is kept once. */
  private readonly failing = new Map<number, Set<string>>();

  constructor(
    private readonly context: TrialContext,
    private readonly history: CommitHistory,
    private readonly probes: ProbeRunner,
  ) {
    this.versions = new Map(probes.plan.versions().map((version) => [version.testsFrom, version]));
  }

  async read(commit: number): Promise<ReadCommit> {
    const parents = testedParents(this.history.commits, commit, (other) => this.states.has(other)).map((parent) =>
      this.states.get(parent)!,
    );
    const identities = new Identities(parents.map((parent) => parent.identities));
    const before: State = parents[0] ?? { builtAt: null, identities, names: [], report: undefined };
    const attempts = this.probes.seen(commit, commit);
    const seen = firstComplete(attempts);
    const log = await this.keepLog(commit, commit, seen);
    const audited: ReadCommit['audited'] = {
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

    const known = new Set(before.names);
    const missing = before.names.filter((name) => !seen.tests.has(name));
    const arrived = before.builtAt === null ? [] : [...seen.tests.keys()].filter((name) => !known.has(name));
    let unreached: string[] = [];
    if (missing.length + arrived.length > 0) {
      const edits = await this.editsBetween(before.builtAt!, commit);
      unreached = missing.filter((name) => isInGap(name, seen) && !edits.removed(name));
      const stays = new Set(unreached);
      const gone = new Map(missing.filter((name) => !stays.has(name)).map((name) => [name, edits.before(name)]));
      audited.renamed = identities.match(
        { gone, arrived: new Map(arrived.map((name) => [name, edits.after(name)])) },
        seen.tests,
      );
    }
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
    const newlyFailing = [...seen.tests].filter(
      ([name, verdict]) => verdict === 'failed' && before.report?.tests.get(identities.idsOf(name)[0]!) !== 'failed',
    );
    audited.failures = await this.failuresOf(
      newlyFailing.map(([name]) => name),
      commit,
      seen,
    );
    for (const version of this.versions.values()) await this.readEarlier(version, audited);
    const change = { ...changeBetween(this.context.task.units[0]!.id, before.report, report), log };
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
    const { probes, history } = this;
    const passesAt = (other: number): boolean =>
      probes.seen(other, other).some(({ tests }) => tests.get(test) === 'passed');
    return probes.flaky.has(test) && history.commits.some((_, other) => other > commit && passesAt(other));
  }

  private async readEarlier({ testsFrom, passed }: Version, audited: ReadCommit['audited']): Promise<void> {
    const attempts = testsFrom < audited.commit ? this.probes.seen(audited.commit, testsFrom) : [];
    if (attempts.length === 0) return;
    const [seen, { tests }] = [firstComplete(attempts), bestOf(attempts)];
    const names = [...passed].filter((name) => tests.get(name) === 'failed' && !this.probes.flaky.has(name));
    // A file that no longer loads takes all its tests with it, and only those that were edited are to blame.
    const unreached = [...passed].filter((name) => !tests.has(name) && (!seen.built || isInGap(name, seen)));
    if (unreached.length > 0) {
      const edits = await this.editsBetween(testsFrom, audited.commit);
      names.push(...unreached.filter((name) => edits.rewrote(name)));
    }
    const said = this.failing.get(testsFrom);
    if (!said && names.length === 0) return;
    this.failing.set(testsFrom, new Set(names));
    const { identities } = this.states.get(testsFrom)!;
    const log = names.length > 0 ? await this.keepLog(audited.commit, testsFrom, seen) : null;
    audited.earlier.push({ testsFrom, failing: names.flatMap((name) => identities.idsOf(name)), log });
    audited.failures.push(
      ...(await this.failuresOf(
        names.filter((name) => !said?.has(name)),
        testsFrom,
        seen,
      )),
    );
  }

  private async failuresOf(
    names: string[],
    testsFrom: number,
    seen: Attempt,
  ): Promise<ReadCommit['audited']['failures']> {
    if (names.length === 0) return [];
    const log = (await this.context.store.blobs.get(seen.log)).toString();
    const { identities } = this.states.get(testsFrom)!;
    return names.slice(0, MAX_FAILURE_TEXTS).map((name) => ({
      test: identities.idsOf(name)[0]!,
      testsFrom,
      text: failureText(log, seen.loggedAs?.[name] ?? name) ?? log.slice(-1000).replace(/^.*\n/, ''),
    }));
  }

  private async editsBetween(older: number, newer: number): Promise<Edits> {
    return Edits.between(await this.history.treeOf(older), await this.history.treeOf(newer), this.context.store.blobs);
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
