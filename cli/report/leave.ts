import { shortPath } from '../../engine/paths.js';
import { saveReport } from '../../engine/report/write.js';
import type { RunResult } from '../../traces/results/run-result.js';
import { note, warn } from '../terminal/print.js';

/** Writes a folder's report at the end of a command, and says where it is. */
export async function leaveReport(folder: string, result?: RunResult): Promise<void> {
  const file = await saveReport(folder, result, warn);
  if (file) note(`Report: ${shortPath(file)}`);
}
