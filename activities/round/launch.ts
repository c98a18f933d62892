import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { BuiltInContext, LaunchContext } from '../../agents/agent.js';
import { GOLD_FOLDER, oracle } from '../../agents/oracle.js';
import { undoneNotice } from '../../agents/notices.js';
import { GOAL, plannerPrompt, roundPrompt, withGraphNotice, withGuidance, workerPrompt } from '../../agents/prompt.js';
import { placesIn, type Sandbox } from '../../sandbox/sandbox.js';
import { slugOf } from '../../tasks/task.js';
import type { TrialContext } from '../trial/context.js';
import { SNAPSHOT_SCRIPT } from './snapshot-requests.js';
import { LOOP_TRAITS } from '../../dags/loops.js';

export interface Launched {
  command: string;
  env: Record<string, string>;
  /** How often to take a timed snapshot; 0 is never. */
  pollMs: number;
  /** Whether a commit, or the agent's own request, takes a snapshot. */
  onRequest: boolean;
}

/** Writes what a round needs to the exchange folder, and gives the command that starts it. */
export async function prepareLaunch(
  context: TrialContext,
  { places, tools, node }: Sandbox,
  start: Pick<LaunchContext, 'round' | 'session' | 'gatewayEnv'>,
): Promise<Launched> {
  const { agent, shownTask: task, format, hooks, settings, store, deps } = context;
  const goal = LOOP_TRAITS[settings.loop].hasGoal ? GOAL : null;
  const given: BuiltInContext = {
    ...start,
    goal,
    task,
    model: settings.model,
    places,
    tools,
    node,
    hasOwnPrompt: !!hooks.prompt,
  };
  const launch = agent === oracle && hooks.solve ? await hooks.solve(places) : agent.launch(given);
  const { role, ...briefed } = briefing(context, start.round);
  const prompt = withGuidance(settings.showGraph ? withGraphNotice(briefed.prompt) : briefed.prompt, settings.guidance);
  await store.files.write(roundFile(context, start.round, 'prompt.md'), prompt);

  const files = new Map<string, string | Buffer>(Object.entries(launch.files ?? {}));
  files.set('prompt.md', prompt).set('snapshot.sh', SNAPSHOT_SCRIPT);
  if (agent === oracle) {
    for (const [unit, blob] of task.gold) files.set(`${GOLD_FOLDER}/${unit}.diff`, await store.blobs.get(blob));
  }
  for (const [name, content] of files) {
    const path = join(placesIn(context.agentSide.folder).exchange, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: content === SNAPSHOT_SCRIPT ? 0o755 : 0o666 });
  }

  // The oracle has one checkpoint for each patch, so it asks for its snapshots whatever the cadence is.
  const onRequest = !format.testsInPlace && !format.isJudged && (agent === oracle || settings.pollMs > 0);
  const env = {
    ...start.gatewayEnv,
    ...besideTheProxy(start.gatewayEnv, Object.keys(task.services)),
    ...launch.env,
    ...deps.env,
    PAWL_PROMPT: `${places.exchange}/prompt.md`,
    PAWL_ROUND: String(start.round + (context.record.header.fork?.rounds ?? 0)),
    PAWL_LOOP: settings.loop,
    ...role,
    ...(settings.model !== null && { PAWL_MODEL: settings.model }),
    ...(onRequest && { PAWL_SNAPSHOT: `${places.exchange}/snapshot.sh` }),
  };
  const command = `exec <"$PAWL_PROMPT"; ${launch.command}`;
  return { command, env, pollMs: agent === oracle || format.testsInPlace ? 0 : settings.pollMs, onRequest };
}

/** The prompt, and under `dynamic` the variables that say the same to a script. */
function briefing(
  { shownTask: task, record, settings, hooks }: TrialContext,
  round: number,
): { prompt: string; role?: Record<string, string> } {
  const { job } = record.header;
  if (job) {
    const unit = task.units.find(({ id }) => id === job.unit)!;
    const prompt = hooks.workerPrompt?.(unit, job.brief) ?? workerPrompt(task, slugOf(unit), job.brief);
    return { prompt, role: { PAWL_ROLE: 'worker', PAWL_UNIT: slugOf(unit) } };
  }
  const { isParallel, hasGoal = false } = LOOP_TRAITS[settings.loop];
  if (isParallel) return { prompt: plannerPrompt(task), role: { PAWL_ROLE: 'planner' } };
  const undone = record.undone.get(round - 1);
  const notices = [undone ? undoneNotice(task, undone, 'round') : '', record.feedback.get(round) ?? ''];
  const { rounds = 0, checkpoint = 0 } = record.header.fork ?? {};
  if (hooks.prompt) return { prompt: hooks.prompt(round + rounds, notices) };
  const occasion = { round: round + rounds, claimed: record.claims, hasGoal, notices, hasEarlierWork: checkpoint > 0 };
  return { prompt: roundPrompt(task, { ...occasion, hasFeedback: settings.feedback.length > 0 }) };
}

/** The task's own services are reached directly. */
function besideTheProxy({ NO_PROXY }: Readonly<Record<string, string>>, services: string[]): Record<string, string> {
  const hosts = [NO_PROXY, ...services].join(',');
  return NO_PROXY ? { NO_PROXY: hosts, no_proxy: hosts } : {};
}

/** From the run folder. */
export function roundFile(
  { trial }: TrialContext,
  round: number,
  name: 'prompt.md' | 'agent.log' | 'stream.jsonl',
): string {
  return `${trial}/rounds/${round}/${name}`;
}
