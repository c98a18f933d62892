import { scoreOf, type ProbeTry, type TuneProbe } from './guidance-probes.js';
import { renderGuidance, type Guidance } from './guidance.js';
import type { EventOf, Note } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { Tuning } from './events.js';

const IDLE_ITERATIONS = 2;

type TuneType = Extract<Note['type'], `tune-${string}`>;
type TuneNote<Type extends TuneType> = Extract<Note, { type: Type }>;

export interface GuidanceVersion {
  number: number;
  parent: number | null;
  guidance: Guidance;
  text: string;
  /** `null` for version 0, and for one that waits for the next probes. */
  judgement: EventOf<'tune-verdict'> | null;
}

export interface Iteration {
  number: number;
  /** False for the one after the last, whose probes only judge the last version. */
  refines: boolean;
}

/** Where tuning stands, by its trace. */
export class TuneState {
  readonly tuning: Tuning;
  readonly versions: GuidanceVersion[];

  constructor(private readonly record: TrialRecord) {
    this.tuning = record.header.tuning!;
    const made = record
      .notesOf('tune-revision')
      .flatMap(({ parent, guidance }) => (guidance ? [{ parent, guidance }] : []));
    this.versions = [{ parent: null, guidance: this.tuning.start }, ...made].map((version, number) => ({
      ...version,
      number,
      text: renderGuidance(version.guidance),
      judgement: record.notesOf('tune-verdict').find(({ version }) => version === number) ?? null,
    }));
  }

  /** The newest version that scored no worse than its parent. */
  get best(): GuidanceVersion {
    return this.versions.findLast(({ judgement }) => judgement?.verdict === 'kept') ?? this.versions[0]!;
  }

  /** The version that has yet to be judged. */
  get candidate(): GuidanceVersion | undefined {
    return this.versions.slice(1).find(({ judgement }) => judgement === null);
  }

  /** Whether the newest iterations have made no version. */
  get isIdle(): boolean {
    const newest = this.record.notesOf('tune-revision').slice(-IDLE_ITERATIONS);
    return newest.length === IDLE_ITERATIONS && newest.every(({ guidance }) => guidance === null);
  }

  /** The one that is open or due; `null` at the end. */
  get iteration(): Iteration | null {
    const number = this.record.notesOf('tune-revision').length + 1;
    const refines = number <= this.tuning.iterations && !this.isIdle;
    return refines || this.candidate ? { number, refines } : null;
  }

  notesIn<Type extends TuneType>(iteration: number, type: Type): TuneNote<Type>[] {
    return this.record.notesOf(type).filter((note) => (note as TuneNote<TuneType>).iteration === iteration);
  }

  probesOf(iteration: number): TuneProbe[] {
    return this.notesIn(iteration, 'tune-probes')[0]?.probes ?? [];
  }

  attemptOf(tried: ProbeTry): EventOf<'tune-attempt'> | undefined {
    return this.notesIn(tried.iteration, 'tune-attempt').find(isOf(tried));
  }

  gradeOf(tried: ProbeTry): EventOf<'tune-grade'> | undefined {
    return this.notesIn(tried.iteration, 'tune-grade').find(isOf(tried));
  }

  /** By probe; `null` for one that has no grade. */
  scoresOf(iteration: number, version: number): (number | null)[] {
    return this.probesOf(iteration).map((_, probe) =>
      scoreOf(this.gradeOf({ iteration, probe, version })?.grades ?? null),
    );
  }
}

function isOf({ probe, version }: ProbeTry): (other: ProbeTry) => boolean {
  return (other) => other.probe === probe && other.version === version;
}
