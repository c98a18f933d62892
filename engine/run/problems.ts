import { readFile } from 'node:fs/promises';
import { named } from '../../activities/trial/failures.js';
import { providerOf } from '../../agents/model-api.js';
import { missingKey } from '../../sandbox/gateway/upstreams.js';
import type { SandboxProvider } from '../../sandbox/sandbox.js';
import type { Task } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import { variableValues } from '../folders/run-file.js';
import { isFleet } from '../options/run-options.js';
import { BUILT_IN, formatOf } from './parts.js';
import type { RunPlan } from './plan-run.js';

/** Something that is known to fail. Its `task` is `null` if it stops the whole run. */
export interface Problem {
  task: string | null;
  message: string;
}

/** Finds what would fail, and starts nothing. A fleet's keys and sandboxes are on other machines, so those are left out. */
export async function problemsOf(plan: RunPlan): Promise<Problem[]> {
  const problems: Problem[] = plan.unreadable.map(({ id, error }) => ({ task: id, message: error }));
  const sandboxes = new Map<string, SandboxProvider>();
  if (!isFleet(plan.options)) {
    for (const message of missingKeys(plan)) problems.push({ task: null, message });
    for (const name of new Set([...plan.tasks.values()].map(({ sandbox }) => sandbox))) {
      const provider = named(BUILT_IN.sandboxes, name, 'sandbox');
      const fault = await provider.probe();
      if (fault) problems.push({ task: null, message: `the ${name} sandbox cannot be used: ${fault}` });
      else sandboxes.set(name, provider);
    }
  }
  const env = variableValues(plan.env);
  for (const [task, settings] of plan.tasks)
    for (const message of await taskProblems(task, settings, env, sandboxes.get(settings.sandbox)))
      problems.push({ task: task.id, message });
  return problems;
}

function missingKeys({ provider, tasks }: RunPlan): Set<string> {
  // The settings name a feedback model only if some feedback needs one.
  const models = [...tasks.values()].flatMap(({ feedbackModel, judgeModel }) => [feedbackModel, judgeModel]);
  const others = models.map((model) => model && providerOf(model));
  return new Set([provider, ...others].flatMap((each) => (each && missingKey(each, process.env)) || []));
}

async function taskProblems(
  task: Task,
  settings: TrialSettings,
  env: Record<string, string>,
  sandbox: SandboxProvider | undefined,
): Promise<string[]> {
  const own = formatOf(task).foresee?.(task, settings, env);
  const builds = [
    ...(task.dockerfile && !settings.image ? [task.dockerfile] : []),
    ...Object.values(task.serviceBuilds ?? {}),
  ];
  const dockerfiles = new Map<string, string>();
  for (const path of [...builds.map(({ path }) => path), ...(own?.dockerfiles ?? [])])
    dockerfiles.set(path, await readFile(path, 'utf8'));
  const unmet = await sandbox?.unmet?.({
    dockerfiles,
    network: own?.needsNetwork ?? settings.testerNetwork === 'open',
  });
  return [...(own?.faults ?? []), ...(unmet ?? [])];
}
