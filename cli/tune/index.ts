import { join } from 'node:path';
import { TUNE_SETTINGS } from '../../engine/options/procedure-options.js';
import { settingsInFlags } from '../../engine/options/settings.js';
import { shortPath } from '../../engine/paths.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { GUIDANCE_FILE, tune, writeGuidance } from '../../engine/procedures.js';
import { shellWord } from '../../engine/text.js';
import type { TuneResult } from '../../procedures/tune/result.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { EXIT } from '../exit.js';
import { followProcedure, type ProcedureFlags } from '../procedure/follow.js';
import { note, printJson, warn } from '../terminal/print.js';
import { tuneLines } from './text.js';

export async function start(repository: string, flags: { json?: boolean }): Promise<void> {
  await finish(await startProcedure(tune, { repository, ...settingsInFlags(TUNE_SETTINGS, flags) }, warn), flags);
}

export async function finish(run: RunFolder, flags: ProcedureFlags): Promise<void> {
  const { record, result } = await followProcedure(tune, run, flags);
  print(result, flags);

  const copy = shortPath(join(run.path, GUIDANCE_FILE));
  const target = record.header.tuning?.write;
  const writes = target && isComplete(result);
  if (writes) writeGuidance(target, result.guidance, copy);
  else if (target) note(`${shortPath(target.path)} was not written, as tuning did not come to its end.`);
  note(`Use it with: pawl run TASK --guidance ${shellWord(writes ? shortPath(target.path) : copy)}`);
}

export function show(_: RunFolder, record: TrialRecord, flags: ProcedureFlags): void {
  print(tune.result(record), flags);
}

function print(result: TuneResult, { json }: ProcedureFlags): void {
  if (json) printJson(result);
  else console.log(tuneLines(result).join('\n'));
  if (!isComplete(result) && result.stop !== 'cancelled') process.exitCode = EXIT.infrastructure;
}

function isComplete({ stop }: TuneResult): boolean {
  return stop === 'no-model' || stop === 'iterations' || stop === 'unchanged';
}
