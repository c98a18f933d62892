import type { Trigger } from '../dags/standing.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { EventBody } from '../traces/events.js';
import type { AgentClock } from './agent-clock.js';
import { Bell } from './bell.js';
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
}: Watched): Promise<void> {
  const { pollMs, onRequest } = launched;
  const bell = new Bell();
  signal.addEventListener('abort', bell.ring);
  const reflog = new Reflog(observer.places.workspace);
  const requests = new SnapshotRequests(observer.places.exchange, bell.ring);
  const nextPoll = (): number => (pollMs > 0 ? clock.read() + pollMs : Infinity);
  let pollAt = nextPoll();

  const look = async (trigger: Trigger): Promise<EventBody[]> => {
    clock.hold('snapshot', true);
    try {
      return await sandbox.whilePaused(() => observer.look(trigger));
    } finally {
      clock.hold('snapshot', false);
      pollAt = nextPoll();
    }
  };

  try {
    while (!signal.aborted && clock.read() < allowanceMs) {
      const asked = requests.pending();
      const committed = reflog.hasNewCommit() && pollMs > 0;
      if (onRequest && (asked.length > 0 || committed)) report(await look('commit'));
      else report(clock.read() >= pollAt ? await look('timed') : []);
      requests.answer(asked);
      if (!signal.aborted)
        await bell.wait(Math.min(GLANCE_MS, Math.max(10, Math.min(pollAt, allowanceMs) - clock.read())));
    }
  } finally {
    requests.close();
  }
}
