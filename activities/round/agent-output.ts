import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOP_TRAITS } from '../../dags/loops.js';
import type { AgentAct, TodoItem } from '../../agents/agent.js';
import { actsOf } from '../../agents/stream.js';
import { GIVE_UP_REASONS } from '../../dags/steps.js';
import { OutputFile } from '../../sandbox/output-file.js';
import type { RunOptions } from '../../sandbox/sandbox.js';
import type { EventBody, EventOf } from '../../traces/events.js';
import { roundFile } from './launch.js';
import type { TrialContext } from '../trial/context.js';
import { ToolCounter } from './tool-counter.js';

const LOG_LIMIT_BYTES = 2 ** 30;
const MAX_ID_LENGTH = 200;

/** Keeps what the agent prints in a round, and gathers what its stream says. */
export class AgentOutput {
  session: string | null;
  readonly log: OutputFile;
  readonly stream: OutputFile | undefined;
  private told: { session: string | null; todos: string };
  private todos: TodoItem[] = [];
  private readonly tools = new ToolCounter();
  private readonly gaveUp: EventOf<'gave-up'>[] = [];
  private compactions = 0;

  constructor(
    private readonly context: TrialContext,
    round: number,
  ) {
    const open = (name: 'agent.log' | 'stream.jsonl'): OutputFile =>
      new OutputFile(join(context.deps.run.path, roundFile(context, round, name)), LOG_LIMIT_BYTES, 'a');
    this.log = open('agent.log');
    this.stream = context.agent.reader && open('stream.jsonl');
    const { sessions } = context.record;
    this.told = { session: sessions.get(round) ?? null, todos: '[]' };
    const carriedOn = LOOP_TRAITS[context.settings.loop].hasGoal && [...sessions.values()].at(-1);
    this.session = this.told.session ?? carriedOn ?? null;
  }

  /** For one start of the agent. */
  handlers(): Pick<RunOptions, 'onStdout' | 'onStderr'> {
    const { log, stream } = this;
    if (!stream) return { onStdout: log.write };
    // The last start may have been killed in mid-line.
    if (stream.size > 0) stream.write(Buffer.from('\n'));
    const read = actsOf(this.context.agent.reader!());
    // A resumed session edits the to-do list that it had, and its turns count on, so both must be read again.
    this.tools.restart(this.session !== null && stream.size > 0 ? read(readFileSync(stream.path)) : []);
    const onStdout = (chunk: Buffer): void => {
      stream.write(chunk);
      for (const act of read(chunk)) this.note(act);
    };
    return { onStdout, onStderr: log.write };
  }

  get hasNewSession(): boolean {
    return this.session !== this.told.session;
  }

  /** What is new since the last call. */
  news(): EventBody[] {
    const events: EventBody[] = [];
    const todos = JSON.stringify(this.todos);
    if (this.hasNewSession && this.session) events.push({ type: 'session', id: this.session });
    if (todos !== this.told.todos) events.push(planOf(this.todos));
    events.push(...this.tools.news(), ...this.gaveUp.splice(0));
    if (this.compactions > 0) events.push({ type: 'compacted', count: this.compactions });
    this.told = { session: this.session, todos };
    this.compactions = 0;
    return events;
  }

  close(): void {
    try {
      this.stream?.close();
    } finally {
      this.log.close();
    }
  }

  private note(act: AgentAct): void {
    this.tools.note(act);
    if (act.type === 'session' && act.id.length <= MAX_ID_LENGTH) this.session = act.id;
    else if (act.type === 'todos' && act.items.length > 0) this.todos = act.items;
    else if (act.type === 'gave-up' && GIVE_UP_REASONS.includes(act.reason)) this.gaveUp.push(act);
    else if (act.type === 'compaction') this.compactions++;
  }
}

function planOf(items: TodoItem[]): EventOf<'planned'> {
  // A list numbers its items for itself, and such a number must not be taken for a unit's id.
  const node = (id: string): string => `to-do ${id}`;
  const ids = new Set(items.map(({ id }) => id));
  const links = items.flatMap(({ id, needs }) =>
    needs.filter((need) => ids.has(need)).map((need) => [need, id] as const),
  );
  const edges = links.length > 0 ? links : items.slice(1).map(({ id }, index) => [items[index]!.id, id] as const);
  return {
    type: 'planned',
    source: 'todos',
    nodes: items.map(({ id }) => node(id)),
    edges: edges.map(([from, to]) => [node(from), node(to)]),
    texts: items.map(({ text }) => text),
  };
}
