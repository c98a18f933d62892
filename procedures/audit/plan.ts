import { existsSync } from 'node:fs';
import type { ProcedurePlan } from '../../activities/procedure.js';
import { planHistory, type HistoryOptions } from '../history/plan.js';
import { readAcceptFile } from './accept-file.js';

export interface AuditOptions extends HistoryOptions {
  every?: number;
  exhaustive?: boolean;
  /** The accept file to read, and the one that will be written. */
  accept?: string;
  writeAccept?: string;
}

export async function planAudit(options: AuditOptions): Promise<ProcedurePlan> {
  const { every = 1, exhaustive = false, accept, writeAccept } = options;
  // The file that will be written may not be there yet, and what it holds already must not be lost.
  const files = [...new Set([accept, writeAccept])]
    .filter((file) => file !== undefined)
    .filter((file) => file !== writeAccept || existsSync(file));
  const accepted = (await Promise.all(files.map(readAcceptFile))).flat();
  return planHistory(options, { kind: 'audit', every, exhaustive, accepted });
}
