import { share } from '../../dags/ledger.js';
import type { Regression } from '../../dags/obligations.js';
import { applyStep, newStanding } from '../../dags/standing.js';
import type { UnitReport } from '../../dags/verdicts.js';
import { Claims, type SavedClaims } from './claims.js';
import { isNote, type EventOf, type TraceEvent } from '../events.js';
import { Lineage, type Checkpoint } from './line.js';
import { Snapshots } from './snapshots.js';
import { applyChange } from './unit-changes.js';

/** The score at the last checkpoint of a round. */
interface RoundScore {
  resolved: boolean;
  testPassRate: number | null;
  depth: number;
}

/** How things stood when a round or a merge began, and would again if it were undone. */
interface Savepoint {
  head: Checkpoint;
  claims: SavedClaims;
  lastSnapshot: EventOf<'snapshot'> | null;
  restorePoint: string | null;
}

/** What a trace says of the workspace: its snapshots, checkpoints and claims, and what of those was undone. */
export class WorkspaceRecord {
  readonly standing = newStanding();
  readonly checkpoints: Checkpoint[] = [];
  readonly roundScores: RoundScore[] = [];
  readonly claims = new Claims();
  readonly snapshots = new Snapshots();
  readonly waiting = this.snapshots.waiting;
  /** What was measured of the agent's own work at the newest checkpoint. */
  work: EventOf<'end-state'> | null = null;
  /** The lineage that scores follow: the one that ends at the newest checkpoint. */
  line: Lineage;
  prepared: EventOf<'prepared'> | null = null;
  lastSnapshot: EventOf<'snapshot'> | null = null;
  restorePoint: string | null = null;
  /** By round: the regressions for which it was undone. */
  readonly undone = new Map<number, Regression[]>();
  savepoint: Savepoint | null = null;
  /** The event that last set the agent's files back; 0 if none has. */
  rewoundAt = 0;
  /** How often the lineage went back to an older checkpoint than the newest. */
  rollbacks = 0;
  /** What the sealed units reported at the newest checkpoint, once they have been run there. */
  endState: Map<number, UnitReport> | null = null;

  constructor(readonly header: EventOf<'started'>) {
    this.line = Lineage.empty(header.task.units);
    if (header.fork) this.claims.inherit(header.fork.claims, header.fork.lateClaims);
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
        this.claims.add(event.units, this.standing.rounds, event.seq);
        break;
      case 'merged':
        this.save();
        this.claims.add(event.units, event.round, event.seq);
        break;
      case 'rolled-back':
        this.rollBack(event);
        break;
      case 'adopted':
        this.adopt(event);
        break;
      case 'ran':
        this.claims.noteWork();
        break;
      case 'snapshot':
        this.waiting.set(event.seq, { ...event, agentMs: this.standing.agentMs });
        this.claims.noteSnapshot(event.seq);
        this.lastSnapshot = event;
        this.restorePoint = event.restorePoint ?? this.restorePoint;
        break;
      case 'checkpoint':
        this.addCheckpoint(event);
        break;
      case 'unchanged':
        if (!this.line.head) throw new Error('there is no checkpoint yet');
        if (this.snapshots.take(this.standing, event.snapshot, this.line.head.number).trigger !== 'timed')
          this.line.head.settled = true;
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
    applyStep(this.standing, isNote(event) ? { type: 'note' } : event);
  }

  score(): RoundScore {
    const { frontier, tests } = this.line.ledger;
    return { resolved: frontier.resolved, testPassRate: share(tests.passed, tests.total), depth: frontier.depth };
  }

  openRegressions(): Regression[] {
    return this.line.ledger.regressions.filter(({ unit, fixedAt }) => fixedAt === null && !this.line.isRetired(unit));
  }

  /** Whether the agent is shown a unit in the newest round. In a staged task, an earlier round must have claimed its prerequisites. */
  isShown({ needs }: { needs: readonly string[] }): boolean {
    const wasClaimed = (need: string): boolean => (this.claims.get(need)?.round ?? Infinity) < this.standing.rounds;
    return !this.header.task.staged || needs.every(wasClaimed);
  }

  /** The tested units that a shown unit retires, and that the ledger still holds. */
  dueToRetire(): string[] {
    const { units } = this.header.task;
    const named = new Set(units.flatMap((unit) => (unit.retires && this.isShown(unit) ? unit.retires : [])));
    return [...named].filter((id) => units[this.line.positionOf(id)]?.tested && !this.line.isRetired(id));
  }

  /** The round whose work is being tested. */
  private get roundUnderTest(): number {
    return this.standing.jobs.find(({ stage }) => stage === 'merging')?.round ?? this.standing.rounds;
  }

  private save(): void {
    const { line, claims, lastSnapshot, restorePoint } = this;
    this.savepoint = line.head ? { head: line.head, claims: claims.save(), lastSnapshot, restorePoint } : null;
  }

  private rollBack({ checkpoint, restorePoint, seq }: TraceEvent & { type: 'rolled-back' }): void {
    if (checkpoint !== this.savepoint?.head.number)
      throw new Error(`checkpoint ${checkpoint} is not where the round began`);
    this.undone.set(this.roundUnderTest, this.openRegressions());
    this.rollbacks++;
    this.claims.restore(this.savepoint.claims);
    this.lastSnapshot = this.savepoint.lastSnapshot;
    this.rewind(this.savepoint.head, restorePoint, seq);
  }

  private adopt({ turn, seq }: TraceEvent & { type: 'adopted' }): void {
    const adopted = this.header.replay?.turns[turn];
    if (!adopted || !this.checkpoints[0]) throw new Error(`the replayed run has no turn ${turn}`);
    this.lastSnapshot = { type: 'snapshot', trigger: 'start', tree: adopted.tree, content: adopted.content };
    this.claims.adopt(adopted.claims, this.standing.rounds, seq);
    this.rewind(this.checkpoints[0], null, seq);
  }

  private rewind(head: Checkpoint, restorePoint: string | null, seq: number): void {
    this.line = this.line.to(head);
    [this.restorePoint, this.rewoundAt] = [restorePoint, seq];
  }

  private addCheckpoint(event: EventOf<'checkpoint'>): void {
    const { checkpoint: number, units, retired, protectedChanges, upstream, changedFiles } = event;
    const parent = event.parent === null ? null : this.checkpoints[event.parent];
    if (number !== this.checkpoints.length || parent === undefined)
      throw new Error(`checkpoint ${number} is out of order`);
    const { tree, trigger, agentMs } = this.snapshots.take(this.standing, event.snapshot, number);
    const taken = { round: this.roundUnderTest, tree, settled: trigger !== 'timed', agentMs };
    const checkpoint = { number, parent, ...taken, units, retired, protectedChanges, upstream, changedFiles };
    this.checkpoints.push(checkpoint);
    if (parent !== (this.line.head ?? null)) {
      this.rollbacks++;
      this.line = this.line.to(parent);
    }
    this.line.extend(checkpoint);
    this.endState = this.work = null;
  }
}
