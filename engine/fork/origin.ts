import { basename } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { isParallelLoop } from '../../dags/loops.js';
import type { Spending } from '../../dags/spending.js';
import { isNote, type EventBody, type EventOf, type TraceEvent } from '../../traces/events.js';
import type { Fork } from '../../traces/origins.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { brokenAfter } from '../../traces/results/broken-tests.js';
import { outcomeOf } from '../../traces/results/trial-result.js';
import type { Claim } from '../../traces/state/claims.js';
import type { Checkpoint } from '../../traces/state/line.js';
import { findTrial } from '../folders/find-trial.js';
import { findCheckpoint } from '../inspect/checkout.js';
import { shortPath } from '../paths.js';

const MAX_FAILURES = 200;

/** As the user typed them. */
export type ForkPoint = Record<'task' | 'attempt' | 'checkpoint', string>;

/** A trial as it stood at one of its checkpoints. */
export interface Origin {
  run: RunFolder;
  header: EventOf<'started'>;
  fork: Fork;
  /** The checkpoint and its ancestors, oldest first. */
  line: Checkpoint[];
  /** The agent's repository, plan and home folder, as they were when its last round before that ended. */
  restorePoint: string | undefined;
  /** The agent's plan, and what the task's format had recorded. */
  notes: EventBody[];
  /** Whether a test that had passed fails there. */
  hasRegression: boolean;
  /** What the original had used. `rounds` is 0 where they are parallel agents' turns. */
  used: Spending & { agentMs: number; rounds: number };
}

/** The trial just before it went on from the checkpoint. */
interface Moment {
  seq: number;
  claims: Map<string, Claim>;
  rounds: number;
  atRoundEnd: boolean;
  spent: Spending;
  plan: TrialRecord['plan'];
}

export async function readOrigin(run: RunFolder, point: ForkPoint): Promise<Origin> {
  const address = findTrial(run, point.task, point.attempt);
  const number = Number(point.checkpoint);
  const events: TraceEvent[] = [];
  let moment: Moment | undefined;
  let hasGoneOn = false;
  run.listener = (_, event, { line, claims, roundScores, standing, plan, header: own }) => {
    if (event.type === 'snapshot' || isNote(event)) events.push(event);
    if (hasGoneOn || !['checkpoint', 'unchanged', 'round-ended', 'rolled-back'].includes(event.type)) return;
    const isThere = line.head?.number === number;
    if (isThere)
      moment = {
        seq: event.seq,
        claims: new Map(claims),
        rounds: roundScores.length,
        atRoundEnd: event.type === 'round-ended',
        spent: { ...standing.spent },
        plan,
      };
    hasGoneOn = isThere ? number === (own.fork?.startsAt ?? 0) || event.type === 'round-ended' : moment !== undefined;
  };
  const record = await run.trace(address).read();
  run.listener = undefined;
  const fault = faultOf(record);
  if (fault) throw new InputError(`${shortPath(run.path)}: ${fault} Fork a trial of \`pawl run\`.`);
  const checkpoint = findCheckpoint(record, point);
  const inherited = record.header.fork;
  if (inherited && number < inherited.startsAt)
    throw new InputError(
      `${point.task} has checkpoint ${number} from ${inherited.run}. Fork that run, or choose from ${inherited.startsAt} to ${record.checkpoints.length - 1}.`,
    );

  const { seq, claims, rounds: ended, spent, plan } = moment!;
  const { header, snapshots } = record;
  // The agent does not wait for the tester, so it may have claimed more by the time that the checkpoint was recorded.
  const taken = events
    .filter((event) => event.type === 'snapshot')
    .filter((own) => own.seq < seq && snapshots.testedAt.get(own.seq)! <= number);
  const { checkpoints: line, ledger } = record.line.to(checkpoint);
  const made = [...claims].filter(([, { snapshot }]) => snapshot <= taken.at(-1)!.seq);
  const isParallel = isParallelLoop(header.settings.loop);
  const isOnLine = new Set(line.map((own) => own.number));
  const rounds = isParallel ? 0 : ended;
  const fork: Fork = {
    ...{ run: basename(run.path), attempt: header.attempt, checkpoint: number, startsAt: line.length - 1 },
    rounds: (inherited?.rounds ?? 0) + rounds,
    atRoundEnd: number === inherited?.startsAt ? inherited.atRoundEnd : moment!.atRoundEnd && !isParallel,
    claims: made.map(([unit]) => unit),
    lateClaims: made.filter(([, { round }]) => round > ended && !isParallel).map(([unit]) => unit),
    ...failuresAfter(number, record),
  };
  return {
    ...{ run, header, fork, line },
    restorePoint: taken.findLast((own) => own.restorePoint && isOnLine.has(snapshots.testedAt.get(own.seq)!))
      ?.restorePoint,
    // A format's notes name checkpoints by their numbers.
    notes: [
      ...(plan ? [plan] : []),
      ...events.filter((own) => isNote(own) && own.seq < seq && fork.startsAt === number),
    ],
    hasRegression: ledger.regressions.some(({ unit, fixedAt }) => fixedAt === null && !record.line.isRetired(unit)),
    used: { ...spent, agentMs: checkpoint.agentMs, rounds },
  };
}

/** A trial that was cut short has not failed the units that it did not reach. */
function failuresAfter(checkpoint: number, record: TrialRecord): Pick<Fork, 'failedUnits' | 'brokenTests'> {
  const { header, line, standing } = record;
  const hasEnded = outcomeOf(record) === 'unresolved' && standing.stop !== 'cancelled';
  const failed = header.task.units.filter(
    ({ tested }, unit) => hasEnded && tested && line.ledger.state(unit) !== 'done',
  );
  return {
    failedUnits: failed.slice(0, MAX_FAILURES).map(({ id }) => id),
    brokenTests: brokenAfter(checkpoint, record).slice(0, MAX_FAILURES),
  };
}

function faultOf({ header, procedure, format }: TrialRecord): string | null {
  if (procedure) return `it holds the work of \`pawl ${procedure.name}\`, and no agent's.`;
  if (header.implementing) return 'it carried out a plan, which `pawl implement` carries on.';
  if (header.replay) return `it is a replay, whose rounds began from the code of ${header.replay.run}.`;
  if (format.testsInPlace) return "a Harbor task's state is in its container, which no checkpoint holds.";
  return format.isJudged ? "a PRD task's scores are a judge's, and hold for one run only." : null;
}
