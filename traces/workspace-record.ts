import { share } from '../dags/ledger.js';
import type { Regression } from '../dags/obligations.js';
import { applyStep, newStanding, queueThrough } from '../dags/standing.js';
import type { UnitReport } from '../dags/verdicts.js';
import type { Claim } from './claims.js';
import type { EventOf, TraceEvent } from './events.js';
import { Line, type Checkpoint } from './line.js';
import { applyChange } from './unit-changes.js';

/** The score at the last checkpoint of a round. */
export interface RoundScore {
  resolved: boolean;
  testPassRate: number | null;
  depth: number;
}

/** How things stood when a round or a merge began, and would again if it were undone. */
export interface Savepoint {
  head: Checkpoint;
  claims: Map<string, Claim>;
  brokeAt: Map<number, number>;
  lastSnapshot: EventOf<'snapshot'> | null;
  lastSnapshotSeq: number;
  restorePoint: string | null;
}

/** What a trace says of the workspace: its snapshots, checkpoints and claims, and what of those was undone. */
export class WorkspaceRecord {
  readonly standing = newStanding();
  readonly checkpoints: Checkpoint[] = [];
  readonly roundScores: RoundScore[] = [];
  /** By unit, in the order of the claims. */
  claims = new Map<string, Claim>();
  /** The checkpoint that stands for each snapshot. */
  readonly testedAt = new Map<number, number>();
  /** The newest checkpoint at which each unit stopped passing. */
  brokeAt = new Map<number, number>();
  work: EventOf<'end-state'> | null = null;
  /** The snapshots that wait for the tester, by sequence number. */
  readonly waiting = new Map<number, EventOf<'snapshot'> & { agentMs: number }>();
  /** The line that scores follow: the one that ends at the newest checkpoint. */
  line: Line;
  prepared: EventOf<'prepared'> | null = null;
  lastSnapshot: EventOf<'snapshot'> | null = null;
  restorePoint: string | null = null;
  /** By round: the regressions for which it was undone. */
  readonly undone = new Map<number, Regression[]>();
  savepoint: Savepoint | null = null;
  /** The event that last set the agent's files back; 0 if none has. */
  rewoundAt = 0;
  skippedSnapshots = 0;
  /** How often the line went back to an older checkpoint than the newest. */
  rollbacks = 0;
  /** What the sealed units reported at the newest checkpoint, once they have been run there. */
  endState: Map<number, UnitReport> | null = null;
  private lastSnapshotSeq = 0;
  /** A claim comes just before the snapshot that was taken with it, if the workspace had changed. */
  private freshClaim: Claim | null = null;

  constructor(readonly header: EventOf<'started'>) {
    const ids = new Set(header.task.units.map((unit) => unit.id));
    if (ids.size < header.task.units.length) throw new Error('the task lists a unit twice');
    const unknown = header.task.units.flatMap((unit) => unit.needs).find((need) => !ids.has(need));
    if (unknown !== undefined) throw new Error(`the task has no unit ${JSON.stringify(unknown)}`);
    this.line = new Line(header.task.units);
    applyStep(this.standing, header);
  }

  apply(event: TraceEvent): void {
    if (event.seq !== this.standing.seq) throw new Error(`it is event ${event.seq}, where ${this.standing.seq} is due`);
    switch (event.type) {
      case 'started':
        throw new Error('a trace starts only once');
      case 'prepared':
        this.prepared = event;
        break;
      case 'round-started':
        this.save();
        break;
      case 'claimed':
        this.claim(event.units, this.standing.rounds, event.seq);
        break;
      case 'merged':
        this.save();
        this.claim(event.units, event.round, event.seq);
        break;
      case 'rolled-back':
        this.rollBack(event);
        break;
      case 'adopted':
        this.adopt(event);
        break;
      case 'ran':
        this.freshClaim = null;
        break;
      case 'snapshot':
        this.waiting.set(event.seq, { ...event, agentMs: this.standing.agentMs });
        this.lastSnapshotSeq = event.seq;
        if (this.freshClaim) this.freshClaim.snapshot = event.seq;
        this.freshClaim = null;
        this.lastSnapshot = event;
        this.restorePoint = event.restorePoint ?? this.restorePoint;
        break;
      case 'checkpoint':
        this.addCheckpoint(event);
        break;
      case 'unchanged':
        if (!this.line.head) throw new Error('there is no checkpoint yet');
        if (this.take(event.snapshot, this.line.head.number).trigger !== 'timed') this.line.head.settled = true;
        break;
      case 'round-ended':
        this.roundScores.push(this.score());
        break;
      case 'end-state':
        this.work = event;
        this.endState = new Map(
          event.units.map((change) => [this.line.positionOf(change.unit), applyChange(undefined, change)]),
        );
        break;
      default:
    }
    applyStep(this.standing, event);
  }

