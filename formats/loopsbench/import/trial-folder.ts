import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PLAN_FILE } from '../../../agents/workspace-contract.js';
import { InputError } from '../../../dags/input-error.js';
import type { ReadPlan } from '../../../tasks/plans/builder.js';
import { parsePlanJson } from '../../../tasks/plans/plan-json.js';
import { readJsonLines, readOutputFile } from './output-files.js';
import { folderName, time, type OutputTrial } from './output-folder.js';

/** Every time zone is a whole number of these from UTC. */
const QUARTER_HOUR_MS = 15 * 60_000;

const roundLine = z.object({
  cycle_index: z.int().positive(),
  ts: time,
  timeout_sec: z.number().positive(),
  progress_after: z.object({
    completed_requirements: z.array(z.string()),
    remaining_requirements: z.array(z.string()),
  }),
});

const observationLine = z.object({
  ts: time,
  triggered: z.boolean(),
  snapshot_id: folderName.nullish(),
  infrastructure_error: z.string().nullish(),
});

export interface Round {
  endedAt: number | null;
  limitMs: number | null;
  /** By slug, earlier rounds' included. */
  claimed: string[];
  unclaimed: number | null;
}

/** A run of the suite while the agent worked. */
interface Observation {
  at: number;
  log: string;
}

/** What LoopsBench left of one trial. Each part is `null` where it is missing. */
export interface TrialFiles {
  rounds: Round[] | null;
  observations: Observation[] | null;
  plan: ReadPlan | null;
  /** The path of the final test run's output. */
  finalLog: string;
}

type Warn = (text: string) => void;

export async function readTrialFolder(trial: OutputTrial, agent: string | null, warn: Warn): Promise<TrialFiles> {
  return {
    rounds: agent === 'oracle' ? oracleRounds(trial) : await readRounds(trial),
    observations: await readObservations(trial, warn),
    plan: await readPlan(trial, warn),
    finalLog: join(trial.folder, 'panes', 'post-test.txt'),
  };
}

async function readRounds({ folder }: OutputTrial): Promise<Round[] | null> {
  const path = join(folder, 'agent-logs', 'outer_loop_history.jsonl');
  const lines = await readJsonLines(path, roundLine);
  const rounds = lines.map(({ cycle_index: number, ts, timeout_sec: limit, progress_after: progress }, index) => {
    if (number !== index + 1)
      throw new InputError(
        `${path}: expected round ${index + 1}, but found round ${number}. Restore the file's lines.`,
      );
    const { completed_requirements: claimed, remaining_requirements: remaining } = progress;
    return { endedAt: ts, limitMs: limit * 1000, claimed, unclaimed: remaining.length };
  });
  return rounds.length > 0 ? rounds : null;
}

/** The oracle runs once, and no history is written for it. */
function oracleRounds({ folder, row }: OutputTrial): Round[] | null {
  if (!row?.agent_ended_at) return null;
  const patches = 'requirement_patches';
  const names = ownEntry(folder, patches)?.isDirectory() ? readdirSync(join(folder, patches)).sort() : [];
  const claimed = names.flatMap((name) => {
    const stats = ownEntry(folder, patches, name);
    return name.endsWith('.diff') && stats?.isFile() && stats.size > 0 ? [name.slice(0, -'.diff'.length)] : [];
  });
  return [{ endedAt: row.agent_ended_at, limitMs: null, claimed, unclaimed: null }];
}

async function readObservations({ folder, task, row }: OutputTrial, warn: Warn): Promise<Observation[] | null> {
  const home = join(folder, 'regression', task);
  const lines = await readJsonLines(join(home, 'observation_history.jsonl'), observationLine);
  if (!lines[0] || !row?.agent_started_at) return null;
  // These times are in the host's zone, which is not named. But the first is taken as the agent starts.
  const zone = Math.round((lines[0].ts - row.agent_started_at) / QUARTER_HOUR_MS) * QUARTER_HOUR_MS;
  const observations = lines.flatMap(({ ts, triggered, snapshot_id: id, infrastructure_error: error }) =>
    triggered && id && !error ? [{ at: ts - zone, log: join(home, 'snapshot_runs', id, 'post-test.txt') }] : [],
  );
  const missing = observations.find(({ log }) => !existsSync(log));
  if (missing) warn(`${missing.log} is missing, so this trial's regressions are unknown.`);
  return missing || observations.length === 0 ? null : observations;
}

/** A plan that cannot be read is the agent's fault, and no reason to refuse the run. */
async function readPlan({ folder }: OutputTrial, warn: Warn): Promise<TrialFiles['plan']> {
  if (!ownEntry(folder, ...PLAN_FILE.split('/'))?.isFile()) return null;
  const path = join(folder, PLAN_FILE);
  try {
    return parsePlanJson((await readOutputFile(path)) ?? '');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`${path} is not a valid plan, so this trial's plan scores are unknown.`);
    return null;
  }
}

/** The agent made these files, so a link among them is not followed. */
function ownEntry(folder: string, ...[name, ...below]: string[]): Stats | undefined {
  const stats = lstatSync(join(folder, name!), { throwIfNoEntry: false });
  if (below.length === 0) return stats;
  return stats?.isDirectory() ? ownEntry(join(folder, name!), ...below) : undefined;
}
