import { AGENTS } from '../../agents/registry.js';
import { shellWord } from '../../agents/shell.js';
import { BAD_INPUT, InputError } from '../../dags/input-error.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import type { TraceEvent } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { becomeDriver } from '../driver-lock.js';
import { Interrupted } from '../exit.js';
import { play, type FinishOptions } from '../finish-run.js';
import { untilInterrupted } from '../interrupt.js';
import { printMined } from '../mining/print-mined.js';
import { shortPath } from '../paths.js';
import { note } from '../terminal/print.js';
import { oneLine } from '../terminal/text.js';
import { showAudit, type AuditOutputs } from './show-audit.js';

export async function attendHistory(
  run: RunFolder,
  options: AuditOutputs & Pick<FinishOptions, 'cancel'>,
): Promise<void> {
  const record = await playHistoryRun(run, options);
  const { job } = record.header.history!;
  if (job.kind === 'mine') return printMined(job.out, options.json ?? false);
  await showAudit(run, record, { ...options, keep: true });
}

/** Plays an audit or mining in front of a user, and throws unless it comes to its end. */
export async function playHistoryRun(
  run: RunFolder,
  { cancel }: Pick<FinishOptions, 'cancel'> = {},
): Promise<TrialRecord> {
  const resume = `pawl resume ${shellWord(shortPath(run.path))}`;
  const say = (text: string): void => note(oneLine(text, 200));
  const startedAt = Date.now();
  run.listener = (_, event, record) => {
    if (event.type === 'probed' && !event.cached && Date.parse(event.at) >= startedAt) say(progressOf(event, record));
  };
  const lock = await becomeDriver(run.path);
  const { faults, stopped } = await untilInterrupted(say, async (signal) => {
    const ending = await play(run, { agents: AGENTS, sandboxes: SANDBOXES }, lock, { signal, cancel, onProgress: say });
    return { faults: ending!.faults, stopped: signal.aborted };
  }).finally(() => lock.release());

  const record = (await run.history())!;
  if (record.standing.stop === 'walked' || record.standing.stop === 'cancelled') return record;
  if (record.error?.startsWith(BAD_INPUT)) throw new InputError(record.error.slice(BAD_INPUT.length));
  const why = stopped ? 'interrupted.' : (record.error ?? faults[0] ?? 'the disk is full.');
  throw new (stopped ? Interrupted : Error)(`${why}\nNothing is lost. Carry on with: ${resume}`);
}

function progressOf({ commit, testsFrom, attempt }: TraceEvent & { type: 'probed' }, { header }: TrialRecord): string {
  const { commits } = header.history!;
  const short = (position: number): string => commits[position]!.hash.slice(0, 7);
  const how = `${commit === testsFrom ? '' : ` with the tests of ${short(testsFrom)}`}${attempt > 0 ? ' again' : ''}`;
  return `${commit + 1}/${commits.length}  tested ${short(commit)}${how}  ${commits[commit]!.subject}`;
}
