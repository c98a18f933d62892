import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../../dags/input-error.js';
import { quote } from '../../../tasks/wording.js';
import { DEFAULT_ROUNDS, roundsOf } from '../names.js';
import { readJson } from './output-files.js';

export const folderName = z.string().regex(/^(?!\.\.?$)[^/\\\p{Cc}]{1,255}$/u, 'expected the name of a folder');
const tokens = z.int().nonnegative().nullable().default(null);

/** As milliseconds. A time without a zone is read as UTC, so that this machine's own zone changes nothing. */
export const time = z.iso
  .datetime({ offset: true, local: true, error: 'expected a time such as 2026-01-05T09:30:00+00:00' })
  .transform((typed) => Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(typed) ? typed : `${typed}Z`));

const row = z.object({
  task_id: folderName,
  trial_name: folderName,
  is_resolved: z.boolean().nullable(),
  failure_mode: z.string().toLowerCase().default('unset'),
  final_test_results: z.record(z.string(), z.string().toLowerCase()).nullable().default(null),
  total_input_tokens: tokens,
  total_output_tokens: tokens,
  agent_started_at: time.nullable().default(null),
  agent_ended_at: time.nullable().default(null),
  test_ended_at: time.nullable().default(null),
});

const metadata = z.object({
  run_id: z.string().nullish(),
  agent_name: z.string().nullish(),
  model_name: z.string().nullish(),
  task_ids: z.array(folderName).nullish(),
  n_attempts: z.int().positive().max(10_000).nullish(),
  agent_kwargs: z.record(z.string(), z.unknown()).nullish(),
});

export type ResultRow = z.infer<typeof row>;

export interface OutputTrial {
  task: string;
  attempt: number;
  name: string;
  folder: string;
  /** `null` if the trial was planned, and has no result. */
  row: ResultRow | null;
}

/** The agent, the model and the limit on rounds are `null` where run_metadata.json is missing. */
export interface Output {
  agent: string | null;
  model: string | null;
  rounds: number | null;
  trials: OutputTrial[];
}

/** What a LoopsBench output folder says of the run as a whole. */
export async function readOutputFolder(folder: string): Promise<Output> {
  const path = join(folder, 'results.json');
  const results = await readJson(path, z.object({ results: z.array(row) }));
  if (!results) throw new InputError(`${path}: there is no such file. Name one run's folder: <output_path>/<run_id>.`);
  const about = await readJson(join(folder, 'run_metadata.json'), metadata);

  const trials = new Map<string, OutputTrial>();
  const add = (task: string, attempt: number, name: string, result: ResultRow | null): unknown =>
    trials.set(`${task}/${attempt}`, { task, attempt, name, folder: join(folder, task, name), row: result });
  for (const [index, result] of results.results.entries()) {
    const { task_id: task, trial_name: name } = result;
    const attempt = attemptOf(result) ?? [...trials.values()].filter((trial) => trial.task === task).length + 1;
    if (trials.has(`${task}/${attempt}`)) {
      const fault = `attempt ${attempt} at ${quote(task)} is listed twice`;
      throw new InputError(`${path}: results[${index}]: ${fault}. Remove the entry that is not to count.`);
    }
    add(task, attempt, name, result);
  }
  const attempts = about?.n_attempts ?? 1;
  for (const task of about?.task_ids ?? []) {
    for (let attempt = 1; attempt <= attempts; attempt++) {
      if (!trials.has(`${task}/${attempt}`))
        add(task, attempt, `${task}.${attempt}-of-${attempts}.${about?.run_id}`, null);
    }
  }
  if (trials.size === 0) throw new InputError(`${path}: it lists no trial. Import the run once one has ended.`);
  return {
    agent: about?.agent_name ?? null,
    model: about?.model_name ?? null,
    rounds: about && roundLimit(about.agent_kwargs?.outer_loop_count),
    trials: [...trials.values()],
  };
}

/** A trial is named `<task>.<attempt>-of-<attempts>.<run id>`. */
function attemptOf({ task_id: task, trial_name: name }: ResultRow): number | null {
  const attempt = name.startsWith(task) ? /^\.([1-9]\d{0,5})-of-\d+\./.exec(name.slice(task.length))?.[1] : undefined;
  return attempt ? Number(attempt) : null;
}

function roundLimit(count: unknown): number {
  return (typeof count === 'string' || typeof count === 'number' ? roundsOf(String(count)) : null) ?? DEFAULT_ROUNDS;
}
