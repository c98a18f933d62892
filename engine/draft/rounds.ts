import { resolve } from 'node:path';
import { draftPrompt } from '../../formats/prd/prompts.js';
import { InputError } from '../../dags/input-error.js';
import { loadTask } from '../../tasks/load.js';
import { BY_PRODUCTS } from '../../formats/prd/task/layout.js';
import type { Task, Unit } from '../../tasks/task.js';
import { remove } from '../../store/disk.js';
import { finishCheck, startCheck } from '../check/check-task.js';
import type { RunOptions } from '../options/run-options.js';
import { shortPath } from '../paths.js';
import { blankTask } from '../../tasks/blank-task.js';
import { createRun } from '../run/create-run.js';
import { finishRun } from '../run/finish-run.js';
import { BUILT_IN } from '../run/parts.js';
import { planRun } from '../run/plan-run.js';
import type { DraftFolder } from './folder.js';
import { FORMATS } from '../formats.js';

/** A draft, and two tries to mend it. */
const MOST_TRIES = 3;
const WHOLE_DRAFT: Unit = {
  id: 'draft',
  requirement: null,
  needs: [],
  scope: [],
  tested: false,
  test: null,
  match: [],
};

interface DraftWork {
  options: RunOptions;
  signal: AbortSignal;
  warn: (text: string) => void;
}

/** Has the agent work until the draft is sound, or its tries are spent. Gives the faults that are left. */
export async function revise(draft: DraftFolder, work: DraftWork): Promise<string[]> {
  let faults = draft.hasPlan && !draft.hasNewComments ? await faultsOf(draft, work) : null;
  for (let tries = 0; tries < MOST_TRIES && faults?.length !== 0; tries++) {
    for (const fault of faults ?? []) work.warn(`Back to the agent: ${fault.split('\n', 1)[0]}`);
    await runRound(draft, faults ?? [], work);
    faults = await faultsOf(draft, work);
  }
  if (faults!.length === 0) draft.settleComments();
  return faults!;
}

/** Checks the draft as `pawl check` would, but every criterion must be judged: gold is to get full marks. */
export async function faultsOf(draft: DraftFolder, { options, signal, warn }: DraftWork): Promise<string[]> {
  let task: Task;
  try {
    task = await loadTask(draft.path, FORMATS);
  } catch (error) {
    if (error instanceof InputError) return [error.message.replaceAll(`${draft.path}/`, '')];
    throw error;
  }
  warn('Checking the criteria against the scaffold');
  const agentless = { ...options, agentCmd: undefined, agentFile: undefined, model: undefined };
  const run = await startCheck(task, agentless, { tries: 1, allJudged: true }, () => undefined);
  // A draft goes on with `pawl init`, which checks it anew.
  const ending = await finishCheck(run, { signal }).finally(() => remove(run.path));
  if (!ending.hasEnded) throw new Error(`the check did not end (${ending.halt})`);
  const metrics = new Map(task.units.map(({ id, title }) => [id, title]));
  return ending.result.faults.map(({ unit, message }) => `${metrics.get(unit)}: ${message}`);
}

async function runRound(
  draft: DraftFolder,
  faults: string[],
  { options: given, signal, warn }: DraftWork,
): Promise<void> {
  const hasJudge = given.judgeModel !== undefined;
  const task: Task = {
    ...blankTask(resolve(draft.path), 'draft'),
    instruction: draftPrompt({ isFirst: !draft.hasPlan, hasJudge, comments: draft.state.comments, faults }),
    base: resolve(await draft.beginRound()),
    ignore: BY_PRODUCTS,
    units: [WHOLE_DRAFT],
  };
  const oneRound = { loop: 'single', poll: 0, unlocked: true, judgeModel: undefined, out: draft.runFolder } as const;
  const plan = await planRun({ tasks: [task], unreadable: [] }, { ...given, ...oneRound }, BUILT_IN, warn);
  const run = await createRun(plan, () => undefined);
  warn(`Drafting, round ${draft.state.rounds}. Its run is ${shortPath(run.path)}`);
  const { halt } = await finishRun(run, BUILT_IN, { signal, onProgress: warn });
  signal.throwIfAborted();
  const { error, standing, line } = await run.trace(run.trials()[0]!).read();
  if (error !== null || standing.stop === null) throw new Error(error ?? `the round did not end (${halt})`);
  await draft.adopt(await run.store.trees.load(line.head!.tree), run.store.blobs);
}
