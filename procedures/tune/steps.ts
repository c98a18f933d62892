import { attemptRequest, diagnosisRequest, gradeRequest, probesRequest } from './requests.js';
import type { GradedProbe } from './requests.js';
import { reviseGuidance, type Edit } from './guidance-edits.js';
import { judgeVersion, withoutRepeats, type ProbeTry } from './guidance-probes.js';
import { renderGuidance } from './guidance.js';
import type { Sample } from './repository/sample.js';
import type { EventBody } from '../../traces/events.js';
import { TuneState } from './state.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { ask } from './ask.js';
import type { ProcedureSteps } from '../../activities/procedure.js';

const ALL_REPEATS = {
  reason: 'repeated',
  message: 'the model wrote only probes that it had before',
  reply: '',
} as const;

type TuneStep =
  | { do: 'writeProbes' | 'judge' | 'diagnose' | 'revise'; iteration: number }
  | { do: 'attempt' | 'grade'; tried: ProbeTry };

/** Probe and refine. A version is judged by the next iteration's probes, which had no part in making it. */
export class TuneSteps implements ProcedureSteps<TuneStep> {
  private constructor(
    private readonly context: TrialContext,
    private readonly sample: Sample,
    private readonly signal: AbortSignal,
  ) {}

  static async open(context: TrialContext, signal: AbortSignal): Promise<TuneSteps> {
    return new TuneSteps(
      context,
      await context.store.blobs.getJson<Sample>(context.record.header.tuning!.sample),
      signal,
    );
  }

  private get state(): TuneState {
    return new TuneState(this.context.record);
  }

  /** A step that the cost limit cut short is due again, and that try halts the run. */
  next(): TuneStep[] {
    const { state } = this;
    if (!state.iteration) return [];
    const { number: iteration } = state.iteration;
    if (state.notesIn(iteration, 'tune-probes').length === 0) return [{ do: 'writeProbes', iteration }];
    const tries = this.openTries(iteration);
    const ungraded = tries.filter((tried) => typeof state.attemptOf(tried)?.answer === 'string');
    if (ungraded.length > 0) return ungraded.map((tried) => ({ do: 'grade', tried }));
    const untried = tries.filter((tried) => !state.attemptOf(tried));
    if (untried.length > 0) return untried.map((tried) => ({ do: 'attempt', tried }));
    if (state.candidate) return [{ do: 'judge', iteration }];
    const isDiagnosed = state.notesIn(iteration, 'tune-diagnosis').length > 0;
    return [{ do: isDiagnosed || this.gradedProbes(iteration).length === 0 ? 'revise' : 'diagnose', iteration }];
  }

  async run(step: TuneStep): Promise<EventBody[]> {
    return 'tried' in step ? this[step.do](step.tried) : this[step.do](step.iteration);
  }

  private async writeProbes(iteration: number): Promise<EventBody[]> {
    const { state, context, sample, signal } = this;
    const earlier = context.record.notesOf('tune-probes').flatMap(({ probes }) => probes);
    const wanted = state.tuning.probes;
    return ask(
      context,
      (client) => client.json({ ...probesRequest(sample, iteration, wanted, earlier), signal }),
      ({ answer, fault }) => {
        const written = answer?.probes ?? [];
        const fresh = withoutRepeats(written, earlier);
        const kept = { probes: fresh.slice(0, wanted), repeats: written.length - fresh.length };
        return { type: 'tune-probes', iteration, ...kept, fault: fault ?? (fresh.length === 0 ? ALL_REPEATS : null) };
      },
    );
  }

  /** Each probe under the best version so far, and under the one that is to be judged against it. */
  private openTries(iteration: number): ProbeTry[] {
    const { state } = this;
    const versions = state.candidate ? [state.best, state.candidate] : [state.best];
    return state
      .probesOf(iteration)
      .flatMap((_, probe) => versions.map(({ number }) => ({ iteration, probe, version: number })))
      .filter((tried) => !state.gradeOf(tried));
  }

  private async attempt(tried: ProbeTry): Promise<EventBody[]> {
    const { state, context, sample, signal } = this;
    const probe = state.probesOf(tried.iteration)[tried.probe]!;
    return ask(
      context,
      (client) => client.text({ ...attemptRequest(sample, probe, state.versions[tried.version]!.text), signal }),
      (asked) => ({ type: 'tune-attempt', ...tried, ...asked }),
    );
  }

  private async grade(tried: ProbeTry): Promise<EventBody[]> {
    const { state, context, sample, signal } = this;
    const attempt = state.attemptOf(tried)?.answer ?? '';
    const probe = state.probesOf(tried.iteration)[tried.probe]!;
    return ask(
      context,
      (client) => client.json({ ...gradeRequest(sample, probe, attempt, state.versions[tried.version]!.text), signal }),
      ({ answer, fault }) => ({
        type: 'tune-grade',
        ...tried,
        ...{ grades: answer?.grades ?? null, edits: answer?.edits ?? [], fault },
      }),
    );
  }

  private judge(iteration: number): EventBody[] {
    const { state } = this;
    const { best, candidate } = state;
    if (!candidate) return [];
    const judgement = judgeVersion(state.scoresOf(iteration, candidate.number), state.scoresOf(iteration, best.number));
    return [{ type: 'tune-verdict', iteration, version: candidate.number, ...judgement }];
  }

  private async diagnose(iteration: number): Promise<EventBody[]> {
    const { state, context, signal } = this;
    const graded = this.gradedProbes(iteration);
    const { guidance, text } = state.best;
    const standing = new Set(guidance.flatMap(({ bullets }) => bullets));
    const harmful = state.versions
      .filter(({ judgement }) => judgement?.verdict === 'worse')
      .flatMap((version) => version.guidance.flatMap(({ bullets }) => bullets))
      .filter((bullet) => !standing.has(bullet));
    return ask(
      context,
      (client) => client.json({ ...diagnosisRequest(text, graded, [...new Set(harmful)]), signal }),
      ({ answer, fault }) => ({
        type: 'tune-diagnosis',
        ...{ iteration, text: answer?.diagnosis ?? null, edits: answer?.edits ?? [], fault },
      }),
    );
  }

  private revise(iteration: number): EventBody[] {
    const { state } = this;
    const diagnosed = state.notesIn(iteration, 'tune-diagnosis')[0]?.edits ?? [];
    const proposed = this.gradedProbes(iteration).flatMap(({ edits }) => edits);
    const { guidance, edits, dropped } = reviseGuidance(state.best.guidance, diagnosed, proposed);
    const text = renderGuidance(guidance);
    // A version that lost must not be tried until it wins by luck, and `--guidance` refuses an empty file.
    const known = state.versions.filter(({ judgement }) => judgement?.verdict !== 'unjudged');
    const isNew = text !== '' && known.every((version) => version.text !== text);
    const parent = state.best.number;
    return [{ type: 'tune-revision', iteration, parent, edits, dropped, guidance: isNew ? guidance : null }];
  }

  /** Under the version that stands, so that nothing is learnt from one that was rolled back. */
  private gradedProbes(iteration: number): (GradedProbe & { edits: Edit[] })[] {
    const { state } = this;
    return state.probesOf(iteration).flatMap((written, probe) => {
      const grade = state.gradeOf({ iteration, probe, version: state.best.number });
      return grade?.grades ? [{ ...written, grades: grade.grades, edits: grade.edits }] : [];
    });
  }
}
