import { randomUUID } from 'node:crypto';
import { requirementsOf } from '../../agents/workspace-contract.js';
import { storeTask } from '../../tasks/stored.js';
import { FORMAT, type EventBody, type EventOf } from '../../traces/events.js';
import { trialAddress, type RunFolder } from '../../traces/run-folder.js';
import { writeRunFile } from '../folders/run-file.js';
import { claimFolder } from '../folders/run-folder-name.js';
import { isFleet } from '../options/run-options.js';
import { replayHeaders } from '../replay/headers.js';
import { isolate } from './isolated.js';
import { Locks } from './locks.js';
import type { RunPlan } from './plan-run.js';
import { taskHeader } from './task-header.js';
import { runFolders } from '../folders/run-folders.js';

const WORKER_TIMEOUT_MS = 60_000;

type Header = Omit<EventOf<'started'>, 'type' | 'format' | 'attempt'>;

/** Makes the run folder, with the tasks in its store and the first event of every trial's trace. */
export async function createRun(
  plan: RunPlan,
  warn: (text: string) => void,
  added: Partial<Header> = {},
): Promise<RunFolder> {
  const { options, recording } = plan;
  const tasks = [...plan.tasks.keys()];
  const anySettings = plan.tasks.get(tasks[0]!)!;
  const id = randomUUID();
  const location = options.store ? `${options.store.replace(/\/+$/, '')}/${id}` : null;
  const run = await runFolders.create(
    claimFolder(options.out, anySettings.agent, foldersRead(plan), plan.home),
    location,
  );
  const locks = new Locks(plan.locks);
  const ids = tasks.map((task) => task.id);
  const replays = recording && (await replayHeaders(recording, ids, options.attempts, run.store));

  const startTrials = async (header: Header, ...then: EventBody[]): Promise<void> => {
    for (let attempt = 1; attempt <= options.attempts; attempt++) {
      const trial = trialAddress(header.task.id, attempt);
      // Attempts take the recorded ones in turn.
      const recorded = replays?.get(header.task.id);
      const replay = recorded && { replay: recorded[(attempt - 1) % recorded.length] };
      await run.trace(trial).append(0, [{ type: 'started', format: FORMAT, attempt, ...header, ...replay }, ...then]);
      run.release(trial);
    }
  };
  for (const [source, settings] of plan.tasks) {
    const stored = await storeTask(source, run.store);
    const locked = locks.testsOf(source, stored.digest);
    const parts = options.isolated ? isolate(stored, await run.store.blobs.putJson(stored)) : [[stored] as const];
    for (const [part, isolated] of parts) {
      const task = await taskHeader(part, run.store, locked);
      await startTrials({ task, settings, unclaimed: requirementsOf(part).length, isolated, ...added });
    }
  }
  for (const { id, error } of plan.unreadable) {
    const task = { id, format: tasks[0]!.format, stored: null, digest: null, category: null, tags: [], units: [] };
    await startTrials({ task, settings: anySettings, unclaimed: 0 }, { type: 'ended', stop: 'error', error });
  }
  for (const warning of locks.warnings()) warn(warning);

  await writeRunFile(run, {
    format: FORMAT,
    id,
    temporal: options.temporal,
    fleet: isFleet(options)
      ? { timeoutMs: options.workerTimeout ?? WORKER_TIMEOUT_MS, anyTester: options.testers === 'any' }
      : undefined,
    concurrency: options.concurrency,
    failUnder: options.failUnder ?? null,
    maxRunCost: options.maxRunCost ?? null,
    taskFolders: tasks.map((task) => task.folder),
    env: plan.env,
    ownParts: plan.ownParts.length > 0 ? plan.ownParts : undefined,
  });
  return run;
}

/** No run may be written inside one of these. */
export function foldersRead({ tasks, recording }: RunPlan): string[] {
  const sources = [...tasks.keys()].flatMap(({ base, hidden }) => [base, hidden]);
  return [...sources, recording?.run.path ?? null].filter((folder) => folder !== null);
}
