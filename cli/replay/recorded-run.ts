import { InputError } from '../../dags/input-error.js';
import type { EventOf } from '../../traces/events.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { firstResolved } from '../../traces/trial-profile.js';
import { outcomeOf } from '../../traces/trial-result.js';
import { shortPath } from '../paths.js';

type Header = EventOf<'started'>;
export type Turn = NonNullable<Header['replay']>['turns'][number];

export interface RecordedTrial {
  header: Header;
  turns: Turn[];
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

    const { header, feedback } = record;
    const fault = faultOf(header);
    if (fault) throw new InputError(`--replay ${shortPath(run.path)}: ${fault}`);
    // A later round would begin from code that passes already, and be resolved for nothing.
    const turns = ends
      .slice(0, firstResolved(ends) ?? ends.length)
      .map((end, index) => ({ ...end, feedback: feedback.get(index + 2) ?? null }));
    const isScored = ['resolved', 'unresolved'].includes(outcomeOf(record)) && turns.length > 0;
    byTask.set(header.task.id, [...(byTask.get(header.task.id) ?? []), ...(isScored ? [{ header, turns }] : [])]);
  }
  return byTask;
}

function faultOf({ history, imported, replay, settings }: Header): string | null {
  const record = 'Record a run with --loop ralph or goal, and replay that.';
  if (history) return `it holds a git history, and no agent's rounds. ${record}`;
  if (imported) return `it was imported, so it holds no code to begin from. ${record}`;
  if (replay) return `it is itself a replay. Name the run that it replays, ${replay.run}.`;
  return settings.loop === 'dynamic' ? `its rounds are workers' turns, which ran side by side. ${record}` : null;
}
