import type { AgentAct, Origin } from '../../agents/agent.js';
import { callKey } from '../../agents/call-key.js';
import type { EventOf } from '../../traces/events.js';
import { addTallies, NO_CALLS, type ToolTally } from '../../traces/tool-use.js';

/** Identical calls in a row. A longer row is still one stall. */
const STALL_LENGTH = 3;

/** The conversation of the agent, or of one subagent. */
interface Thread {
  turns: number;
  /** `null` between turns, and `undefined` in one that the stream does not name. */
  turnId: string | undefined | null;
  lastCall: string;
  repeats: number;
}

/** Counts a round's tool calls, their validity by turn, and their stalls. */
export class ToolCounter {
  private readonly threads = new Map<string | undefined, Thread>();
  private readonly unanswered = new Map<string, { thread: Thread; turn: number }>();
  private count = 0;
  private tally: ToolTally = NO_CALLS;

  /** The agent starts again. If it resumes its session, these are the acts that were counted before. */
  restart(earlier: readonly AgentAct[]): void {
    const { count, tally } = this;
    this.threads.clear();
    for (const act of earlier) this.note(act);
    [this.count, this.tally] = [count, tally];
  }

  note(act: AgentAct): void {
    if (act.type === 'context' || act.type === 'compaction') this.threads.delete(undefined);
    else if (act.type === 'reminder' || act.type === 'turn-end') this.threadOf({}).turnId = null;
    else if (act.type === 'message') this.enterTurn(act);
    else if (act.type === 'tool-call') this.noteCall(act);
    else if (act.type === 'tool-result') this.noteResult(act);
  }

  /** What is new since the last call. */
  news(): EventOf<'tool-calls'>[] {
    const { count, tally } = this;
    [this.count, this.tally] = [0, NO_CALLS];
    return count > 0 || tally !== NO_CALLS ? [{ type: 'tool-calls', count, tally }] : [];
  }

  private noteCall(call: Extract<AgentAct, { type: 'tool-call' }>): void {
    const thread = this.enterTurn(call);
    const key = callKey(call.name, call.input);
    thread.repeats = key === thread.lastCall ? thread.repeats + 1 : 1;
    thread.lastCall = key;
    this.count++;
    this.unanswered.set(call.id, { thread, turn: thread.turns });
    if (thread.repeats === STALL_LENGTH) this.add({ stalls: call.abridged ? null : 1 });
  }

  private noteResult({ id, valid }: Extract<AgentAct, { type: 'tool-result' }>): void {
    const call = this.unanswered.get(id);
    if (!call) return;
    this.unanswered.delete(id);
    if (call.thread.turnId === undefined) call.thread.turnId = null;
    this.add({ byTurn: typeof valid === 'boolean' ? [{ turn: call.turn, calls: 1, valid: Number(valid) }] : null });
  }

  private enterTurn(origin: Origin): Thread {
    const thread = this.threadOf(origin);
    const id = origin.response ?? origin.turn;
    if (id !== thread.turnId) thread.turns++;
    thread.turnId = id;
    return thread;
  }

  private threadOf({ subagent }: Origin): Thread {
    if (!this.threads.has(subagent)) this.threads.set(subagent, { turns: 0, turnId: null, lastCall: '', repeats: 0 });
    return this.threads.get(subagent)!;
  }

  private add(part: Partial<ToolTally>): void {
    this.tally = addTallies(this.tally, { ...NO_CALLS, ...part });
  }
}
