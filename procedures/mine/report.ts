import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Evidence } from './edges.js';

/** In a mined task's folder. The agent never sees it. */
export const REPORT_FILE = 'mining.json';

export interface Requirement {
  /** A few words, from which the unit's id is made. */
  title: string;
  text: string;
  source: 'message' | 'test-names' | 'model';
}

/** Where a mined task's units and edges came from. */
export interface MiningReport {
  format: 1;
  base: string;
  last: string;
  model: string | null;
  units: {
    id: string;
    commit: string;
    folded: string[];
    requirementFrom: Requirement['source'];
    needs: string[];
    tests: string[];
    guards: number;
  }[];
  /** `from` is the prerequisite. */
  edges: { from: string; to: string; evidence: Evidence[] }[];
  layers: number;
  demoted: string[];
  /** Commits that are in no unit's gold. */
  chores: string[];
  flaky: string[];
  /** Files whose changes are in no unit's gold. */
  pooledFiles: string[];
  warnings: string[];
}

export function readMiningReport(task: string): MiningReport {
  return JSON.parse(readFileSync(join(task, REPORT_FILE), 'utf8')) as MiningReport;
}
