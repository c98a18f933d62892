import type { Regression } from '../../dags/obligations.js';
import { outcomeOf } from '../../engine/inspect/outcome.js';
import { counted, listed, oneLine } from '../../engine/text.js';
import type { EventOf, TraceEvent } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { Colours } from './text.js';

interface Remark {
  text: string;
  /** Worth a line even when many trials share the screen. */
  notable: boolean;
}

/** What an event means, in one line; `null` for those that a person need not see. */
export function narrate(event: TraceEvent, record: TrialRecord, paint: Colours): Remark | null {
  switch (event.type) {
    case 'round-started':
      return { text: paint.bold(`round ${event.round}`), notable: false };
    case 'job-started':
      return { text: `${paint.bold(`round ${event.round}`)}  a worker takes ${oneLine(event.unit)}`, notable: false };
    case 'job-closed':
      return narrateJob(event, record, paint);
    case 'rolled-back':
      return { text: paint.yellow(`↶ rolled back to checkpoint ${event.checkpoint}`), notable: true };
    case 'planned':
      return {
        text: `recorded a plan of ${counted(event.nodes.length, 'node')} and ${counted(event.edges.length, 'edge')}`,
        notable: false,
      };
    case 'checkpoint':
      return narrateCheckpoint(event.checkpoint, record, paint);
    case 'provider-wait':
      return {
        text: event.reason ? paint.yellow(`paused: ${oneLine(event.reason)}`) : paint.dim('no longer paused'),
        notable: true,
      };
    case 'round-ended':
      return {
        text: paint.dim(
          `the agent stopped${record.format.isJudged ? '' : `, with ${record.standing.unclaimed || 'nothing'} unclaimed`}`,
        ),
        notable: false,
      };
    case 'ended': {
      const outcome = outcomeOf(record);
      const tint = outcome === 'resolved' ? paint.green : outcome === 'error' ? paint.red : paint.yellow;
      return { text: `${tint(outcome)} (${oneLine(event.error?.split('\n', 1)[0] ?? event.stop)})`, notable: true };
    }
    default:
      return null;
  }
}

function narrateJob({ round, verdict }: EventOf<'job-closed'>, { jobs }: TrialRecord, paint: Colours): Remark {
  const words = {
    kept: 'merged',
    idle: 'nothing to merge',
    conflict: 'sent back: a conflict',
    refused: 'sent back by the gate',
    regressed: 'sent back: a regression',
  };
  const tint = verdict === 'kept' ? paint.dim : paint.yellow;
  return { text: tint(`${oneLine(jobs.get(round).started.unit)}: ${words[verdict]}`), notable: false };
}

function narrateCheckpoint(checkpoint: number, { header, line }: TrialRecord, paint: Colours): Remark {
  const { frontier, regressions, obligations } = line.ledger;
  const unitsWith = (moment: 'doneAt' | 'releasedAt'): string[] =>
    header.task.units.flatMap(({ id, tested }, unit) =>
      tested && frontier.units[unit]![moment] === checkpoint ? [id] : [],
    );
  const testsWith = (moment: 'brokeAt' | 'fixedAt'): string[] =>
    regressions.filter((regression) => regression[moment] === checkpoint).map(testName);
  const [done, broke, repaired] = [unitsWith('doneAt'), testsWith('brokeAt'), testsWith('fixedAt')];
  const released = unitsWith('releasedAt').filter((id) => !done.includes(id));
  const news = [
    done.length > 0 && paint.green(`✓ ${listed(done)}`),
    broke.length > 0 && paint.red(`✗ broke ${listed(broke, 2)}`),
    repaired.length > 0 && paint.green(`↺ repaired ${listed(repaired, 2)}`),
    released.length > 0 && paint.cyan(`released ${listed(released)}`),
  ].filter((part) => part !== false);
  const text = `${paint.dim(`checkpoint ${checkpoint}`)}  ${news.join('  ') || paint.dim(counted(obligations, 'obligation'))}`;
  return { text, notable: broke.length + repaired.length > 0 };
}

export function testName({ unit, test }: Regression): string {
  return `${unit} › ${test}`;
}
