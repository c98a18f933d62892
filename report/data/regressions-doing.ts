import { excerptOfFile, type TrialContext } from './context.js';
import { fitted, roundPath, streamEntries, type TranscriptEntry } from './transcript-entries.js';

const MOST = { traceBytes: 32_000_000, streamBytes: 8_000_000, acts: 4, characters: 8000 };
const RELEVANT_EVENT = /^\{"seq":(\d+),"at":"[^"]*","type":"(round-started|tool-calls|snapshot)"(?:,"count":(\d+))?/gm;

export interface LastActs {
  entries: TranscriptEntry[];
  /** The round's last tool call before the snapshot. With `null` the trace cannot tell, and the entries end the round. */
  call: number | null;
}

/** Finds what the agent did last before a checkpoint's snapshot. */
export class LastActsFinder {
  private calls: Promise<Map<number, number>> | undefined;
  private stream: { round: number; entries: TranscriptEntry[] | null } | undefined;

  constructor(private readonly context: TrialContext) {}

  async before(checkpoint: number, room: number): Promise<LastActs> {
    const { context } = this;
    const { round } = context.record.checkpoints[checkpoint]!;
    const limit = Math.min(room, MOST.characters);
    if (this.stream?.round !== round)
      this.stream = { round, entries: await streamEntries(context, round, MOST.streamBytes) };
    const { entries } = this.stream;
    if (!entries?.length) {
      const output = await excerptOfFile(context.run, roundPath(context, round, 'agent.log'), limit);
      return { entries: output?.text ? [{ kind: 'output', texts: [output] }] : [], call: null };
    }
    // A worker's files are tested only when its round is over.
    const isWorker = context.record.jobs.byRound.has(round);
    const call = isWorker ? undefined : (await (this.calls ??= callsBeforeCheckpoints(context))).get(checkpoint);
    const last = call ? entries.findIndex((entry) => entry.call === call) : -1;
    const latest = (last < 0 ? entries : entries.slice(0, last + 1)).slice(-MOST.acts);
    return { entries: fitted(latest, limit, roundPath(context, round, 'stream.jsonl')), call: last < 0 ? null : call! };
  }
}

/** The fold keeps only the sum of the calls, so their order among the snapshots is read from the trace's own lines. */
async function callsBeforeCheckpoints({ run, address, record }: TrialContext): Promise<Map<number, number>> {
  const trace = await excerptOfFile(run, `${address}/trace.jsonl`, MOST.traceBytes);
  const unbroken = trace?.text.split('\n[…]\n')[0] ?? '';
  const before = new Map<number, number>();
  const lines = [...unbroken.matchAll(RELEVANT_EVENT)];
  let calls = 0;
  for (const { 1: seq, 2: type, 3: count = 0, index } of lines) {
    if (type === 'round-started') calls = 0;
    else if (type === 'tool-calls') calls += Number(count);
    else {
      // Snapshots that were skipped, or changed nothing, count for a checkpoint too. The first with its tree made it.
      const checkpoint = record.checkpoints[record.snapshots.testedAt.get(Number(seq)) ?? -1];
      const line = unbroken.slice(index, unbroken.indexOf('\n', index));
      if (checkpoint && !before.has(checkpoint.number) && line.includes(checkpoint.tree))
        before.set(checkpoint.number, calls);
    }
  }
  return before;
}
