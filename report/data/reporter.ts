import { sumBy } from '../../dags/collections.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { auditData } from './audit.js';
import { comparisonData } from './comparison.js';
import type { RunContext, Tools } from './context.js';
import { judgingData } from './judging.js';
import { keyOf, runNamed, type Place } from './keys.js';
import { planData } from './plan.js';
import { regressionsData } from './regressions.js';
import { runData } from './run.js';
import { transcriptData } from './transcript.js';
import { trialData } from './trial.js';

const RUN_PARTS = { run: runData, audit: auditData, judging: judgingData };
const TRIAL_PARTS = { trial: trialData, regressions: regressionsData, plan: planData, transcript: transcriptData };

/** In characters: for the long texts of a whole file, and for those of one part. */
const ROOM = { file: 40_000_000, least: 4000, most: 4_000_000 };
const PARTS_WITH_TEXTS = 2;

export type RunKind = keyof typeof RUN_PARTS;

/** Whether a process drives the run. Of one that was left to a fleet, the folder cannot tell. */
export type Activity = 'running' | 'stopped' | 'fleet';

export interface IndexedRun extends Omit<NamedRun, 'run'> {
  /** `<task>/<attempt>` */
  trials: string[];
  isCompared: boolean;
}

export interface Index {
  runs: IndexedRun[];
}

type Makers = typeof RUN_PARTS & typeof TRIAL_PARTS & { comparison: typeof comparisonData };
/** The page's data, by part. */
export type PageData = { index: Index } & { [Part in keyof Makers]: Awaited<ReturnType<Makers[Part]>> };

export interface NamedRun {
  name: string;
  run: RunFolder;
  kind: RunKind;
  /** For a run that is not a plain one. A `plan` is one that `pawl implement` carried out. */
  variant?: 'plan' | 'fork' | 'isolated';
  /** Other names that a link may have for it. */
  aliases: string[];
  activity: Activity;
  /** The traces that cannot be read, by `<task>/<attempt>`. */
  damaged?: { trial: string; fault: string }[];
  /** In `pawl view`, it changes whenever a trace does. */
  version?: string;
}

/** A run with a damaged trace has no sound scores, and those of a carried-out plan mean nothing. */
function isCompared({ kind, variant, damaged = [] }: NamedRun): boolean {
  return kind === 'run' && variant !== 'plan' && damaged.length === 0;
}

/** Makes the page's data from run folders, a part at a time. */
export class Reporter {
  constructor(
    readonly runs: readonly NamedRun[],
    private readonly tools: Tools,
  ) {}

  index(): Index {
    const trialsOf = ({ run, kind }: NamedRun): string[] =>
      kind === 'run' ? run.trials().map((address) => address.replace(/^trials\//, '')) : [];
    const indexed = (named: NamedRun): IndexedRun => {
      const { run, ...facts } = named;
      return { ...facts, trials: trialsOf(named), isCompared: isCompared(named) };
    };
    return { runs: this.runs.map(indexed) };
  }

  /** `undefined` if there is no such part. */
  async part(part: string, { run: name, trial }: Place, room = ROOM.most): Promise<unknown> {
    const contextOf = ({ name, run }: NamedRun): RunContext => ({ name, run, tools: this.tools, room });
    if (part === 'index') return this.index();
    if (part === 'comparison') return comparisonData(this.runs.filter(isCompared).map(contextOf));
    const named = runNamed(this.runs, name);
    if (!named) return undefined;
    if (part === named.kind) return RUN_PARTS[named.kind](contextOf(named));
    const address = `trials/${trial}`;
    if (named.kind !== 'run' || !Object.hasOwn(TRIAL_PARTS, part) || !named.run.hasTrial(address)) return undefined;
    return TRIAL_PARTS[part as keyof typeof TRIAL_PARTS]({
      ...contextOf(named),
      address,
      record: await named.run.trace(address).read(),
    });
  }

  /** Every part, with its key, for a file that stands alone. */
  async *all(): AsyncGenerator<[string, unknown]> {
    const { runs } = this.index();
    const shares = sumBy(runs, ({ trials }) => Math.max(1, PARTS_WITH_TEXTS * trials.length));
    const room = Math.min(ROOM.most, Math.max(ROOM.least, Math.floor(ROOM.file / shares)));
    const entry = async (part: string, place: Place): Promise<[string, unknown]> => [
      keyOf(part, place),
      await this.part(part, place, room),
    ];
    yield entry('index', {});
    if (this.runs.filter(isCompared).length > 1) yield entry('comparison', {});
    for (const [position, { name: run, kind, trials }] of runs.entries()) {
      yield entry(kind, { run });
      for (const trial of trials) {
        for (const part of Object.keys(TRIAL_PARTS)) yield entry(part, { run, trial });
        this.runs[position]!.run.release(`trials/${trial}`);
      }
    }
  }
}
