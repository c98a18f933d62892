import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { requireFree } from '../../tasks/mining/out-folder.js';
import { REPORT_FILE, type MiningReport } from '../../tasks/mining/report.js';
import { playHistoryRun } from '../history/attend.js';
import { startHistoryRun } from '../history/start.js';
import type { Flags } from '../run-options.js';
import { printJson, warn } from '../terminal/print.js';
import { summaryOf } from './summary.js';

export type MineFlags = Flags & { out: string; model?: string; json?: boolean };

export async function attendMine(repository: string, { out, model, ...flags }: MineFlags): Promise<void> {
  const task = resolve(out);
  requireFree(task);
  await playHistoryRun(await startHistoryRun(repository, flags, { kind: 'mine', out: task, model: model ?? null }));
  printMined(task, flags.json ?? false);
}

export function printMined(task: string, json: boolean): void {
  const report = JSON.parse(readFileSync(join(task, REPORT_FILE), 'utf8')) as MiningReport;
  for (const warning of report.warnings) warn(`Warning: ${warning}`);
  if (json) printJson({ ...report, task });
  else console.log(summaryOf(report, task).join('\n'));
}