  score(): RoundScore {
    const { frontier, tests } = this.line.ledger;
    return { resolved: frontier.resolved, testPassRate: share(tests.passed, tests.total), depth: frontier.depth };
  }

  openRegressions(): Regression[] {
    return this.line.ledger.regressions.filter(({ fixedAt }) => fixedAt === null);
  }

  /** The round whose work is being tested. */
  private get roundInHand(): number {
    return this.standing.jobs.find(({ stage }) => stage === 'merging')?.round ?? this.standing.rounds;
  }

  private claim(units: readonly string[], round: number, seq: number): void {
    this.freshClaim = { round, seq, snapshot: this.lastSnapshotSeq };
    for (const unit of units) this.claims.set(unit, this.freshClaim);
  }

  private save(): void {
    const { line, claims, brokeAt, lastSnapshot, lastSnapshotSeq, restorePoint } = this;
    const copies = { claims: new Map(claims), brokeAt: new Map(brokeAt) };
    this.savepoint = line.head ? { head: line.head, ...copies, lastSnapshot, lastSnapshotSeq, restorePoint } : null;
  }

  private rollBack({ checkpoint, restorePoint, seq }: TraceEvent & { type: 'rolled-back' }): void {
    if (checkpoint !== this.savepoint?.head.number)
      throw new Error(`checkpoint ${checkpoint} is not where the round began`);
    this.undone.set(this.roundInHand, this.openRegressions());
    this.rollbacks++;
    ({
      claims: this.claims,
      brokeAt: this.brokeAt,
      lastSnapshot: this.lastSnapshot,
      lastSnapshotSeq: this.lastSnapshotSeq,
    } = this.savepoint);
    this.rewind(this.savepoint.head, restorePoint, seq);
  }

  private adopt({ turn, seq }: TraceEvent & { type: 'adopted' }): void {
    const adopted = this.header.replay?.turns[turn];
    if (!adopted || !this.checkpoints[0]) throw new Error(`the replayed run has no turn ${turn}`);
    this.lastSnapshot = { type: 'snapshot', trigger: 'start', tree: adopted.tree, content: adopted.content };
    // These claims are another agent's, so no checkpoint answers for them.
    this.claims = new Map(adopted.claims.map((unit) => [unit, { round: this.standing.rounds, seq, snapshot: seq }]));
    this.brokeAt = new Map();
    this.rewind(this.checkpoints[0], null, seq);
  }

  private rewind(head: Checkpoint, restorePoint: string | null, seq: number): void {
    this.line = Line.to(head, this.header.task.units);
    [this.restorePoint, this.rewoundAt, this.freshClaim] = [restorePoint, seq, null];
  }

  private addCheckpoint({
    checkpoint: number,
    snapshot,
    units,
    protectedChanges,
    upstream,
    changedFiles,
    ...event
  }: EventOf<'checkpoint'>): void {
    const parent = event.parent === null ? null : this.checkpoints[event.parent];
    if (number !== this.checkpoints.length || parent === undefined)
      throw new Error(`checkpoint ${number} is out of order`);
    const { tree, trigger, agentMs } = this.take(snapshot, number);
    const round = this.roundInHand;
    const checkpoint = {
      number,
      parent,
      round,
      tree,
      settled: trigger !== 'timed',
      units,
      protectedChanges,
      upstream,
      agentMs,
      changedFiles,
    };
    this.checkpoints.push(checkpoint);
    if (parent !== (this.line.head ?? null)) {
      this.rollbacks++;
      this.line = Line.to(parent, this.header.task.units);
    }
    const statuses = this.line.ledger.frontier.units;
    const passed = units.map(({ unit }) => this.line.positionOf(unit)).filter((unit) => statuses[unit]!.passing);
    this.line.extend(checkpoint);
    for (const unit of passed) if (!statuses[unit]!.passing) this.brokeAt.set(unit, number);
    this.endState = this.work = null;
  }

  /** Takes a snapshot from the queue, and counts the ones before it that gave way. */
  private take(seq: number, checkpoint: number): EventOf<'snapshot'> & { agentMs: number } {
    const passed = queueThrough(this.standing, seq);
    const taken = this.waiting.get(seq)!;
    // One that equals the snapshot before it would have been no checkpoint anyway.
    const edits = passed.filter(({ content }, index) => content !== (passed[index - 1] ?? this.standing.head)?.content);
    this.skippedSnapshots += Math.max(0, edits.length - 1);
    for (const { snapshot } of passed) {
      this.waiting.delete(snapshot);
      this.testedAt.set(snapshot, checkpoint);
    }
    return taken;
  }
}
