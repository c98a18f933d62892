import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPORT_FILE, type MiningReport } from '../../procedures/mine/report.js';
import { printJson, warn } from '../terminal/print.js';
import { summaryOf } from './summary.js';

export function printMined(task: string, json: boolean): void {
  const report = JSON.parse(readFileSync(join(task, REPORT_FILE), 'utf8')) as MiningReport;
  for (const warning of report.warnings) warn(`Warning: ${warning}`);
  if (json) printJson({ ...report, task });
  else console.log(summaryOf(report, task).join('\n'));
}
