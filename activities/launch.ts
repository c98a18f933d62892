import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { commandAgent } from '../agents/command.js';
import { GOLD_FOLDER, oracle } from '../agents/oracle.js';
import { roundPrompt } from '../agents/prompt.js';
import { placesIn, type Places } from '../sandbox/sandbox.js';
import { lastingFailure } from './failures.js';
import type { Site } from './site.js';
import { SNAPSHOT_SCRIPT } from './snapshot-requests.js';

export interface Launched {
  command: string;
  env: Record<string, string>;
  /** How often to take a timed snapshot; 0 is never. */
  pollMs: number;
  /** Whether a commit, or the agent's own request, takes a snapshot. */
  onRequest: boolean;
}

/** Writes what a round needs to the exchange folder, and gives the command that starts it. */
export async function prepareLaunch(site: Site, round: number, places: Places): Promise<Launched> {
  const { task, settings, store, record, deps } = site;
  const agent = agentOf(site);
  const launch = agent.launch({ task, round, model: settings.model, places });
  const prompt = roundPrompt(task, round, record.claims);
  await store.files.write(`${roundFolder(site, round)}/prompt.md`, prompt);

  const files = new Map<string, string | Buffer>(Object.entries(launch.files ?? {}));
  files.set('prompt.md', prompt).set('snapshot.sh', SNAPSHOT_SCRIPT);
  if (agent === oracle) {
    for (const [unit, blob] of task.gold) files.set(`${GOLD_FOLDER}/${unit}.diff`, await store.blobs.get(blob));
  }
  for (const [name, content] of files) {
    const path = join(placesIn(site.agentSpec.folder).exchange, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  // The oracle has one checkpoint for each patch, so it asks for its snapshots whatever the cadence is.
  const onRequest = agent === oracle || settings.pollMs > 0;
  const env = {
    ...launch.env,
    ...deps.env,
    PAWL_PROMPT: `${places.exchange}/prompt.md`,
    PAWL_ROUND: String(round),
    ...(onRequest && { PAWL_SNAPSHOT: `${places.exchange}/snapshot.sh` }),
  };
  return {
    command: `exec <"$PAWL_PROMPT"; ${launch.command}`,
    env,
    pollMs: agent === oracle ? 0 : settings.pollMs,
    onRequest,
  };
}

/** From the run folder. */
export function roundFolder({ address }: Site, round: number): string {
  return `${address}/rounds/${round}`;
}

function agentOf({ settings, deps }: Site): Agent {
  if (settings.agentCmd !== null) return commandAgent(settings.agent, settings.agentCmd);
  const agent = deps.agents.find(({ name }) => name === settings.agent);
  if (!agent) throw lastingFailure(`this worker has no agent named ${settings.agent}`);
  return agent;
}
