import type { Unit } from '../tasks/task.js';
import type { TestSession, CommandSession, UnitRun } from './session.js';
import type { Pace } from './pace.js';

const MAX_LANES = 8;
/** Their logs are held in memory until they are asked for. */
const UNITS_AHEAD = 200;

/** Lanes at work in this process, over all its trials. */
let busyLanes = 0;

/** A fresh copy of the snapshot, in a sandbox of its own. */
export interface Lane {
  session: CommandSession;
  fingerprint(): Promise<string | null>;
  close(): Promise<void>;
}

interface BuiltLane extends Lane {
  /** Its fingerprint before any unit ran; `null` if it has none. */
  clean: string | null;
}

/**
 * Gives the verdicts that one lane would give by running the units in order. Further lanes may run units ahead, and
 * that is the same only while no unit leaves anything for the next. So if one does, their work is thrown away.
 */
export class SideBySide implements TestSession {
  private readonly lanes: BuiltLane[] = [];
  private upcoming: Unit[] = [];
  private readonly ranAhead = new Map<Unit, UnitRun>();

  constructor(
    private readonly openLane: (index: number) => Promise<Lane>,
    private readonly pace: Pace,
    /** The most lanes that may work at once in this process. */
    private readonly cores: number,
  ) {
    busyLanes++;
  }

  expect(units: readonly Unit[]): void {
    this.upcoming = units.toReversed();
  }

  async run(unit: Unit): Promise<UnitRun> {
    const isExpected = this.upcoming.at(-1) === unit;
    await this.laneAt(0, isExpected && this.pace.mayPayOff);
    if (isExpected && !this.ranAhead.has(unit)) await this.runAhead(this.upcoming.slice(-UNITS_AHEAD).reverse());
    if (isExpected) this.upcoming.pop();
    const ranAhead = this.ranAhead.get(unit);
    this.ranAhead.delete(unit);
    const { session } = await this.laneAt(0, false);
    return ranAhead ?? this.pace.timed('unit', () => session.run(unit));
  }

  async close(): Promise<void> {
    busyLanes--;
    await this.closeLanes();
  }

  private async runAhead(units: Unit[]): Promise<void> {
    const { pace, lanes } = this;
    const helpers = Math.min(this.cores - busyLanes, MAX_LANES - 1, units.length - 1);
    if (helpers < 1 || lanes[0]!.clean === null || !pace.paysOff(units.length, { areOpen: lanes.length > 1 })) return;
    busyLanes += helpers;
    try {
      if (!(await this.isClean(lanes[0]!))) return void (pace.oneByOne = true);
      const working = Array.from({ length: helpers + 1 }, (_, index) => this.work(index, units));
      await Promise.allSettled(working);
      await Promise.all(working);
    } finally {
      busyLanes -= helpers;
    }
    if (!pace.oneByOne) return;
    // The units before these left nothing, so a fresh lane is as good as the one that they ran in.
    this.ranAhead.clear();
    await this.closeLanes();
  }

  private async work(index: number, queue: Unit[]): Promise<void> {
    const { pace } = this;
    const lane = await this.laneAt(index, true);
    pace.oneByOne ||= lane.clean === null;
    while (!pace.oneByOne && queue.length > 0) {
      const unit = queue.shift()!;
      const run = await pace.timed('unit', () => lane.session.run(unit));
      this.ranAhead.set(unit, run);
      // A unit that ran out of time might not have, with the machine to itself.
      if (run.cutOff || !(await this.isClean(lane))) pace.oneByOne = true;
    }
  }

  private async laneAt(index: number, withFingerprint: boolean): Promise<BuiltLane> {
    if (this.lanes[index]) return this.lanes[index];
    const built = await this.pace.timed('open', async () => {
      this.lanes[index] = { ...(await this.openLane(index)), clean: null };
      return (await this.lanes[index].session.buildFailure()) === null;
    });
    const lane = this.lanes[index]!;
    if (built && withFingerprint) lane.clean = await this.pace.timed('look', () => lane.fingerprint());
    return lane;
  }

  private async isClean(lane: BuiltLane): Promise<boolean> {
    return (await this.pace.timed('look', () => lane.fingerprint())) === lane.clean;
  }

  private async closeLanes(): Promise<void> {
    await Promise.all(this.lanes.splice(0).map((lane) => lane.close()));
  }
}
