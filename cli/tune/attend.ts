import { join } from 'node:path';
import { shellWord } from '../../agents/shell.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { tuneResult, type TuneResult } from '../../procedures/tune/result.js';
import { EXIT } from '../exit.js';
import { shortPath } from '../../engine/paths.js';
import { playProcedure, type ProcedureOptions } from '../../engine/procedure/procedure.js';
import { note, printJson } from '../terminal/print.js';
import { writeTarget } from '../../procedures/tune/target.js';
import { progressOf, tuneLines } from './text.js';

const GUIDANCE_FILE = 'guidance.md';

export async function attend(run: RunFolder, options: ProcedureOptions): Promise<void> {
  const record = await playProcedure(run, options, progressOf);
  const result = tuneResult(record);
  await run.writeJson('result.json', result);
  for (const { version, text } of result.versions) await run.store.files.write(`versions/${version}.md`, text);
  await run.store.files.write(GUIDANCE_FILE, result.guidance);
  print(result, options);

  const copy = shortPath(join(run.path, GUIDANCE_FILE));
  const { write } = record.header.tuning!;
  const writes = write && isComplete(result);
  if (writes) writeTarget(write, result.guidance, copy);
  else if (write) note(`${shortPath(write.path)} was not written, as tuning did not come to its end.`);
  note(`Use it with: pawl run TASK --guidance ${shellWord(writes ? shortPath(write.path) : copy)}`);
}

export function show(_run: RunFolder, record: TrialRecord, options: ProcedureOptions): Promise<void> {
  print(tuneResult(record), options);
  return Promise.resolve();
}

function print(result: TuneResult, { json }: ProcedureOptions): void {
  if (json) printJson(result);
  else console.log(tuneLines(result).join('\n'));
  if (!isComplete(result) && result.stop !== 'cancelled') process.exitCode = EXIT.infrastructure;
}

function isComplete({ stop }: TuneResult): boolean {
  return stop === 'no-model' || stop === 'iterations' || stop === 'unchanged';
}
