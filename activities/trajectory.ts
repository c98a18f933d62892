import { createReadStream } from 'node:fs';
import type { AgentAct } from '../agents/agent.js';
import { trajectory } from '../agents/atif.js';
import { actsOf } from '../agents/stream.js';
import type { ModelCall } from '../sandbox/gateway/types.js';
import { roundFile } from './launch.js';
import type { Site } from './site.js';

/** A longer tool output is cut, so that days of work fit one JSON document. The raw stream has all of it. */
const MAX_OUTPUT_CHARACTERS = 64 * 1024;

/** Writes the trial's prompts, acts and model calls as ATIF, Harbor's trajectory format. */
export async function writeTrajectory(site: Site): Promise<void> {
  const { record, store, settings, address } = site;
  const rounds = [];
  for (let round = 1; round <= record.standing.rounds; round++) {
    const prompt = roundFile(site, round, 'prompt.md');
    if (!(await store.files.has(prompt))) continue;
    const calls = record.calls.filter((call) => call.round === round) as ModelCall[];
    rounds.push({ prompt: (await store.files.read(prompt)).toString(), acts: await actsIn(site, round), calls });
  }
  if (rounds.length === 0) return;
  const agent = { name: settings.agent, version: record.prepared?.agentVersion ?? null, model: settings.model };
  await site.deps.run.writeJson(
    `${address}/trajectory.json`,
    trajectory({ sessionId: record.sessions.get(1) ?? site.label, agent, rounds }),
  );
}

async function actsIn(site: Site, round: number): Promise<AgentAct[]> {
  const path = site.agent.reader && (await site.deps.run.localCopy(roundFile(site, round, 'stream.jsonl')));
  if (!site.agent.reader || !path) return [];
  const read = actsOf(site.agent.reader());
  const acts: AgentAct[] = [];
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    for (const act of read(chunk)) {
      acts.push(act.type === 'tool-result' ? { ...act, output: act.output.slice(0, MAX_OUTPUT_CHARACTERS) } : act);
    }
  }
  return acts;
}
