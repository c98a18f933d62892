import { isParallelLoop } from '../../dags/loops.js';
import { undoneNotice } from '../../agents/notices.js';
import { InputError } from '../../dags/input-error.js';
import type { StoredTask } from '../../tasks/stored.js';
import type { EventOf } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { firstResolved } from '../../traces/results/trial-profile.js';
import { outcomeOf } from '../../traces/results/trial-result.js';
import { shortPath } from '../paths.js';

type Header = EventOf<'started'>;
export type Turn = NonNullable<Header['replay']>['turns'][number];

interface RecordedTrial {
  header: Header;
  turns: Turn[];
}

/** A recorded run that has been checked against the tasks. Each task has at least one trial. */
export interface Recording {
  run: RunFolder;
  trials: Map<string, RecordedTrial[]>;
}

/** By task, the scored attempts of a run. A task that has none has an empty list. */
export async function recordedTrials(run: RunFolder): Promise<Map<string, RecordedTrial[]>> {
  const byTask = new Map<string, RecordedTrial[]>();
  for (const address of run.trials()) {
    const ends: Omit<Turn, 'feedback'>[] = [];
    // A rollback comes before its round's end, so this is the line that was kept.
    run.listener = (_, { type }, record) => {
      const { line, standing, claims } = record;
      if (type !== 'round-ended' || !line.head) return;
      const { resolved } = record.score();
      ends.push({ tree: line.head.tree, content: standing.head!.content, claims: [...claims.keys()], resolved });
    };
    const record = await run.trace(address).read();
    run.listener = undefined;
    run.release(address);

    const { header } = record;
    const fault = faultOf(record);
    if (fault) throw new InputError(`--replay ${shortPath(run.path)}: ${fault}`);
    // A later round would begin from code that passes already, and be resolved for nothing.
    const replayed = ends.slice(0, firstResolved(ends) ?? ends.length);
    const turns = await Promise.all(
      replayed.map(async (end, index) => ({ ...end, feedback: await toldAfter(index + 1, record, run) })),
    );
    const isScored = ['resolved', 'unresolved'].includes(outcomeOf(record)) && turns.length > 0;
    byTask.set(header.task.id, [...(byTask.get(header.task.id) ?? []), ...(isScored ? [{ header, turns }] : [])]);
  }
  return byTask;
}

/** All that the next round's prompt said of this one: that the ratchet undid it, and the feedback. */
async function toldAfter(round: number, record: TrialRecord, { store }: RunFolder): Promise<string | null> {
  const feedback = record.feedback.get(round + 1) ?? null;
  const broken = record.undone.get(round) ?? [];
  if (broken.length === 0) return feedback;
  const task = await store.blobs.getJson<StoredTask>(record.header.task.stored!);
  return [undoneNotice(task, broken, 'round'), feedback].filter(Boolean).join('\n\n');
}

function faultOf({ procedure, header: { imported, replay, settings, fork, isolated } }: TrialRecord): string | null {
  const record = 'Record a run with --loop ralph or goal, and replay that.';
  if (procedure) return `\`pawl run\` did not write it, so it holds no agent's rounds. ${record}`;
  if (imported) return `it was imported, so it holds no code to begin from. ${record}`;
  if (fork ?? isolated) return `its trials did not begin where their tasks do. ${record}`;
  if (replay) return `it is itself a replay. Name the run that it replays, ${replay.run}.`;
  return isParallelLoop(settings.loop) ? `its rounds are workers' turns, which ran side by side. ${record}` : null;
}
