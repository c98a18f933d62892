import type { ConsideredEdit } from './guidance-edits.js';
import { scoreOf, type BehaviourGrade, type Judgement, type TuneProbe } from './guidance-probes.js';
import { FORMAT } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { ReplyFault } from './events.js';
import { TuneState, type GuidanceVersion } from './state.js';
import { usageOf, type Usage } from '../../traces/results/usage.js';

export type TuneStop = 'no-model' | 'iterations' | 'unchanged' | 'unusable-replies' | 'cancelled' | 'unfinished';

export interface VersionResult extends Omit<Judgement, 'verdict'> {
  version: number;
  parent: number | null;
  verdict: Judgement['verdict'] | 'static';
  text: string;
}

interface TryResult {
  version: number;
  answer: string | null;
  grades: BehaviourGrade[] | null;
  score: number | null;
}

export interface IterationResult {
  iteration: number;
  probes: (TuneProbe & { tries: TryResult[] })[];
  repeatedProbes: number;
  diagnosis: string | null;
  edits: ConsideredEdit[];
  dropped: string[];
}

export interface TuneResult {
  format: typeof FORMAT;
  repository: string;
  model: string | null;
  stop: TuneStop;
  /** The version that `guidance` is. */
  version: number;
  guidance: string;
  versions: VersionResult[];
  iterations: IterationResult[];
  /** Each step for which the model gave nothing of use. */
  unusable: (ReplyFault & { iteration: number; step: string })[];
  usage: Usage;
}

export function tuneResult(record: TrialRecord): TuneResult {
  const state = new TuneState(record);
  const steps = (['tune-probes', 'tune-attempt', 'tune-grade', 'tune-diagnosis'] as const)
    .flatMap((type) => record.notesOf(type))
    .sort((a, b) => a.seq - b.seq);
  return {
    format: FORMAT,
    repository: state.tuning.repository,
    model: record.header.settings.model,
    stop: stopOf(record, state),
    version: state.best.number,
    guidance: state.best.text,
    versions: state.versions.map(versionResult),
    iterations: record.notesOf('tune-probes').map(({ iteration }) => iterationResult(state, iteration)),
    unusable: steps.flatMap(({ type, iteration, fault }) =>
      fault ? [{ iteration, step: type.replace('tune-', ''), ...fault }] : [],
    ),
    usage: usageOf(record.graderCalls),
  };
}

function stopOf(record: TrialRecord, state: TuneState): TuneStop {
  const { stop } = record.standing;
  if (stop !== 'finished') return stop === 'cancelled' ? stop : 'unfinished';
  if (record.header.settings.model === null) return 'no-model';
  // Guidance that stood still because nothing could be graded has not settled.
  const last = record.notesOf('tune-revision').length;
  const gradedLately = record.notesOf('tune-grade').some(({ iteration, grades }) => grades && iteration >= last - 1);
  if (!gradedLately) return 'unusable-replies';
  return state.isIdle ? 'unchanged' : 'iterations';
}

function versionResult({ number, parent, text, judgement }: GuidanceVersion): VersionResult {
  const { probes = 0, score = null, parentScore = null, verdict = 'unjudged' } = judgement ?? {};
  return { version: number, parent, verdict: number === 0 ? 'static' : verdict, probes, score, parentScore, text };
}

function iterationResult(state: TuneState, iteration: number): IterationResult {
  const { probes, repeats } = state.notesIn(iteration, 'tune-probes')[0]!;
  const [revision] = state.notesIn(iteration, 'tune-revision');
  const triesOf = (probe: number): TryResult[] =>
    state.versions.flatMap(({ number: version }) => {
      const attempt = state.attemptOf({ iteration, probe, version });
      const grades = state.gradeOf({ iteration, probe, version })?.grades ?? null;
      return attempt ? [{ version, answer: attempt.answer, grades, score: scoreOf(grades) }] : [];
    });
  return {
    iteration,
    probes: probes.map((probe, index) => ({ ...probe, tries: triesOf(index) })),
    repeatedProbes: repeats,
    diagnosis: state.notesIn(iteration, 'tune-diagnosis')[0]?.text ?? null,
    edits: revision?.edits ?? [],
    dropped: revision?.dropped ?? [],
  };
}
