import { join } from 'node:path';
import type { TraceEvent } from '../../traces/events.js';
import { FileJournal } from '../../traces/journals/journal.js';
import type { TrialRecord } from '../../traces/record.js';
import type { TrialContext } from './context.js';

const MOST_POINTS = 1000;

/** What the times count. An imported trace is stamped when it was imported, and a regraded one when it was regraded. */
export type Clock = 'elapsed' | 'agent' | 'checkpoint';

/** When things happened. `at` is a checkpoint, and times are in seconds. */
export interface Moments {
  clock: Clock;
  /** By checkpoint. */
  times: number[];
  claims: { unit: string; at: number }[];
  compactions: number[];
  /** The last checkpoint of each stretch that was undone. */
  rollbacks: number[];
  /** Running totals. */
  spending: { times: number[]; tokens: number[]; cost: number[] };
}

/** A record keeps counts of these things, and not their places, so the trace is read again, without being folded. */
export async function eventsOf({ run, address, record }: TrialContext): Promise<TraceEvent[]> {
  const events: TraceEvent[] = [];
  for await (const bytes of new FileJournal(join(run.path, address, 'trace.jsonl')).unread()) {
    if (events.length === record.standing.seq) break;
    const line = bytes.toString().trim();
    if (line !== '') events.push(JSON.parse(line) as TraceEvent);
  }
  return events;
}

export function momentsOf(record: TrialRecord, events: readonly TraceEvent[]): Moments {
  const { header, checkpoints } = record;
  const { testedAt } = record.snapshots;
  const clock = header.imported ? 'checkpoint' : header.regradedFrom ? 'agent' : 'elapsed';
  const start = events.find(({ type }) => type === 'round-started' || type === 'job-started') ?? events.at(-1);
  const elapsed = ({ at }: TraceEvent): number => Math.max(0, Date.parse(at) - Date.parse(start!.at)) / 1000;
  const times = checkpoints.map(({ number, agentMs }) => (clock === 'checkpoint' ? number : agentMs / 1000));
  const claims: { units: string[]; snapshot: number }[] = [];
  const compactions: number[] = [];
  const rollbacks: number[] = [];
  const spending: Moments['spending'] = { times: [], tokens: [], cost: [] };
  let [snapshot, newest, isCompacted, isClaimFresh] = [0, 0, false, false];

  for (const event of events) {
    const calls = event.type === 'model-call' ? [event] : event.type === 'job-ended' ? event.calls : [];
    for (const { inputTokens, outputTokens, cost, compaction } of calls) {
      spending.times.push(Math.max(spending.times.at(-1) ?? 0, clock === 'elapsed' ? elapsed(event) : 0));
      spending.tokens.push((spending.tokens.at(-1) ?? 0) + inputTokens + outputTokens);
      spending.cost.push((spending.cost.at(-1) ?? 0) + (cost ?? 0));
      isCompacted ||= compaction;
    }
    if (event.type === 'compacted' || (event.type === 'job-ended' && event.compactions > 0)) isCompacted = true;
    if (event.type === 'ran') isClaimFresh = false;
    if (event.type === 'rolled-back') rollbacks.push(newest);
    if (event.type === 'claimed' || event.type === 'merged') {
      claims.push({ units: event.units, snapshot });
      isClaimFresh = true;
    }
    if (event.type === 'snapshot') {
      snapshot = event.seq;
      // A claim comes just before the snapshot that was taken with it.
      if (isClaimFresh) claims.at(-1)!.snapshot = snapshot;
      if (isCompacted) compactions.push(snapshot);
      isClaimFresh = isCompacted = false;
    }
    if (event.type === 'checkpoint') {
      newest = event.checkpoint;
      if (clock === 'elapsed') times[newest] = Math.max(times[newest - 1] ?? 0, elapsed(events[event.snapshot]!));
    }
  }
  if (isCompacted) compactions.push(snapshot);

  const tested = (snapshot: number): number[] => (testedAt.has(snapshot) ? [testedAt.get(snapshot)!] : []);
  const thin = (values: number[]): number[] => (clock === 'elapsed' ? thinned(values) : []);
  return {
    clock,
    times,
    claims: claims.flatMap(({ units, snapshot }) =>
      tested(snapshot).flatMap((at) => units.map((unit) => ({ unit, at }))),
    ),
    compactions: [...new Set(compactions.flatMap(tested))],
    rollbacks,
    spending: { times: thin(spending.times), tokens: thin(spending.tokens), cost: thin(spending.cost) },
  };
}

/** It always keeps the last. */
function thinned(values: number[]): number[] {
  const stride = Math.ceil(values.length / MOST_POINTS);
  return values.filter((_, index) => (values.length - 1 - index) % stride === 0);
}
