import type { Trigger } from '../../dags/steps.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { EventBody } from '../../traces/events.js';
import type { AgentClock } from './agent-clock.js';
import { Signal } from './signal.js';
import { Reflog } from './git-repository.js';
import type { Launched } from './launch.js';
import type { Observer } from './observer.js';
import { SnapshotRequests } from './snapshot-requests.js';

const GLANCE_MS = 200;

export interface Watched {
  sandbox: Sandbox;
  launched: Launched;
  observer: Observer;
  clock: AgentClock;
  allowanceMs: number;
  /** Aborts when the agent has ended. */
  signal: AbortSignal;
  /** Called at each glance, with what is new, if anything is. */
  report: (events: EventBody[]) => void;
  /** Resolves once the trace holds what was reported. */
  recorded: () => Promise<void>;
}

/** Takes snapshots as they fall due, until the agent ends or its time is up. */
export async function watchAgent({
  sandbox,
  launched,
  observer,
  clock,
  allowanceMs,
  signal,
  report,
  recorded,
}: Watched): Promise<void> {
  const { pollMs, onRequest } = launched;
  const wakeUp = new Signal();
  signal.addEventListener('abort', wakeUp.notify);
  const reflog = new Reflog(observer.places.workspace);
  const requests = new SnapshotRequests(observer.places.exchange, wakeUp.notify);
  const nextPoll = (): number => (pollMs > 0 ? clock.read() + pollMs : Infinity);
  let pollAt = nextPoll();

  const look = async (trigger: Trigger): Promise<void> => {
    clock.hold('snapshot', true);
    try {
      report(await sandbox.whilePaused(() => observer.look(trigger)));
      // The agent waits in its hook meanwhile, so that not even a crash skips a settled snapshot.
      if (trigger === 'commit' && requests.pending().length > 0) await recorded();
    } finally {
      clock.hold('snapshot', false);
      pollAt = nextPoll();
    }
  };

  try {
    while (!signal.aborted && clock.read() < allowanceMs) {
      const asked = requests.pending();
      const committed = reflog.hasNewCommit() && pollMs > 0;
      if (onRequest && (asked.length > 0 || committed)) await look('commit');
      else if (clock.read() >= pollAt) await look('timed');
      else report([]);
      requests.answer(asked);
      if (!signal.aborted)
        await wakeUp.wait(Math.min(GLANCE_MS, Math.max(10, Math.min(pollAt, allowanceMs) - clock.read())));
    }
  } finally {
    requests.close();
  }
}
