import type { GiveUpReason } from '../dags/steps.js';
import { controlError } from './control.js';
import { isNote, type EventOf, type Note, type TraceEvent } from './events.js';
import { Jobs } from './state/jobs.js';
import { addTallies, NO_CALLS, untallied } from './tool-use.js';
import { WorkspaceRecord } from './state/workspace-record.js';
import { procedureOf } from './procedure-header.js';
import type { AddedResult, TraceExtension } from './extension.js';

/** What scoring needs to know of a task's format. */
export interface FormatScoring extends TraceExtension {
  /** Traces record it, so it never changes. */
  name: string;
  /** Each round is one unit, which is tested in the agent's own container. A snapshot cannot be tested again. */
  testsInPlace?: boolean;
  /** A judge scores the units, which may cost money. It judges once after each round, and the agent hears the scores. */
  isJudged?: boolean;
  /** The numbers that the task's own verifier gave, by name; `undefined` before it has given any. */
  rewards?(record: TrialRecord): Record<string, number> | undefined;
  /** The format's own figures, derived from the trace alone. */
  result?(record: TrialRecord): AddedResult;
}

/** All that a trace says, folded. What this adds is never undone. Every result, and every activity's view of a trial, comes from here. */
export class TrialRecord extends WorkspaceRecord {
  readonly plans: (EventOf<'planned'> & { round: number })[] = [];
  plan: EventOf<'planned'> | null = null;
  /** Why the plan file, as it stands, cannot be read. */
  planFault: string | null = null;
  readonly calls: (Omit<EventOf<'model-call'>, 'type'> & { round: number })[] = [];
  readonly graderCalls: EventOf<'grader-calls'>['calls'] = [];
  readonly jobs = new Jobs();
  /** By the round whose prompt holds it. */
  readonly feedback = new Map<number, string>();
  /** The agent's newest session in each round. */
  readonly sessions = new Map<number, string>();
  toolCalls = 0;
  toolTally = NO_CALLS;
  readonly gaveUp: GiveUpReason[] = [];
  compactions = 0;
  error: string | null = null;
  private readonly notes = new Map<string, Note[]>();
  readonly format: FormatScoring;

  constructor(header: EventOf<'started'>, formats: readonly FormatScoring[] = []) {
    super(header);
    const name = header.task.format;
    this.format = formats.find((format) => format.name === name) ?? { name };
  }

  /** The procedure whose result this trace holds; `null` for an agent's trial. */
  get procedure(): { name: string; lanes: number } | null {
    return procedureOf(this.header);
  }

  /** The procedure that fills this trace in place of an agent. A regraded trace is scored as an agent's trial all the same. */
  get filledBy(): TrialRecord['procedure'] {
    return this.procedure ?? (this.header.regradedFrom ? { name: 'regrade', lanes: 1 } : null);
  }

  notesOf<Type extends Note['type']>(type: Type): readonly Extract<Note, { type: Type }>[] {
    return (this.notes.get(type) ?? []) as Extract<Note, { type: Type }>[];
  }

  override apply(event: TraceEvent): void {
    super.apply(event);
    switch (event.type) {
      case 'planned':
        if (event.source === 'file' || this.plan?.source !== 'file') this.plan = event;
        this.plans.push({ ...event, round: this.standing.rounds });
        break;
      case 'plan-fault':
        this.planFault = event.reason;
        break;
      case 'model-call':
        this.calls.push({ ...event, round: this.standing.rounds });
        if (event.compaction) this.compactions++;
        break;
      case 'session':
        this.sessions.set(this.standing.rounds, event.id);
        break;
      case 'tool-calls':
        this.toolCalls += event.count;
        this.toolTally = addTallies(this.toolTally, event.tally ?? untallied(event.count));
        break;
      case 'gave-up':
        this.gaveUp.push(event.reason);
        break;
      case 'compacted':
        this.compactions += event.count;
        break;
      case 'feedback':
        this.feedback.set(event.round, event.text);
        break;
      case 'grader-calls':
        for (const call of event.calls) this.graderCalls.push(call);
        break;
      case 'job-started':
        this.jobs.byRound.set(event.round, { started: event });
        break;
      case 'job-ended':
        this.endJob(event);
        break;
      case 'job-closed':
        this.jobs.close(event);
        break;
      case 'ended':
        this.error = event.error ?? controlError(this.work?.failedOnGold);
        break;
      case 'retried':
        this.error = null;
        break;
      default:
        if (isNote(event) && !this.notes.get(event.type)?.push(event)) this.notes.set(event.type, [event]);
    }
  }

  private endJob(ended: EventOf<'job-ended'>): void {
    const { round, calls, session, toolCalls, toolTally, gaveUp = [], compactions } = ended;
    this.jobs.get(round).ended = { ...ended, calls: [] };
    for (const call of calls) this.calls.push({ ...call, round });
    if (session !== null) this.sessions.set(round, session);
    this.toolCalls += toolCalls;
    this.toolTally = addTallies(this.toolTally, toolTally ?? untallied(toolCalls));
    this.gaveUp.push(...gaveUp);
    this.compactions += compactions;
  }
}
