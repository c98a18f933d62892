import type { Trigger } from '../../../dags/steps.js';
import { slugOf } from '../../../tasks/task.js';
import type { EventBody } from '../../../traces/events.js';
import type { TrialRecord } from '../../../traces/record.js';
import { trialAddress, type RunFolder } from '../../../traces/run-folder.js';
import { alters, changeBetween } from '../../../traces/state/unit-changes.js';
import { upstreamChange } from '../../../traces/state/upstream.js';
import { errorOf, stopOf, verdictOf } from './ending.js';
import { headerOf, type Source } from './import-header.js';
import { readOutputFile } from './output-files.js';
import type { ResultRow } from './output-folder.js';
import type { RecordedRun, SuiteRuns } from './suite-runs.js';
import type { Round } from './trial-folder.js';

/** Stands in for a missing history, so that the events have a round to belong to. */
const SOME_ROUND: Round = { endedAt: null, limitMs: null, claimed: [], unclaimed: null };

/** Tells one LoopsBench trial as the events of a trace. */
export class TrialImport {
  private readonly address: string;
  private record!: TrialRecord;

  constructor(
    private readonly run: RunFolder,
    private readonly source: Source,
    /** LoopsBench keeps no snapshots, so every one is this tree. */
    private readonly emptyTree: string,
  ) {
    this.address = trialAddress(source.task, source.attempt);
  }

  async write(): Promise<void> {
    const trace = this.run.trace(this.address);
    await trace.append(0, [headerOf(this.source)]);
    this.record = await trace.read();
    if (this.source.row) await this.play(this.source.row);
    this.run.release(this.address);
  }

  private async play(row: ResultRow): Promise<void> {
    const { rounds, observations, plan, run, suite } = this.source;
    const error = errorOf(row, rounds);
    const due = suite ? [...(observations ?? [])] : [];
    let startedAt = row.agent_started_at;
    for (const [index, round] of (rounds ?? [SOME_ROUND]).entries()) {
      const last = index + 1 === (rounds?.length ?? 1);
      const endedAt = last ? row.agent_ended_at : round.endedAt;
      await this.add({ type: 'round-started', round: index + 1 });
      while (due[0] && (last || due[0].at <= endedAt!)) {
        const log = (await readOutputFile(due.shift()!.log))!;
        await this.checkpoint('timed', suite!.logged(log), log);
      }
      await this.claim(round);
      if (startedAt !== null && endedAt !== null)
        await this.add({ type: 'ran', roundMs: Math.max(0, endedAt - startedAt) });
      if (last && plan) await this.add({ type: 'planned', source: 'file', ...plan });
      if (last) await this.grade(row, suite);
      await this.add({ type: 'round-ended' });
      startedAt = endedAt;
    }
    // A trace needs some stop. Where it is not known, the header says so.
    const stop = stopOf(row, rounds, run.rounds) ?? 'cancelled';
    await this.add(error ? { type: 'ended', stop: 'error', error } : { type: 'ended', stop });
  }

  private async claim({ claimed, unclaimed }: Round): Promise<void> {
    const ids = new Map(this.source.spec?.units.map((unit) => [slugOf(unit), unit.id]));
    const units = claimed.map((slug) => ids.get(slug) ?? slug).filter((unit) => !this.record.claims.has(unit));
    const left = unclaimed ?? Math.max(0, this.record.standing.unclaimed - units.length);
    if (units.length > 0) await this.add({ type: 'claimed', units, unclaimed: left });
  }

  private async grade(row: ResultRow, suite: SuiteRuns | null): Promise<void> {
    const final = { ...verdictOf(row), tests: row.final_test_results ?? {}, reports: suite?.final(row) ?? [] };
    const log = await this.checkpoint('round-end', final, await readOutputFile(this.source.finalLog));
    const { units } = this.record.header.task;
    const sealed = suite ? this.record.line.ledger.frontier.sealed() : [];
    const changes = sealed.map((unit) => ({ ...changeBetween(units[unit]!.id, undefined, final.reports[unit]!), log }));
    if (changes.length > 0) await this.add({ type: 'end-state', units: changes });
  }

  /** Records only the units that the ledger releases. Gives the log's place. */
  private async checkpoint(trigger: Trigger, suite: RecordedRun, text: string | null): Promise<string | undefined> {
    const { line, standing, header } = this.record;
    const { checkpoints: checkpoint, seq: snapshot } = standing;
    const log = text === null ? undefined : `${this.address}/logs/checkpoint-${checkpoint}/suite.log`;
    const reports = new Map(suite.reports.flatMap((report, unit) => (report ? [[unit, report] as const] : [])));
    const released = line.ledger.copy().record(checkpoint, { reports, rechecks: new Map(), changed: reports.keys() });
    const units = released.flatMap((unit) => {
      const [before, report] = [line.reports.get(unit), reports.get(unit)];
      const change = report && changeBetween(header.task.units[unit]!.id, before, report);
      return change && alters(before, change) ? [{ ...change, log }] : [];
    });
    if (log && (units.length > 0 || trigger !== 'timed')) await this.run.store.files.write(log, text!);
    const upstream = upstreamChange(line.upstream, suite);
    const parent = line.head?.number ?? null;
    await this.add(
      { type: 'snapshot', trigger, tree: this.emptyTree, content: this.emptyTree },
      { type: 'checkpoint', checkpoint, parent, snapshot, units, protectedChanges: [], upstream },
    );
    return log;
  }

  private async add(...events: EventBody[]): Promise<void> {
    await this.run.trace(this.address).append(this.record.standing.seq, events);
  }
}
