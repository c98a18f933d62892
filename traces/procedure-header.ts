import type { EventOf } from './events.js';

type ProcedureHeader = NonNullable<EventOf<'started'>['procedure']>;

/** Release 0.1.0 did not name a trace's procedure, which is known by the field that holds its settings. */
interface UnnamedHeader {
  history?: { lanes: number; job: { kind: string } };
  judging?: { lanes: number };
  tuning?: { lanes: number };
}

export function procedureOf(header: { procedure?: ProcedureHeader } & UnnamedHeader): ProcedureHeader | null {
  const { procedure, history, judging, tuning } = header;
  if (procedure) return procedure;
  if (history) return { name: history.job.kind, lanes: history.lanes };
  if (judging) return { name: 'judge', lanes: judging.lanes };
  return tuning ? { name: 'tune', lanes: tuning.lanes } : null;
}
